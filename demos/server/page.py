"""Put the tabs into Gradio. Each is one HTML component, whose script calls the tab's methods."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse, Response

from core import limits
from core.errors import Refusal
from demos.locales import Locale
from demos.server import costs, inside, routes
from demos.server.callers import has_left
from demos.server.site import Site
from demos.views.render import FOLDER

FONTS = ["system-ui", "Apple SD Gothic Neo", "Malgun Gothic", "sans-serif"]  # none is fetched
JOB_CALLS = ("start", "watch")
# A server that has restarted no longer knows the visitor. A reload asks them to log in, and keeps
# what they typed.
MOUNT = """
const checked = (call) => async (request) => {
  const answer = await server[call](request);
  const login = answer ? null : await fetch("gradio_api/login_check").catch(() => null);
  if (login?.status === 401) location.reload();
  return answer;
};
const calls = Object.fromEntries(%(calls)s.map((call) => [call, checked(call)]));
import(new URL("seqlab/scripts/%(script)s.js", document.baseURI))
  .then((script) => script.mount(element, calls, "%(part)s"));
"""


def mount(site: Site, part: str) -> None:
    script, calls = "masthead" if part == "masthead" else "tab", list(site.page.calls[part])
    # Server functions skip Gradio's queue, which costs more than the models do.
    gr.HTML(
        elem_id=f"{part}-lab",
        elem_classes="lab",
        apply_default_css=False,
        js_on_load=MOUNT % {"calls": calls, "script": script, "part": part},
        server_functions=[_served(site, part, call) for call in calls],
    )


def _served(site: Site, part: str, call: str) -> Callable[..., Awaitable[Response]]:
    async def answer(sent: Any, request: gr.Request) -> Response:
        if call in JOB_CALLS:
            return JSONResponse(await asyncio.to_thread(site.page.respond, part, call, sent))
        if (part, call) == ("train", "controls"):
            site.expect_training()
        compresses = "gzip" in request.headers.get("Accept-Encoding", "")
        work = partial(inside.respond, part, call, sent, site.address, compresses)
        try:
            body = await site.run(costs.of_call(part, call, sent), work, has_left)
        except Refusal as refusal:
            is_korean = isinstance(sent, dict) and sent.get("language") == "ko"
            return JSONResponse({"refusal": Locale("ko" if is_korean else "en").message(refusal)})
        headers = {"Content-Encoding": "gzip"} if compresses else {}
        return Response(body, 200, headers, "application/json")

    answer.__name__ = call
    return answer


def launch_options(site: Site) -> dict[str, Any]:
    body_limit = Middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    theme = gr.themes.Default(primary_hue="indigo", font=FONTS, font_mono=["monospace"])
    styles = [*sorted((FOLDER / "styles").glob("*.css")), Path(__file__).with_name("gradio.css")]
    return {
        "theme": theme.set(
            body_text_color_subdued="*neutral_600", body_text_color_subdued_dark="*neutral_400"
        ),
        "css_paths": styles,
        "app_kwargs": {"routes": routes.of(site), "middleware": [body_limit]},
        "max_threads": 1000,  # places in Gradio's queue, more than our own lanes let in
        "max_file_size": 1,  # a file travels inside its request, so Gradio's own store stays shut
        "state_session_capacity": 200,  # nothing of ours is kept there
        "footer_links": ["api"],
        "ssr_mode": False,
        "run_history": False,
        "enable_monitoring": False,
    }
