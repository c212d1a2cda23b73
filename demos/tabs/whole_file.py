"""The "Run a whole file" fold, which three tabs have."""

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from core import limits
from core.errors import Refusal
from core.files.batch import Answerer, Run, results_file
from core.files.inputs import read_inputs
from core.models.library import Library
from demos.tabs.host import Desk
from demos.tabs.request import Json, Request
from demos.tabs.tab import Tab, TabForm
from demos.views.render import render

MOST_CELLS = 10_000_000
PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 160
TELL_EVERY = 0.05  # seconds


class TableTab(Tab[TabForm]):
    def calls(self) -> list[Callable[[Request], Json]]:
        return [*super().calls(), self.start, self.watch]

    @abstractmethod
    def answerer(self, form: TabForm) -> Callable[[Library], Answerer]:
        """Makes, wherever the job runs, what answers the rows with this form's settings."""

    def start(self, request: Request) -> Json:
        if request.file is None:
            raise Refusal("Choose a file first.")
        form = self.checked(request)
        job = self.host.start("table", partial(_answer_file, self.answerer(form), request))
        return self.watch(request.model_copy(update={"job": job}))

    def watch(self, request: Request) -> Json:
        status = self.host.status(request.job, request.stop)
        html = render("results/table_job", request.locale, status=status)
        return status.reply(html)


def _answer_file(
    make_answerer: Callable[[Library], Answerer], request: Request, desk: Desk
) -> Iterator[Json]:
    assert request.file is not None
    with TemporaryDirectory() as folder:  # the visitor's own file is not kept
        path = request.file.save(Path(folder), limits.UNPACKED_BYTES)
        yield from _answer_table(path, make_answerer(desk.library), request, desk)


def _answer_table(path: Path, answerer: Answerer, request: Request, desk: Desk) -> Iterator[Json]:
    named = request.values.get
    table = read_inputs(answerer.task, path, named("column"), named("reference"))
    rows, width = table.shape
    if rows > limits.TABLE_ROWS or rows * width > MOST_CELLS:
        raise Refusal(
            "The table is too large: the page takes {rows:,} rows and {cells:,} cells. "
            "The seqlab command takes any number.",
            rows=limits.TABLE_ROWS,
            cells=MOST_CELLS,
        )
    run, preview, told = Run(table, answerer), list[list[str]](), 0.0

    def progress() -> Json:
        counts = {"total": run.total, "done": run.done, "failed": run.failed}
        columns = {role: table.header[place] for role, place in table.places.items()}
        return counts | columns | {"preview": preview, "scores": run.scores()}

    yield progress()
    with results_file(
        desk.downloads / f"{Path(path.name.removesuffix('.gz')).stem}-results.csv", table
    ) as write:
        for row, answer in run:
            failed = isinstance(answer, Refusal)
            cells = ("", request.locale.message(answer)) if failed else (answer.output, "")
            write(row, *cells)
            if run.done <= PREVIEW_ROWS:
                text = "".join(row[table.places["text"] :][:1])
                preview.append([cell[:PREVIEW_CHARACTERS] for cell in (text, *cells)])
            if time.monotonic() - told > TELL_EVERY:
                told = time.monotonic()
                yield progress()
                if desk.is_stopped():
                    break
    yield progress()
