"""The one reader of tables. Rows are streamed, so a table may be larger than memory."""

import contextlib
import csv
import io
import itertools
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from core.errors import Refusal
from core.files.reading import read_bytes, stream_lines, suffix_of
from core.text.cleaning import normalize

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls"}
TITLE_ROWS = 20  # how far down the header may be
csv.field_size_limit(2**31 - 1)

Row = list[str]
Rows = Callable[[], Iterable[Row]]  # each call starts from the top
Columns = dict[str, list[str]]
Wanted = Mapping[str, Sequence[str]]  # for each role, the names that its column may have


@dataclass(frozen=True)
class Table:
    name: str
    header: Row
    places: dict[str, int]  # the column of each role
    read: Rows
    is_delimited: bool = False

    @classmethod
    def of_texts(cls, name: str, texts: Callable[[], Iterable[str]]) -> Self:
        return cls(name, ["text"], {"text": 0}, lambda: ([text] for text in texts()))

    def __iter__(self) -> Iterator[Row]:
        count = 0
        try:
            for row in self.read():
                count += 1
                yield row
        except csv.Error as error:
            raise Refusal(
                "Row {row} of {name} has a stray double quote.", row=count + 1, name=self.name
            ) from error

    @cached_property
    def shape(self) -> tuple[int, int]:
        """Rows, and the cells of the widest. Reading it finds any fault in the file."""
        count, width = 0, len(self.header)
        for row in self:
            count, width = count + 1, max(width, len(row) if any(row[width:]) else 0)
        return count, width

    def cell(self, row: Row, role: str) -> str:
        if self.is_delimited and any(row[len(self.header) :]):
            raise Refusal(
                "This row has more cells than the header. "
                "A text that holds the delimiter must be in double quotes."
            )
        return row[self.places[role]] if self.places[role] < len(row) else ""


def is_table(path: Path, wanted: Wanted) -> bool:
    """Excel also saves a table as tab-separated .txt, which only its header gives away."""
    if suffix_of(path) in TABLE_SUFFIXES:
        return True
    top = itertools.islice(stream_lines(path), TITLE_ROWS)
    return any("\t" in line and _places(line.split("\t"), wanted) for line in top)


def read_table(path: Path, wanted: Wanted, optional: Sequence[str] = ()) -> Table:
    """A role's column is the first of its names that the table has, in any case.

    The header is the first row that holds them, which also settles the delimiter or the sheet,
    and skips a title above it. Blank rows are left out.
    """
    required = [role for role in wanted if role not in optional]
    is_workbook, seen = suffix_of(path) == ".xlsx", Row()
    if suffix_of(path) == ".xls":
        raise Refusal("{name} is in Excel's old format. Save it as .xlsx.", name=path.name)
    # Commas come last, since those in a table of one column are part of its text.
    for rows in _sheets(path) if is_workbook else [partial(_split, path, m) for m in "\t;,"]:
        with contextlib.suppress(csv.Error):  # quotes make no sense under the wrong delimiter
            for above, header in enumerate(itertools.islice(_filled(rows), TITLE_ROWS), 1):
                places = _places(header, wanted)
                if all(role in places for role in required):
                    below = partial(_filled, rows, above)
                    return Table(path.name, header, places, below, not is_workbook)
                seen = seen or header
    if not seen:
        raise Refusal("{name} is empty.", name=path.name)
    missing = next((role for role in required if role not in _places(seen, wanted)), required[0])
    raise Refusal(
        "{name} has no column named {names}. Its first row is: {first}",
        name=path.name,
        names=" / ".join(map(repr, wanted[missing])),
        first=", ".join(seen)[:200],
    )


def read_columns(path: Path, wanted: Wanted, optional: Sequence[str] = ()) -> Columns:
    """The cells under each role, all at once."""
    table = read_table(path, wanted, optional)
    columns: Columns = {role: [] for role in table.places}
    for number, row in enumerate(table, 1):
        try:
            for role, cells in columns.items():
                cells.append(table.cell(row, role))
        except Refusal as refusal:
            raise Refusal(
                "Row {row} of {name}: {reason}", row=number, name=path.name, reason=refusal
            ) from None
    return columns


def _places(header: Row, wanted: Wanted) -> dict[str, int]:
    def plain(titles: Sequence[str]) -> list[str]:
        return [normalize(title[:200]).casefold() for title in titles]

    titles = plain(header)
    found = {
        role: [titles.index(name) for name in plain(names) if name in titles]
        for role, names in wanted.items()
    }
    return {role: places[0] for role, places in found.items() if places}


def _filled(rows: Rows, skipped: int = 0) -> Iterator[Row]:
    return itertools.islice((row for row in rows() if any(map(str.strip, row))), skipped, None)


def _split(path: Path, mark: str) -> Iterator[Row]:
    return csv.reader(stream_lines(path), delimiter=mark, skipinitialspace=True, strict=True)


def _sheets(path: Path) -> list[Rows]:
    import openpyxl

    @contextlib.contextmanager
    def undamaged() -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
            raise Refusal(
                "{name} is not an Excel workbook, or it is damaged.", name=path.name
            ) from error

    def rows(place: int) -> Iterator[Row]:
        sheet = book.worksheets[place]
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the rows
        with undamaged():
            for row in sheet.values:
                yield list(map(_as_shown, row))

    with undamaged():
        book = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), read_only=True, data_only=True)
    return [partial(rows, place) for place in range(len(book.worksheets))]


def _as_shown(cell: object) -> str:
    if isinstance(cell, str | None):
        return cell or ""
    return str(cell).removesuffix(" 00:00:00")  # Excel stores a date with a time of day
