"""Assembles the tabs and launches the page. Hugging Face Spaces runs this file."""

import contextlib
import os
import signal
import sys
import threading
import time
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from core import limits
from core.errors import Refusal
from core.library import DEFAULTS, Library
from core.tasks.extract import extract
from demos import api, common, next_word, rewriting, textrank
from demos.views.render import FOLDER, render

UPLOAD_SECONDS = 1800


def build(library: Library) -> gr.Blocks:
    manifests, faults = library.manifests()
    for fault in faults:
        print(fault, file=sys.stderr)
    with gr.Blocks(
        title="SeqLab", analytics_enabled=False, delete_cache=(UPLOAD_SECONDS, UPLOAD_SECONDS)
    ) as page:
        masthead = gr.HTML(
            render("masthead", device=None), apply_default_css=False, js_on_load=None
        )
        with gr.Tab("Review summary"):
            rewriting.REVIEWS.build(library, manifests, page.load)
        with gr.Tab("TextRank") as tab:
            textrank.build(tab.select)
        with gr.Tab("Next word") as tab:
            next_word.build(library, manifests, tab.select)
        with gr.Tab("Translation") as tab:
            rewriting.TRANSLATION.build(library, manifests, tab.select)
        api.build(library)
        page.load(
            lambda: render("masthead", device=library.device()), None, masthead, **common.DIRECT
        )
    assert isinstance(page, gr.Blocks)
    return page


def warm_up(library: Library) -> None:
    """Load what the tabs open with while the first visitor's browser fetches the page."""
    with contextlib.suppress(Refusal):  # the tab that needs it will say what is wrong
        for task, name in DEFAULTS.items():
            library.load(name, task)
        library.load("lyrics-lstm", "next")
    with contextlib.suppress(Refusal):
        extract(textrank.EXAMPLES["Korean"])  # starts Okt


def serve(
    host: str | None = None,
    port: int | None = None,
    share: bool = False,
    models: Path | None = None,
) -> None:
    # The server holds nothing to save, and a clean shutdown would wait for every open page.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os._exit(0))
    library = Library(models)
    body_limit = Middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    fonts = ["system-ui", "Apple SD Gothic Neo", "Malgun Gothic", "sans-serif"]  # none is fetched
    build(library).launch(
        server_name=host,
        server_port=port,
        share=share,
        theme=gr.themes.Default(primary_hue="indigo", font=fonts, font_mono=["monospace"]).set(
            body_text_color_subdued="*neutral_500"
        ),
        css_paths=FOLDER / "style.css",
        footer_links=["api"],
        max_file_size=limits.UPLOAD_BYTES,
        app_kwargs={"middleware": [body_limit]},
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        prevent_thread_lock=True,
    )
    sys.stdout.flush()
    threading.Thread(target=warm_up, args=[library], daemon=True).start()
    while True:
        time.sleep(3600)


if __name__ == "__main__":
    serve()
