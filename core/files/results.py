"""A table with its answers, as a CSV that Excel opens as it is: for the command and the page."""

import csv
import itertools
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import TextIO

from core.errors import Phrase, Refusal
from core.files.batch import Answer, Run
from core.files.notes import Note
from core.files.rows import Row
from core.files.sheets import Cells

FORMULA = re.compile(r"\s*(?!-[$₩€£¥]?[\d.,]*(?:E[-+]\d+)?[%원]?\Z)[=+\-@]")  # -1,200 is none
ADDED_COLUMNS = {
    "summarize": ["result", "problem", "verdict", "unsure", "note"],
    "translate": ["result", "problem", "unsure", "note"],
    "next": ["result", "problem", "unsure", "note"],
    "extract": ["result", "problem", "note"],
}

Say = Callable[[Refusal], str]  # puts a message in the reader's language
Show = Callable[[Answer], str]


class Results:
    """Titles, the header and blank rows keep their places, so each row has its old number."""

    def __init__(self, file: TextIO, run: Run, say: Say, show: Show) -> None:
        self._writer, self._say, self._show = csv.writer(file), say, show
        table, self._width = run.table, run.table.shape[1]
        self._added = ["sheet"] * table.names_sheets + ADDED_COLUMNS[run.answerer.task]
        for title in table.titles:
            self._put(title, [])
        names, taken = self._added, set(map(str.lower, table.header))
        while "result" in taken and taken & set(names):  # an earlier run's results
            names = [f"new {name}" for name in names]
        self._put(table.header, [f"seqlab {name}" if name in taken else name for name in names])

    def write(self, row: Row, answer: Answer) -> dict[str, str]:
        """Returns the row's text, and every cell that a row can gain, by its column's name."""
        failed, verdict = isinstance(answer, Refusal), getattr(answer, "verdict", None)
        outcome = {
            "text": row.values["text"],
            "sheet": row.sheet,
            "result": "" if failed else self._show(answer),
            "problem": self._say(answer) if failed else "",
            "verdict": verdict.token if verdict else "",
            "unsure": "unsure" if getattr(answer, "unsure", False) else "",
            "note": " ".join(self._say(note) for note in (row.note, _unread(answer)) if note),
        }
        for _ in range(row.blanks_above):
            self._put([], [""] * len(self._added))
        self._put(row.cells[: self._width], [outcome[name] for name in self._added])
        return outcome

    def _put(self, own: Cells, added: Cells) -> None:
        cells = own + [""] * (self._width - len(own)) + added
        self._writer.writerow(map(never_a_formula, cells))


def never_a_formula(cell: str) -> str:
    """A spreadsheet takes what follows a `'` as text, and does not run it."""
    return "'" + cell if FORMULA.match(cell) else cell


@contextmanager
def writing_results(
    path: Path, run: Run, say: Say = str, show: Show = attrgetter("output")
) -> Iterator[Results]:
    """The file appears whole or not at all."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            yield Results(file, run, say, show)
        _put_in_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _put_in_place(partial: Path, path: Path) -> None:
    try:
        partial.replace(path)
    except PermissionError as error:  # Windows, while Excel has the old file open
        spares = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
        spare = partial.rename(next(spare for spare in spares if not spare.exists()))
        raise Refusal(
            "{name} is open in another program, so the results are in {spare}.",
            name=path.name,
            spare=spare.name,
        ) from error


def _unread(answer: Answer) -> Note | None:
    words = getattr(answer, "input", [])
    if unread := sum(word.status == "unread" for word in words):
        english = Phrase("The model did not read {unread:,} of this row's {words:,} words.")
        return Note(english, unread=unread, words=len(words))
    return None
