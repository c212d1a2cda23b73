"""The "Run a whole file" fold, which three tabs have."""

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from core import limits
from core.errors import Refusal, attempt
from core.files.batch import Answerer, Run
from core.files.inputs import read_inputs
from core.files.results import writing_results
from core.models.library import Library
from demos.tabs.host import Desk
from demos.tabs.request import Json, Request, Upload
from demos.tabs.tab import Tab, TabForm
from demos.views.render import render

SMALL_TABLE_BYTES = 300_000  # once it is unpacked
MOST_CELLS = 10_000_000
PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 160
COLUMNS = ("column", "reference")  # these come with the form's values, but are in no link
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
        settings = {name: value for name, value in request.values.items() if name not in COLUMNS}
        form = self.checked(settings)
        work = partial(_answer_file, self.answerer(form), request)
        job = self.host.start("table" if _is_small(request.file) else "large table", work)
        return self.watch(request.model_copy(update={"job": job}))

    def watch(self, request: Request) -> Json:
        status = self.host.status(request.job, request.stop)
        html = render("results/table_job", request.locale, status=status)
        return status.reply(html)


def _is_small(file: Upload) -> bool:
    if len(file.base64) > SMALL_TABLE_BYTES:
        return False
    with TemporaryDirectory() as folder:
        return isinstance(attempt(file.save, Path(folder), SMALL_TABLE_BYTES), Path)


def _answer_file(
    make_answerer: Callable[[Library], Answerer], request: Request, desk: Desk
) -> Iterator[Json]:
    assert request.file is not None
    with TemporaryDirectory() as folder:  # the visitor's own file is not kept
        path = request.file.save(Path(folder), limits.UNPACKED_BYTES)
        yield from _answer_table(path, make_answerer(desk.library), request, desk)


def _answer_table(path: Path, answerer: Answerer, request: Request, desk: Desk) -> Iterator[Json]:
    table = read_inputs(answerer.task, path, *map(request.values.get, COLUMNS))
    if table.is_larger_than(limits.TABLE_ROWS, MOST_CELLS):
        raise Refusal(
            "The table is too large: the page takes {rows:,} rows and {cells:,} cells. "
            "The seqlab command takes any number.",
            rows=limits.TABLE_ROWS,
            cells=MOST_CELLS,
        )
    run, preview, told, say = Run(table, answerer), list[Json](), 0.0, request.locale.message
    about = table.column_names | {"notes": [say(note) for note in table.notes]}

    def progress() -> Json:
        counts = {"total": run.total, "done": run.done, "failed": run.failed, "unsure": run.unsure}
        return about | counts | {"preview": preview, "scores": run.scores()}

    yield progress()
    name = f"{Path(path.name.removesuffix('.gz')).stem}-results.csv"
    with writing_results(desk.downloads / name, run, say) as results:
        for row, answer in run:
            outcome = results.write(row, answer)
            if run.done <= PREVIEW_ROWS:
                preview.append(outcome | {key: _begun(outcome[key]) for key in ("text", "result")})
            if time.monotonic() - told > TELL_EVERY:
                yield progress()
                if desk.is_stopped():
                    break
                told = time.monotonic()
    yield progress()


def _begun(cell: str) -> str:
    """Its first words."""
    if len(cell) <= PREVIEW_CHARACTERS:
        return cell
    return (cell[:PREVIEW_CHARACTERS].rpartition(" ")[0] or cell[:PREVIEW_CHARACTERS]) + " …"
