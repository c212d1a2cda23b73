"""Put the tabs into Gradio. Each is one HTML component, whose script calls the tab's methods."""

from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from core import limits
from demos.server import routes
from demos.server.site import Site
from demos.views.render import style_sheet

FONTS = ["system-ui", "Apple SD Gothic Neo", "Malgun Gothic", "sans-serif"]  # none is fetched
HERE = Path(__file__).parent


def mount(part: str) -> None:
    script = f'const part = "{part}";\n' + (HERE / "mount.js").read_text("utf-8")
    gr.HTML(elem_id=f"{part}-lab", elem_classes="lab", apply_default_css=False, js_on_load=script)


def add_styles() -> None:
    """In the page itself, for Gradio rewrites the selectors of the sheets that it is given."""
    styles = style_sheet() + (HERE / "gradio.css").read_text("utf-8")
    gr.HTML(f"<style>{styles}</style>", elem_id="styles", apply_default_css=False)


def launch_options(site: Site) -> dict[str, Any]:
    body_limit = Middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    theme = gr.themes.Default(primary_hue="indigo", font=FONTS, font_mono=["monospace"])
    return {
        "theme": theme.set(
            body_text_color_subdued="*neutral_600", body_text_color_subdued_dark="*neutral_400"
        ),
        "app_kwargs": {"routes": routes.of(site), "middleware": [body_limit]},
        "max_threads": 1000,  # places in Gradio's queue, more than our own lanes let in
        "max_file_size": 1,  # a file travels inside its request, so Gradio's own store stays shut
        "state_session_capacity": 1,  # or Gradio would hold on to the API's texts and results
        "footer_links": ["api"],
        "ssr_mode": False,
        "run_history": False,
        "enable_monitoring": False,
    }
