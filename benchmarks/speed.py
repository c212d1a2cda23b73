"""How long an answer takes by each route, beside the outside models.

python -m benchmarks.speed DATA
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from gradio_client import Client
from playwright.sync_api import Page, sync_playwright

from benchmarks.outsiders import DistilGpt2, FlanT5
from benchmarks.timing import median_seconds, print_table
from core.files import read_text
from core.library import Library
from core.tables import read_columns
from core.tasks.extract import extract
from core.tasks.next_word import generate
from core.tasks.rewrite import summarize, translate

SEQLAB = [sys.executable, str(Path(__file__).parent.parent / "cli.py")]
PORT = 7879
INPUTS = 15
CLICK_TO_PAINT = """(button, id) => new Promise((done) => {
  const started = performance.now();
  const afterPaint = () => setTimeout(() => done(performance.now() - started));
  const result = document.querySelector(`#${id} .html-container`);
  const changes = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => requestAnimationFrame(afterPaint)).observe(result, changes);
  button.click();
})"""


@dataclass(frozen=True)
class Case:
    label: str
    endpoint: str
    tab: str
    call: Callable[[str], object]
    inputs: list[str]
    outsider: Callable[[str], object] | None = None


def cases(data: Path) -> list[Case]:
    def column(file: str, name: str) -> list[str]:
        return read_columns(data / file, {name: [name]})[name][:INPUTS]

    library = Library()
    prompts = [" ".join(line.split()[:3]) for line in column("headlines/nyt_test.csv", "headline")]
    matrix = read_text(data / "textrank/the_matrix_synopsis.txt")
    return [
        Case(
            "A review's title",
            "summarize",
            "Review summary",
            partial(summarize, library.load("reviews", "summarize")),
            column("reviews/test.csv.gz", "Text"),
            FlanT5().title,
        ),
        Case(
            "One sentence translated",
            "translate",
            "Translation",
            partial(translate, library.load("ko-en", "translate")),
            column("translation/test.csv.gz", "ko"),
        ),
        Case(
            "Ten headline words",
            "generate",
            "Next word",
            partial(generate, library.load("headlines-lstm", "next")),
            prompts,
            partial(DistilGpt2().write, count=10),
        ),
        Case(
            "TextRank on 30 KB",
            "extract",
            "TextRank",
            extract,
            [matrix[start * 400 :][:30_000] for start in range(INPUTS)],
        ),
    ]


@contextmanager
def server() -> Iterator[str]:
    address = f"http://127.0.0.1:{PORT}"
    with subprocess.Popen([*SEQLAB, "--port", str(PORT)], stdout=subprocess.DEVNULL) as process:
        try:
            time.sleep(20)  # until it has loaded every model and gone quiet
            yield address
        finally:
            process.terminate()


def on_page(page: Page, case: Case) -> float:
    page.get_by_role("tab", name=case.tab).click()
    result = page.locator(f"#{case.endpoint.replace('generate', 'next')}-result")
    result.locator("h3").first.wait_for()
    times = []
    for text in case.inputs:
        page.locator("textarea:visible").first.fill(text)
        page.wait_for_timeout(200)
        times.append(
            page.locator("button.primary:visible").evaluate(
                CLICK_TO_PAINT, result.get_attribute("id")
            )
        )
    return float(median(times)) / 1000


def as_command(case: Case, text: str) -> None:
    subprocess.run([*SEQLAB, case.endpoint, text], check=True, capture_output=True)


def main(data: Path) -> None:
    rows = []
    with server() as address, sync_playwright() as playwright:
        client = Client(address, verbose=False, analytics_enabled=False)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        for case in cases(data):
            ours = median_seconds(case.call, case.inputs)
            theirs = median_seconds(case.outsider, case.inputs) if case.outsider else None
            times = [
                ours,
                median_seconds(partial(client.predict, api_name=f"/{case.endpoint}"), case.inputs),
                on_page(page, case),
                median_seconds(partial(as_command, case), case.inputs[:3]),
            ]
            outside = f"{theirs * 1000:.0f} ms, {theirs / ours:.0f}x" if theirs else ""
            rows.append([case.label, *(f"{seconds * 1000:,.0f} ms" for seconds in times), outside])
    print_table(
        "Median time",
        ["Work", "In process", "API", "Page", "Command", "Outside model, in process"],
        rows,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
