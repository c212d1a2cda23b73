"""Each task by each route: a tap in Chromium until the paint, the API, and the command."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from gradio_client import Client
from playwright.sync_api import Page, sync_playwright

from benchmarks.samples import inputs_by_tab
from benchmarks.servers import PLAIN, SEQLAB, running
from benchmarks.timing import Line, median_seconds, ms

INPUTS = 15
TAP_TO_PAINT = """(form, [text, selector]) => new Promise((done) => {
  if (text) form.elements.text.value = text;
  const started = performance.now();
  const afterPaint = () => setTimeout(() => done((performance.now() - started) / 1000));
  const onChange = () => form.ariaBusy === "false" && requestAnimationFrame(afterPaint);
  new MutationObserver(onChange).observe(form, { attributeFilter: ["aria-busy"] });
  if (selector) form.querySelector(selector).click();
  else form.requestSubmit();
})"""


def on_page(page: Page, tab: str, taps: list[tuple[str, str]]) -> float:
    page.locator(f"#{tab}-button").click()
    form = page.locator(f"#{tab}-lab form[aria-busy=false]")
    return float(median(form.evaluate(TAP_TO_PAINT, list(tap)) for tap in taps))


def command(*arguments: str) -> None:
    subprocess.run([*SEQLAB, *arguments], env=PLAIN, check=True, capture_output=True)


def measure(data: Path) -> Iterator[Line]:
    texts = {tab: inputs[:INPUTS] for tab, inputs in inputs_by_tab(data).items()}
    with running() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.address)
        server.wait_until_quiet()
        client = Client(server.address, verbose=False, analytics_enabled=False)
        for tab, inputs in texts.items():
            seconds = on_page(page, tab, [(text, "") for text in inputs])
            yield Line(f"Tap to paint: {tab}", ms(seconds), target="100 ms")
        seconds = on_page(page, "models", [("", "[name=family]:not(:checked)")] * INPUTS)
        yield Line("Tap to paint: models", ms(seconds), target="100 ms")
        for tab, inputs in texts.items():
            seconds = median_seconds(partial(client.predict, api_name=f"/{tab}"), inputs)
            yield Line(f"`gradio_client`: /{tab}", ms(seconds))
    for light in ("--help", "models"):
        yield Line(f"`seqlab {light}`", ms(median_seconds(command, [light] * 3)))
    for tab, inputs in texts.items():
        yield Line(f"`seqlab {tab}`", ms(median_seconds(partial(command, tab), inputs[:3])))
