"""From starting the process to a usable page, and to a first translation."""

import asyncio
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.servers import HERE, ROOT, Tree, running
from benchmarks.timing import Line, ms

BARE = "import gradio as gr; gr.Interface(str.upper, 'text', 'text').launch(ssr_mode=False)"
ROUNDS = 3


def to_page(browser: Browser, tree: Tree) -> float:
    with browser.new_page() as page, running(tree) as server:
        page.goto(server.address, wait_until="commit")
        page.wait_for_function("document.querySelector('textarea')?.offsetParent", polling=20)
        return time.perf_counter() - server.started


def to_translation() -> float:
    with running() as server:
        assert "refusal" not in asyncio.run(server.call("translate"))
        return time.perf_counter() - server.started


def to_first_request(tree: Tree) -> float:
    with running(tree) as server:
        assert server.components
        return time.perf_counter() - server.started


def line(work: str, against: str, pairs: list[tuple[float, float]], target: str) -> Line:
    ours, theirs = map(median, zip(*pairs, strict=True))
    ratio = f"{ours / theirs:.2f} of its time"
    return Line(work, ms(ours), f"{against}, {ms(theirs)}", ratio, target)


def measure(data: Path) -> Iterator[Line]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        bare = Tree(ROOT, [sys.executable, "-c", BARE])
        pages = [(to_page(browser, HERE), to_page(browser, bare)) for _ in range(ROUNDS)]
    yield line("Start to a usable page", "a bare Gradio app", pages, "1.5")
    answers = [(to_translation(), to_first_request(bare)) for _ in range(ROUNDS)]
    yield line("Start to the first translation", "a bare Gradio app's start", answers, "1.2")
