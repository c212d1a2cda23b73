"""What a CSV file and a sheet of a workbook both are: a grid of cells, with a header."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.files.notes import Note

TOP_ROWS = 60  # enough to judge a table by
Cells = list[str]


class Record(NamedTuple):
    cells: Cells
    note: Note | None = None


class UnsavedFormula(str):
    """A formula's own text, in place of the value that the workbook does not hold."""


@dataclass(frozen=True)
class Sheet:
    read: Callable[[], Iterable[Record]]  # each call starts from the top
    name: str = ""
    is_delimited: bool = False

    @cached_property
    def top(self) -> dict[int, Cells]:
        """The first rows that are not blank, by their numbers."""
        rows = ((n, cells) for n, (cells, _) in enumerate(self.read(), 1) if not is_blank(cells))
        return dict(itertools.islice(rows, TOP_ROWS))


@dataclass(frozen=True)
class Header:
    number: int  # of its row; 0 if the sheet has none
    cells: Cells
    places: dict[str, int]  # the column of each role
    is_exact: bool = True  # or else a name only resembles a usual one


def is_blank(cells: Cells) -> bool:
    return not any(map(str.strip, cells))


def cell_at(cells: Cells, place: int) -> str:
    return cells[place] if place < len(cells) else ""
