"""The static site in Chromium, at full speed and with the CPU slowed four times. For Linux.

Chromium's own CPU throttle leaves workers alone, and Python runs in one. So the page's whole
process is paused for three quarters of the time, and a loop in the worker checks the effect.
"""

import functools
import gzip
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.parts.routes import TAP_TO_PAINT
from benchmarks.samples import inputs_by_tab, verse
from benchmarks.timing import Line, ms
from demos.browser.export import export

CHROMIUM = shutil.which("chromium") or "chromium"
INPUTS, SONG_LINES = 15, 40
TARGETS = {"next": "100 ms", "translate": "200 ms", "summarize": "300 ms", "extract": ""}
RUNNING_SECONDS = 0.002  # between pauses
MILESTONES = """
  const afterPaint = (name) => {
    window[name] ??= new Promise((done) => {
      requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
    });
  };
  new MutationObserver(() => {
    if (document.querySelector("#next-lab .drawing")) afterPaint("example");
    if (document.body?.dataset.python) afterPaint("live");
  }).observe(document, { subtree: true, childList: true, attributes: true });
  window.keys = [];
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() =>
    setTimeout(() => keys.push((performance.now() - timeStamp) / 1000))));
"""
LOOP = """() => {
  const started = performance.now();
  pyodide.runPython("sum(n * n for n in range(2_000_000))");
  return (performance.now() - started) / 1000;
}"""

TOUR = """<iframe src="./" width=1200 height=700></iframe><script type="module">
  const find = (css) => frames[0].document.querySelector(css);
  const until = async (css) => {
    do await new Promise((done) => setTimeout(done, 50)); while (!find(css));
    return find(css);
  };
  await until("body[data-python]");
  await fetch("mark?live");
  for (const tab of ["summarize", "extract", "next", "translate", "models", "train"]) {
    find(`#${tab}-button`).click();
    const settled = `#${tab}-lab form[aria-busy=false]`;
    for (const model of (await until(settled)).querySelectorAll("[name=model]")) {
      model.click();
      await until(settled);
    }
  }
  find("#train-lab [data-start]").click();
  await until("#train-lab a[download]");
  await fetch("mark?done");
</script>"""

Figures = dict[tuple[str, str], float]  # seconds, by what was timed and its target


class Files(SimpleHTTPRequestHandler):
    sent: list[tuple[str, Path]] = []

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.sent.append((self.path, Path(source.name)))
        super().copyfile(source, outputfile)

    def log_message(self, *_: object) -> None:
        pass


def renderers() -> list[psutil.Process]:
    """Of the Chromium that we started."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [process] if "--type=renderer" in " ".join(process.cmdline()) else []
    return found


@contextmanager
def watching(slowdown: int) -> Iterator[list[Any]]:
    """Slows the page's process, and notes its memory."""
    is_over, sizes = threading.Event(), list[Any]()

    def watch() -> None:
        while not is_over.is_set():
            processes, until = renderers(), time.monotonic() + 0.5
            with suppress(psutil.Error):
                while time.monotonic() < until:
                    sizes.extend(process.memory_info() for process in processes)
                    if slowdown > 1:
                        pause(processes, (slowdown - 1) * RUNNING_SECONDS)
                    time.sleep(RUNNING_SECONDS if slowdown > 1 else 0.02)

    (thread := threading.Thread(target=watch)).start()
    try:
        yield sizes
    finally:
        is_over.set()
        thread.join()


def pause(processes: list[psutil.Process], seconds: float) -> None:
    try:
        for process in processes:
            process.suspend()
        time.sleep(seconds)
    finally:
        for process in processes:
            with suppress(psutil.Error):
                process.resume()


def milestone(page: Page, name: str) -> float:
    page.wait_for_function(f"'{name}' in window", polling=100)
    return float(page.evaluate(name))


def slowest_key(page: Page, tab: str) -> float:
    page.locator(f"#{tab}-button").click()
    page.locator(f"#{tab}-lab textarea").press_sequentially(" and it is very good", delay=100)
    return float(page.evaluate("Math.max(...keys.splice(0))"))


def tap_to_paint(page: Page, tab: str, texts: list[str]) -> float:
    page.locator(f"#{tab}-button").click()
    form = page.locator(f"#{tab}-lab form[aria-busy=false]")
    seconds = [form.evaluate(TAP_TO_PAINT, [text, ""]) for text in texts]
    return float(median(seconds[1:]))  # the first waits for its model


def start_song(page: Page, song: str) -> float:
    page.locator("#train-button").click()
    page.locator("#train-lab textarea").fill(song)
    page.locator("#train-lab [data-start]").click()
    return time.perf_counter()


def visit(page: Page, address: str, texts: dict[str, list[str]], song: str) -> Figures:
    figures: Figures = {}
    page.goto(address, wait_until="commit")
    figures["The opening example", "1 s"] = milestone(page, "example")
    figures["The first live answer, from this machine's own disk", ""] = milestone(page, "live")
    page.locator("#save").wait_for()
    page.goto(address, wait_until="commit")
    figures["A second visit's first live answer", "4 s"] = milestone(page, "live")
    for tab, target in TARGETS.items():
        figures[f"Tap to paint: {tab}", target] = tap_to_paint(page, tab, texts[tab])
    started = start_song(page, song)
    figures["Slowest key to paint, while it trains", "no stutter"] = slowest_key(page, "extract")
    page.locator("#train-lab a[download]").wait_for(state="attached")
    figures[f"A song of {SONG_LINES} lines", "15 s"] = time.perf_counter() - started
    figures["A fixed loop in the worker", ""] = page.workers[0].evaluate(LOOP)
    page.goto(address, wait_until="commit")
    figures["Slowest key to paint, while Python starts", "no stutter"] = slowest_key(page, "next")
    return figures


def tour(site: Path, address: str) -> tuple[int, list[Any]]:
    """Bytes before the first live answer, and the memory while every model is used.

    A page drives this first visit: Playwright's inspector would keep a copy of each download.
    """
    (site / "tour.html").write_text(TOUR)
    (site / "mark").touch()
    command = [CHROMIUM, "--headless", f"--user-data-dir={site.parent / 'tour'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + ["--disable-background-networking"]
    with (
        subprocess.Popen([*command, f"{address}tour.html"], stderr=subprocess.DEVNULL) as chromium,
        watching(1) as sizes,
    ):
        try:
            while "/mark?done" not in dict(Files.sent):
                assert chromium.poll() is None, "Chromium stopped"
                time.sleep(0.2)
        finally:
            chromium.terminate()
    first = takewhile(lambda sent: sent[0] != "/mark?live", Files.sent)
    return sum(len(gzip.compress(path.read_bytes(), 6)) for _, path in first), sizes


def measure(data: Path) -> Iterator[Line]:
    texts = {tab: inputs[: INPUTS + 1] for tab, inputs in inputs_by_tab(data).items()}
    song, runs = "\n".join(verse(data)[:SONG_LINES]), []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        export(site := Path(scratch, "site"))
        server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=site))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        sent, sizes = tour(site, address)
        for slowdown in (1, 4):
            with (
                sync_playwright() as playwright,
                playwright.chromium.launch_persistent_context(
                    Path(scratch, f"profile-{slowdown}"), executable_path=CHROMIUM
                ) as context,
                watching(slowdown),
            ):
                context.add_init_script(MILESTONES)
                context.set_default_timeout(180_000)
                runs.append(visit(context.pages[0], address, texts, song))
        server.shutdown()

    yield Line("Before the first live answer, gzipped", f"{sent / 1e6:.1f} MB", target="25 MB")
    for (work, target), seconds in runs[0].items():
        slowed = runs[1][work, target]
        yield Line(work, ms(seconds), f"slowed, {ms(slowed)}", f"{slowed / seconds:.1f}x", target)
    own, resident = max(size.rss - size.shared for size in sizes), max(size.rss for size in sizes)
    with_code = f"with Chromium's shared code, {resident / 1e6:.0f} MB"
    work = "Peak memory of the page's process: every model, then training"
    yield Line(work, f"{own / 1e6:.0f} MB", with_code, target="500 MB")
