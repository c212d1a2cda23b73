"""Put a table's answers where the command's user wants them: on the screen, or in a CSV file."""

import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.files.batch import Answer, Answerer, Run
from core.files.results import writing_results
from core.files.rows import Row, Table


@dataclass(frozen=True)
class Destination:
    out: Path | None
    overwrite: bool
    as_json: bool
    show: Callable[[Any], str] = lambda result: result.output

    def __post_init__(self) -> None:
        if self.out is None:
            return
        if self.as_json:
            raise Refusal("Choose --out or --json, not both.")
        if self.out.suffix.lower() != ".csv" or not self.out.parent.is_dir():
            raise Refusal("--out must name a .csv file in a folder that exists.")
        if self.out.exists() and not self.overwrite:
            raise Refusal(f"{self.out.name} exists. Add --overwrite to replace it.")
        try:
            if self.out.exists():
                self.out.open("r+b").close()  # Windows refuses while Excel has it open
        except PermissionError as error:
            raise Refusal(
                f"{self.out.name} is read-only, or open in another program. "
                "Close it, or give --out another name."
            ) from error


def report(table: Table, answerer: Answerer, to: Destination) -> None:
    """A row that fails keeps its place, the rest go on, and the exit status is then 1."""
    run = Run(table, answerer)
    for note in table.notes:
        _say(str(note))
    rows: Iterable[tuple[Row, Answer]] = run
    # Answers that are printed to the screen are their own progress.
    if run.total > 1 and sys.stderr.isatty() and (to.out or not sys.stdout.isatty()):
        rows = _with_progress(run)
    if to.out:
        with _tidy_when_killed(), writing_results(to.out, run, show=to.show) as results:
            for row, answer in rows:
                results.write(row, answer)
        _say(f"Wrote {to.out.name}: {run.done:,} rows, of which {run.failed:,} have a problem.")
        if run.unsure:
            _say(f"The model is unsure of {run.unsure:,}. They are marked in the column 'unsure'.")
    else:
        for row, answer in rows:
            _print(row, answer, run.total > 1, to)
    if scores := run.scores():
        listed = ", ".join(f"{name} {score}" for name, score in scores.items())
        _say(f"Against the column '{table.column_names['reference']}': {listed}")
    if run.failed:
        sys.exit(1)


@contextmanager
def _tidy_when_killed() -> Iterator[None]:
    """`kill` and a closed terminal unwind as Ctrl-C does, unless `nohup` said to carry on."""
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def _with_progress(run: Run) -> Iterable[tuple[Row, Answer]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, transient=True) as progress:
        yield from progress.track(run, run.total, description="Answering")


def _print(row: Row, answer: Answer, is_one_of_many: bool, to: Destination) -> None:
    from core.tasks.results import notes_on

    failed = isinstance(answer, Refusal)
    where = f"{row.sheet}, row {row.number}: " if row.sheet else f"Row {row.number}: "
    if to.as_json:
        keys = {"error": str(answer)} if failed else asdict(answer)
        print(json.dumps(keys | ({"sheet": row.sheet} if row.sheet else {}), ensure_ascii=False))
    elif is_one_of_many:
        print("" if failed else to.show(answer).replace("\n", " / "))
    elif not failed:
        print(to.show(answer))
    for note in [str(answer)] if failed else [] if to.as_json else notes_on(answer):
        _say(f"{where}{note}" if is_one_of_many else note)


def _say(message: str) -> None:
    print(message, file=sys.stderr)
