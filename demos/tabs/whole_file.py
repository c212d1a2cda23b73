"""The "Run a whole file" fold, which three tabs have."""

import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable

from core import limits
from core.errors import Refusal
from core.files.batch import Answerer, Run, results_file
from core.files.inputs import read_inputs
from demos.server.jobs import JobFolder
from demos.tabs.request import Json, Request
from demos.tabs.tab import Tab, TabForm
from demos.views.render import render

SHORT_TABLE_BYTES = 300_000
MOST_CELLS = 10_000_000
PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 160
TELL_EVERY = 0.2  # seconds


class TableTab(Tab[TabForm]):
    def calls(self) -> list[Callable[[Request], Awaitable[Json]]]:
        return [*super().calls(), self.start, self.watch]

    @abstractmethod
    def answerer(self, form: TabForm) -> Callable[[], Answerer]:
        """Makes, in the working process, what answers the rows with this form's settings."""

    async def start(self, request: Request) -> Json:
        if request.file is None:
            raise Refusal("Choose a file first.")
        form, _ = self.form_type.read(request.values)
        is_short = len(request.file.base64) < SHORT_TABLE_BYTES
        lane = self.site.short_tables if is_short else self.site.long_tables
        job = self.site.jobs.start(lane, _answer_table, self.name, self.answerer(form), request)
        return await self.watch(request.model_copy(update={"job": job}))

    async def watch(self, request: Request) -> Json:
        status = self.site.jobs.status(request.job, request.stop)
        html = render("results/table_job", request.locale, status=status)
        return {"job": status.handle, "html": html, "done": status.state == "done"}


def _answer_table(
    job: JobFolder, task: str, make_answerer: Callable[[], Answerer], request: Request
) -> None:
    assert request.file is not None
    path = request.file.save(job.path, limits.UNPACKED_BYTES)
    named = request.values.get
    table = read_inputs(task, path, named("column"), named("reference"))
    rows, width = table.shape
    if rows > limits.TABLE_ROWS or rows * width > MOST_CELLS:
        raise Refusal(
            "The table is too large: the page takes {rows:,} rows and {cells:,} cells. "
            "The seqlab command takes any number.",
            rows=limits.TABLE_ROWS,
            cells=MOST_CELLS,
        )
    run, preview, told = Run(table, make_answerer()), list[list[str]](), 0.0

    def tell() -> None:
        counts = {"total": run.total, "done": run.done, "failed": run.failed}
        columns = {role: table.header[place] for role, place in table.places.items()}
        job.tell(counts | columns | {"preview": preview, "scores": run.scores()})

    tell()
    with results_file(job.downloads / f"{path.name.split('.')[0]}-results.csv", table) as write:
        for row, answer in run:
            failed = isinstance(answer, Refusal)
            cells = ("", request.locale.message(answer)) if failed else (answer.output, "")
            write(row, *cells)
            if run.done <= PREVIEW_ROWS:
                text = "".join(row[table.places["text"] :][:1])
                preview.append([cell[:PREVIEW_CHARACTERS] for cell in (text, *cells)])
            if time.monotonic() - told > TELL_EVERY:
                told = time.monotonic()
                tell()
                if job.is_stopped():
                    break
    tell()
