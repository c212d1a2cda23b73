"""Put the tabs into Gradio. Each is one HTML component, whose script calls the tab's methods."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request as HttpRequest
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core import limits
from demos.server import assets
from demos.server.site import Site
from demos.tabs.page import Page
from demos.tabs.request import Json
from demos.views.render import FOLDER

FONTS = ["system-ui", "Apple SD Gothic Neo", "Malgun Gothic", "sans-serif"]  # none is fetched


def mount(site: Site, page: Page, part: str) -> None:
    def served(call: str) -> Callable[[Any], Awaitable[Json]]:
        async def answer(sent: Any) -> Json:
            return await site.short_calls.run(page.respond, part, call, sent)

        answer.__name__ = call
        return answer

    script = "masthead.js" if part == "masthead" else "tab.js"
    gr.HTML(
        elem_id=f"{part}-lab",
        elem_classes="lab",
        apply_default_css=False,
        js_on_load=f"import(new URL('seqlab/scripts/{script}', document.baseURI))"
        f".then((script) => script.mount(element, server, '{part}'))",
        server_functions=[served(call) for call in page.calls[part]],
    )


def launch_options(site: Site) -> dict[str, Any]:
    async def download(request: HttpRequest) -> Response:
        if (path := site.jobs.download(request.path_params["handle"])) is None:
            return PlainTextResponse("This file has expired. / 파일이 만료되었습니다.", 404)
        return FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})

    routes = [*assets.routes(), Route("/seqlab/results/{handle}", download)]
    body_limit = Middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    theme = gr.themes.Default(primary_hue="indigo", font=FONTS, font_mono=["monospace"])
    return {
        "theme": theme.set(
            body_text_color_subdued="*neutral_600", body_text_color_subdued_dark="*neutral_400"
        ),
        "css_paths": [
            *sorted((FOLDER / "styles").glob("*.css")),
            Path(__file__).with_name("gradio.css"),
        ],
        "app_kwargs": {"routes": routes, "middleware": [body_limit]},
        "max_file_size": 1,  # a file travels inside its request, so Gradio's own store stays shut
        "state_session_capacity": 200,  # nothing of ours is kept there
        "footer_links": ["api"],
        "ssr_mode": False,
        "run_history": False,
        "enable_monitoring": False,
    }
