"""Put a table's answers where the command's user wants them: on the screen, or in a CSV file."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.files.batch import Answer, Answerer, Run, results_file
from core.files.tables import Row, Table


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


def report(table: Table, answerer: Answerer, to: Destination) -> None:
    """A row that fails keeps its place, the rest go on, and the exit status is then 1."""
    run = Run(table, answerer)
    rows: Iterable[tuple[Row, Answer]] = run
    # Answers that are printed to the screen are their own progress.
    if run.total > 1 and (to.out or (sys.stderr.isatty() and not sys.stdout.isatty())):
        rows = _with_progress(run)
    if to.out:
        with results_file(to.out, table) as write:
            for row, answer in rows:
                failed = isinstance(answer, Refusal)
                write(row, "" if failed else to.show(answer), str(answer) if failed else "")
        _say(f"Wrote {to.out.name}: {run.done:,} rows, of which {run.failed:,} have a problem.")
    else:
        for _, answer in rows:
            _print(answer, f"Row {run.done}: " if run.total > 1 else "", to)
    if scores := run.scores():
        listed = ", ".join(f"{name} {score}" for name, score in scores.items())
        _say(f"Against the column '{table.header[table.places['reference']]}': {listed}")
    if run.failed:
        sys.exit(1)


def _with_progress(run: Run) -> Iterable[tuple[Row, Answer]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, transient=True) as progress:
        yield from progress.track(run, run.total, description="Answering")


def _print(answer: Answer, where: str, to: Destination) -> None:
    from core.tasks.results import notes_on

    if isinstance(answer, Refusal):
        _say(f"{where}{answer}")
        if to.as_json or where:
            print(json.dumps({"error": str(answer)}, ensure_ascii=False) if to.as_json else "")
    elif to.as_json:
        print(json.dumps(asdict(answer), ensure_ascii=False))
    else:
        print(to.show(answer).replace("\n", " / ") if where else to.show(answer))
        for note in notes_on(answer):
            _say(f"{where}{note}")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
