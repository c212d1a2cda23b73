"""A table's rows. They are streamed, so a table may be larger than memory."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from core.errors import Phrase, Refusal
from core.files.notes import Note
from core.files.sheets import Cells, Header, Record, Sheet, UnsavedFormula, cell_at, is_blank

MOST_ROW_NOTES = 5  # are told for the whole table. In the results, each row has its own.

Columns = dict[str, list[str]]
Part = tuple[Sheet, Header]


class Row(NamedTuple):
    cells: Cells  # under the table's header
    values: dict[str, str]  # the cell of each role
    number: int  # as a spreadsheet counts
    sheet: str
    blanks_above: int
    fault: Refusal | None  # why it cannot be answered
    note: Note | None


class Survey(NamedTuple):
    rows: int
    width: int
    notes: list[Note]


@dataclass(frozen=True)
class Table:
    """The rows below the header of each sheet. Sheets share the columns of the same name."""

    name: str
    parts: list[Part]
    names_sheets: bool = False
    first_notes: list[Note] = field(default_factory=list)
    keeps_blanks: bool = False

    @classmethod
    def of_texts(cls, name: str, texts: Callable[[], Iterable[str]]) -> Self:
        sheet = Sheet(lambda: (Record([text]) for text in texts()))
        return cls(name, [(sheet, Header(0, ["text"], {"text": 0}))])

    @classmethod
    def of_one_text(cls, name: str, text: str) -> Self:
        """Even a blank one is a row, so that the task can say what is missing."""
        header = Header(0, ["text"], {"text": 0})
        return cls(name, [(Sheet(lambda: [Record([text])]), header)], keeps_blanks=True)

    @cached_property
    def header(self) -> Cells:
        return [name for name, _ in self._columns]

    @cached_property
    def titles(self) -> list[Cells]:
        """The rows above the headers."""
        tops = (itertools.islice(s.read(), max(h.number - 1, 0)) for s, h in self.parts)
        return [record.cells for top in tops for record in top]

    @property
    def column_names(self) -> dict[str, str]:
        """The name of each role's column, in the first sheet that has it."""
        headers = [header for _, header in reversed(self.parts)]
        return {role: h.cells[place] for h in headers for role, place in h.places.items()}

    @property
    def shape(self) -> tuple[int, int]:
        """Rows that are not blank, and the cells of the widest."""
        return self._survey.rows, self._survey.width

    @property
    def notes(self) -> list[Note]:
        return self.first_notes + self._survey.notes

    def __iter__(self) -> Iterator[Row]:
        for sheet, header in self.parts:
            blanks, width = 0, len(header.cells)
            moves = [self._columns[key] for key in _keys(header.cells)]
            records = itertools.islice(enumerate(sheet.read(), 1), header.number, None)
            for number, (cells, note) in records:
                if is_blank(cells) and not self.keeps_blanks:
                    blanks += 1
                    continue
                values = {role: cell_at(cells, place) for role, place in header.places.items()}
                fault = _fault(values, sheet.is_delimited and any(cells[width:]))
                if not sheet.is_delimited and not fault and UnsavedFormula in map(type, cells):
                    note = Note(Phrase("A formula with no saved value is copied as it is written."))
                if len(self.parts) > 1:
                    moved = dict(zip(moves, cells, strict=False))
                    cells = [moved.get(p, "") for p in range(len(self.header))] + cells[width:]
                name = sheet.name if self.names_sheets else ""
                yield Row(cells, values, number, name, blanks, fault, note)
                blanks = 0

    def is_larger_than(self, most_rows: int, most_cells: int) -> bool:
        """Reads no further than it must. Blank rows have cells too, in the results."""
        height, width = len(self.titles), len(self.header)
        for count, row in enumerate(self, 1):
            height, width = height + row.blanks_above + 1, _width(row.cells, width)
            if count > most_rows or height * width > most_cells:
                return True
        return False

    def columns(self) -> Columns:
        """The cells under each role, all at once."""
        columns: Columns = {role: [] for role in self.column_names}
        for row in self:
            if row.fault:
                where = f"{self.name} ({row.sheet})" if row.sheet else self.name
                raise Refusal(
                    "Row {row} of {name}: {reason}", row=row.number, name=where, reason=row.fault
                )
            for role, cells in columns.items():
                cells.append(row.values.get(role, ""))
        return columns

    @cached_property
    def _columns(self) -> dict[tuple[str, int], int]:
        keys = dict.fromkeys(key for _, header in self.parts for key in _keys(header.cells))
        return {key: place for place, key in enumerate(keys)}

    @cached_property
    def _survey(self) -> Survey:
        """One pass before any row is answered, which also finds any fault in the file."""
        count, width, notes = 0, len(self.header), dict[str, Note]()
        for row in self:
            count, width = count + 1, _width(row.cells, width)
            if row.note and len(notes) < MOST_ROW_NOTES:
                notes[str(row.note)] = row.note
        return Survey(count, width, list(notes.values()))


def _width(cells: Cells, least: int) -> int:
    """Empty cells at the end do not count."""
    return max(
        (place for place, cell in enumerate(cells[least:], least + 1) if cell), default=least
    )


def _keys(header: Cells) -> Iterator[tuple[str, int]]:
    """Two columns of one name are the first and the second of that name."""
    seen = Counter[str]()
    for name in header:
        seen[name] += 1
        yield name, seen[name]


def _fault(values: dict[str, str], is_too_wide: bool) -> Refusal | None:
    if is_too_wide:
        return Refusal(
            "This row has more cells than the header. "
            "A text that holds the delimiter must be in double quotes."
        )
    if UnsavedFormula in map(type, values.values()):
        return Refusal(
            "This row has a formula with no saved value. Open the workbook in Excel and save it."
        )
    return None
