"""Assembles the tabs and launches the page. Hugging Face Spaces runs this file."""

import gc
import hmac
import os
import signal
import sys
import threading
import time
from pathlib import Path

import gradio as gr

from core.engines import runtime
from core.errors import attempt
from core.models.library import DEFAULTS, Library
from core.text import okt
from demos.server import api, page
from demos.server.site import Site, address_for_others
from demos.tabs.page import Page

LOGIN_MESSAGE = "Type any name, and the password. / 아무 이름과 비밀번호를 입력하세요."


def build(site: Site, lab: Page) -> gr.Blocks:
    with gr.Blocks(title="SeqLab", analytics_enabled=False) as blocks:
        page.mount(site, lab, "masthead")
        with gr.Tabs(overflow_behavior="wrap"):
            for tab in lab.tabs.values():
                with gr.Tab(tab.title, elem_id=tab.name):
                    page.mount(site, lab, tab.name)
        api.build(site)
    assert isinstance(blocks, gr.Blocks)
    return blocks


def warm_up(site: Site) -> None:
    """Load every model, the defaults first, so that no later choice has to wait for one."""
    for place, name in enumerate([*DEFAULTS.values(), "lyrics-lstm", *site.manifests]):
        attempt(site.library.load, name, None)  # the tab that needs it will say what is wrong
        if place == 0:  # any sooner, and Java and TensorFlow together would slow the first page
            okt.start_early()
        time.sleep(0.01)  # lets a visitor who waits for another model go first
    gc.collect()
    gc.freeze()  # or each full collection would stop every answer for a quarter of a second


def serve(
    host: str | None = None,
    port: int | None = None,
    share: bool = False,
    models: Path | None = None,
    password: str | None = None,
    no_train: bool = False,
) -> None:
    site = Site(Library(models))

    def stop(*_: object) -> None:
        site.jobs.close()
        os._exit(0)  # a clean shutdown would wait for every open page

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    # Decoding lets go of the interpreter at every step, and must not wait long to get it back.
    sys.setswitchinterval(0.0005)
    secret = (password or os.environ.get("SEQLAB_PASSWORD", "")).encode()
    blocks = build(site, Page(site, not (no_train or os.environ.get("SEQLAB_NO_TRAIN"))))
    try:
        blocks.launch(
            server_name=host,
            server_port=port,
            share=share,
            auth=(lambda _, typed: hmac.compare_digest(typed.encode(), secret)) if secret else None,
            auth_message=LOGIN_MESSAGE,
            prevent_thread_lock=True,
            **page.launch_options(site),
        )
        site.address = blocks.share_url or address_for_others(
            blocks.server_name, blocks.server_port
        )
        if site.address:
            print(f"* Others can open: {site.address}")
        sys.stdout.flush()
        threading.Thread(target=warm_up, args=[site], daemon=True).start()
        while True:
            time.sleep(60)
            site.tidy()
    finally:
        site.jobs.close()


if __name__ == "__main__":
    runtime.collect_garbage_less()
    serve()
