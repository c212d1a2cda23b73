"""The few routes that stand in front of Gradio's own."""

import functools
import gzip
import mimetypes
from pathlib import Path

from fastapi.security import OAuth2PasswordRequestForm
from gradio.routes import BUILD_PATH_LIB
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from demos.server import calls
from demos.server.site import Site
from demos.views.render import FOLDER


def of(site: Site) -> list[Route]:
    async def download(request: Request) -> Response:
        if not await request.app.is_authenticated(request):
            return PlainTextResponse("Log in first. / 먼저 로그인하세요.", 401)
        if (path := site.jobs.download(request.path_params["handle"])) is None:
            return PlainTextResponse("This file has expired. / 파일이 만료되었습니다.", 404)
        return FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})

    return [
        _files("/seqlab/scripts", FOLDER / "scripts", "no-cache"),
        _files("/seqlab/fonts", FOLDER / "fonts", "max-age=86400"),
        # Gradio would compress these afresh for each visitor. Their names hold a hash.
        _files("/assets", Path(BUILD_PATH_LIB), "max-age=31536000, immutable"),
        Route(
            "/seqlab/calls/{part}/{call}", functools.partial(calls.answer, site), methods=["POST"]
        ),
        Route("/seqlab/results/{handle}", download),
        Route("/login", _log_in, methods=["POST"]),
        # Gradio's would write a visitor's last texts to disk, and never delete them.
        Route("/gradio_api/deep_link", lambda _: Response(status_code=404)),
    ]


async def _log_in(request: Request) -> Response:
    """Gradio's own login insists on a name."""
    typed = await request.form()
    name, password = str(typed.get("username") or "visitor"), str(typed.get("password", ""))
    log_in = next(r.endpoint for r in request.app.routes if getattr(r, "path", "") == "/login/")
    form = OAuth2PasswordRequestForm(username=name, password=password)
    response: Response = await log_in(request, form)
    return response


def _files(prefix: str, folder: Path, caching: str) -> Route:
    """From memory: a class that scans a code asks for thousands at once."""
    files = {path.name: path for path in folder.iterdir() if path.is_file()}

    async def send(request: Request) -> Response:
        if (path := files.get(request.path_params["name"])) is None:
            return Response(status_code=404)
        headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
        # Windows may be set up to call a script plain text, which no browser would run.
        kind = "text/javascript" if path.suffix == ".js" else mimetypes.guess_type(path)[0]
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return Response(_compressed(path), 200, headers | {"Content-Encoding": "gzip"}, kind)
        return Response(path.read_bytes(), 200, headers, kind)

    return Route(prefix + "/{name}", send)


@functools.cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)
