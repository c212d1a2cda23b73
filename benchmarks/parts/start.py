"""From starting the process to a usable page, and to an answer from every tab."""

import asyncio
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.servers import PLAIN, SEQLAB, Server, running
from benchmarks.timing import Line, ms

BARE = "import gradio as gr; gr.Interface(str.upper, 'text', 'text').launch(ssr_mode=False)"
TABS = ("summarize", "extract", "next", "translate", "models")
ROUNDS = 3


def to_page(browser: Browser, command: list[str]) -> float:
    with browser.new_page() as page, running(command) as server:
        page.goto(server.address, wait_until="commit")
        page.wait_for_function("document.querySelector('textarea')?.offsetParent", polling=20)
        return time.perf_counter() - server.started


def to_answers() -> float:
    async def ask_all(server: Server) -> None:
        korean = server.call("next", values={"model": "lyrics-lstm", "text": "나는 너를"})
        answers = await asyncio.gather(*(server.call(tab) for tab in TABS), korean)
        assert not any("refusal" in answer for answer in answers)

    with running() as server:
        asyncio.run(ask_all(server))
        return time.perf_counter() - server.started


def to_import() -> float:
    code = "import os, gradio, tensorflow; os._exit(0)"
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], env=PLAIN, check=True, capture_output=True)
    return time.perf_counter() - started


def line(work: str, against: str, pairs: list[tuple[float, float]], target: str) -> Line:
    ours, theirs = map(median, zip(*pairs, strict=True))
    ratio = f"{ours / theirs:.2f} of its time"
    return Line(work, ms(ours), f"{against}, {ms(theirs)}", ratio, target)


def measure(data: Path) -> Iterator[Line]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        bare = [sys.executable, "-c", BARE]
        pages = [(to_page(browser, SEQLAB), to_page(browser, bare)) for _ in range(ROUNDS)]
    yield line("Start to a usable page", "a bare Gradio app", pages, "1.5")
    answers = [(to_answers(), to_import()) for _ in range(ROUNDS)]
    yield line("Start to every tab's first answer", "`import gradio, tensorflow`", answers, "2")
