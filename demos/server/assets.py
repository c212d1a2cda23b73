"""The page's own files, from memory: a class that scans a code asks for thousands at once."""

import functools
import gzip
import mimetypes
from pathlib import Path

from gradio.routes import BUILD_PATH_LIB
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from demos.views.render import FOLDER


def routes() -> list[Route]:
    return [
        _route("/seqlab/scripts", FOLDER / "scripts", "no-cache"),
        # Gradio would compress these afresh for each visitor. Their names hold a hash.
        _route("/assets", Path(BUILD_PATH_LIB), "max-age=31536000, immutable"),
    ]


def _route(prefix: str, folder: Path, caching: str) -> Route:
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
