"""Assembles the tabs and launches the page. Hugging Face Spaces runs this file.

Each working process imports it again, so Gradio is imported only where it is used.
"""

import gc
import hmac
import os
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.engines import runtime
from demos.server.site import Site, address_for_others

if TYPE_CHECKING:
    import gradio as gr

LOGIN_MESSAGE = (
    "SeqLab. Type the password; a name is optional. / 비밀번호를 입력하세요. 이름은 비워도 됩니다."
)
OFF = ("", "0", "false", "no", "off")
ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last two: a terminal that was closed


def build(site: Site) -> "gr.Blocks":
    import gradio as gr

    from demos.server import api, page

    with gr.Blocks(title="SeqLab", analytics_enabled=False) as blocks:
        page.add_styles()
        page.mount("masthead")
        with gr.Tabs(overflow_behavior="wrap"):
            for tab in site.page.tabs.values():
                with gr.Tab(tab.title, elem_id=tab.name):
                    page.mount(tab.name)
        api.build(site, blocks)
    assert isinstance(blocks, gr.Blocks)
    return blocks


def launch(site: Site, host: str | None, port: int | None, share: bool, password: bytes) -> None:
    from demos.server import page

    def knows_password(name: str, typed: str) -> bool:
        return hmac.compare_digest(typed.encode(), password)

    blocks = build(site)
    blocks.launch(
        server_name=host,
        server_port=port,
        share=share,
        auth=knows_password if password else None,
        auth_message=LOGIN_MESSAGE,
        prevent_thread_lock=True,
        **page.launch_options(site),
    )
    site.address = blocks.share_url or address_for_others(blocks.server_name, blocks.server_port)
    if site.address:
        print(f"* Others can open: {site.address}")
    sys.stdout.flush()


def serve(
    host: str | None = None,
    port: int | None = None,
    share: bool = False,
    models: Path | None = None,
    password: str | None = None,
    no_train: bool = False,
    pretrained: Path | bool = False,
    lessons: Sequence[Path] = (),
) -> None:
    no_train |= os.environ.get("SEQLAB_NO_TRAIN", "").strip().lower() not in OFF
    site = Site(models, with_training=not no_train, pretrained=pretrained)
    try:
        on_ending(lambda *_: sys.exit())  # a proper exit, at which Gradio closes its tunnel
        for lesson in lessons:
            site.page.course.add(lesson)
        site.warm_up()  # while Gradio is imported
        launch(
            site, host, port, share, (password or os.environ.get("SEQLAB_PASSWORD", "")).encode()
        )
        site.keep_java_running()
        gc.freeze()  # or each full collection would stop every answer for a quarter of a second
        while True:
            time.sleep(60)
            site.tidy()
    finally:
        on_ending(signal.SIG_IGN)
        site.close()


def on_ending(handler: Any) -> None:
    for ending in signal.Signals:
        is_kept_alive = ending.name == "SIGHUP" and signal.getsignal(ending) == signal.SIG_IGN
        if ending.name in ENDINGS and not is_kept_alive:  # as by nohup
            signal.signal(ending, handler)


if __name__ == "__main__":
    runtime.collect_garbage_less()
    serve()
