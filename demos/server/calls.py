"""The page's calls. They have a route of their own: Gradio's costs as much as a small model."""

import asyncio
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from core.errors import Refusal
from demos.locales import Locale
from demos.server import costs, inside
from demos.server.site import Site

# The serving process alone has the jobs, and a lecturer's own lessons.
KEPT_HERE = ("start", "watch", "experiment", "lesson")


async def answer(site: Site, request: Request) -> Response:
    part, call = request.path_params["part"], request.path_params["call"]
    if not await request.app.is_authenticated(request):
        return Response(status_code=401)
    if call not in site.page.calls.get(part, {}) and not (site.large and call == "pretrained"):
        return Response(status_code=404)
    if request.headers.get("Content-Type") != "application/json":  # as another site's form is not
        return Response(status_code=415)
    try:
        sent = await request.json()
    except (ValueError, RecursionError, ClientDisconnect):
        return Response(status_code=400)

    if site.large and call == "pretrained":
        return JSONResponse(await site.large.respond(sent, partial(hang_up, request)))
    if site.large and isinstance(sent, dict):
        sent.setdefault("pretrained", {})  # which tells the tabs that there are large models
    if call in KEPT_HERE:
        return JSONResponse(await asyncio.to_thread(site.page.respond, part, call, sent))
    if (part, call) == ("train", "controls"):
        site.expect_training()
    compresses = "gzip" in request.headers.get("Accept-Encoding", "")
    work = partial(inside.respond, part, call, sent, site.address, compresses)
    try:
        body = await site.run(costs.of_call(part, call, sent), work, partial(hang_up, request))
    except Refusal as refusal:
        is_korean = isinstance(sent, dict) and sent.get("language") == "ko"
        return JSONResponse({"refusal": Locale("ko" if is_korean else "en").message(refusal)})
    return Response(
        body, 200, {"Content-Encoding": "gzip"} if compresses else {}, "application/json"
    )


async def hang_up(request: Request) -> None:
    """Returns when the caller does."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
