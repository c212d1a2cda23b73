"""Assembles the tabs and launches the page. Hugging Face Spaces runs this file."""

import contextlib
import hmac
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

import gradio as gr

from core.errors import Refusal
from core.library import DEFAULTS, Library
from core.text import okt
from demos import api, page
from demos.models import ModelsTab
from demos.next_word import NextWordTab
from demos.rewriting import ReviewTab, TranslationTab
from demos.server.links import address_for_others
from demos.server.site import Site
from demos.tab import Tab
from demos.textrank import TextRankTab
from demos.train import TrainTab

LOGIN_MESSAGE = "Type any name, and the password. / 아무 이름과 비밀번호를 입력하세요."


def build(site: Site, with_training: bool = True) -> gr.Blocks:
    tabs: list[Tab[Any]] = [
        ReviewTab(site),
        TextRankTab(site),
        NextWordTab(site),
        TranslationTab(site),
        *([TrainTab(site)] if with_training else []),
        ModelsTab(site),
    ]
    with gr.Blocks(title="SeqLab", analytics_enabled=False) as blocks:
        page.masthead(site, tabs)
        with gr.Tabs(overflow_behavior="wrap"):
            for tab in tabs:
                with gr.Tab(tab.title, elem_id=tab.name):
                    page.mount(tab)
        api.build(site)
    assert isinstance(blocks, gr.Blocks)
    return blocks


def warm_up(site: Site) -> None:
    """Load every model, the defaults first, so that no later choice has to wait for one."""
    for name in [*DEFAULTS.values(), *site.manifests]:
        with contextlib.suppress(Refusal):  # the tab that needs it will say what is wrong
            site.library.load(name, None)
        time.sleep(0.01)  # lets a visitor who waits for another model go first


def start_java() -> None:
    with contextlib.suppress(Refusal):
        okt.tag("안녕")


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
    blocks = build(site, not (no_train or os.environ.get("SEQLAB_NO_TRAIN")))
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
        for job, arguments in ((warm_up, [site]), (start_java, [])):
            threading.Thread(target=job, args=arguments, daemon=True).start()
        while True:
            time.sleep(60)
            site.tidy()
    finally:
        site.jobs.close()


if __name__ == "__main__":
    serve()
