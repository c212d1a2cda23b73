"""Put the tabs into Gradio. Each is one HTML component, whose script calls the tab's methods."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request as HttpRequest
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core import limits
from core.errors import Refusal
from demos.server import assets
from demos.server.site import Site
from demos.tabs.request import Json, Request
from demos.tabs.tab import Tab
from demos.views.render import FOLDER, render

FONTS = ["system-ui", "Apple SD Gothic Neo", "Malgun Gothic", "sans-serif"]  # none is fetched

Call = Callable[[Request], Awaitable[Json]]


def mount(tab: Tab[Any]) -> None:
    _component("tab.js", tab.name, tab.calls())


def masthead(site: Site, tabs: Sequence[Tab[Any]]) -> None:
    async def heading(request: Request) -> Json:
        _, names = request.locale, {tab.name: request.locale(tab.title) for tab in tabs}
        is_stale = request.values.get("tab", tabs[0].name) not in names
        html = render("masthead", _, device=site.library.device(), is_stale=is_stale)
        return {"html": html, "tabs": names}

    _component("masthead.js", "masthead", [heading])


def served(call: Call) -> Callable[[Any], Awaitable[Json]]:
    """As the browser calls it. A refusal comes back as a message in the visitor's language."""

    async def answer(sent: Any) -> Json:
        request = Request()
        try:
            request = Request.read(sent)
            return await call(request)
        except Refusal as refusal:
            return {"refusal": request.locale.message(refusal)}

    answer.__name__ = call.__name__
    return answer


def _component(script: str, name: str, calls: Sequence[Call]) -> None:
    # Server functions skip Gradio's queue, which costs more than the models do.
    gr.HTML(
        elem_id=f"{name}-lab",
        elem_classes="lab",
        apply_default_css=False,
        js_on_load=f"import(new URL('seqlab/scripts/{script}', document.baseURI))"
        f".then((script) => script.mount(element, server, '{name}'))",
        server_functions=[served(call) for call in calls],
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
        "css_paths": sorted((FOLDER / "styles").glob("*.css")),
        "app_kwargs": {"routes": routes, "middleware": [body_limit]},
        "max_file_size": 1,  # a file travels inside its request, so Gradio's own store stays shut
        "state_session_capacity": 200,  # nothing of ours is kept there
        "footer_links": ["api"],
        "ssr_mode": False,
        "run_history": False,
        "enable_monitoring": False,
    }
