"""The one reader of users' files: bytes to text, and text to lines or columns."""

import contextlib
import csv
import gzip
import io
import itertools
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from charset_normalizer import from_bytes

from core.errors import Refusal

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]  # more than these, and short files are misread
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx"}
TITLE_ROWS = 20  # how far down the header may be
csv.field_size_limit(2**31 - 1)

Row = list[str]
Columns = dict[str, list[str]]


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_table(path: Path) -> bool:
    return suffix_of(path) in TABLE_SUFFIXES


def decode_text(data: bytes, name: str) -> str:
    guess = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if guess is None or "\0" in (text := str(guess)):
        raise Refusal(f"{name} is not plain text. Save it as UTF-8 text and try again.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path.name)


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def read_columns(
    path: Path, wanted: Mapping[str, Sequence[str]], optional: Sequence[str] = ()
) -> Columns:
    """The cells under each wanted role, whose column is the first of its names that the table has.

    Names match in any case. The header is the first row that holds them, which also settles the
    delimiter and skips a title above it.
    """
    required = [role for role in wanted if role not in optional]
    seen: Row = []
    for rows in _readings(path):
        with contextlib.suppress(csv.Error):  # quotes make no sense under the wrong delimiter
            for header in itertools.islice(rows, TITLE_ROWS):
                places = _places(header, wanted)
                if all(role in places for role in required):
                    return _cells(rows, header, places, path.name)
                seen = seen or header
    missing = next((role for role in required if role not in _places(seen, wanted)), required[0])
    raise Refusal(
        f"{path.name} has no column named {' or '.join(map(repr, wanted[missing]))}. "
        + (f"Its first row is: {', '.join(seen)[:200]}" if seen else "It is empty.")
    )


def _places(header: Row, wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    titles = [title.strip().casefold() for title in header]
    found = {
        role: [titles.index(name.casefold()) for name in names if name.casefold() in titles]
        for role, names in wanted.items()
    }
    return {role: places[0] for role, places in found.items() if places}


def _cells(rows: Iterable[Row], header: Row, places: dict[str, int], name: str) -> Columns:
    columns: Columns = {role: [] for role in places}
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if any(row[len(header) :]):
                raise Refusal(
                    f"Row {number} of {name} has more cells than the header. "
                    "A text that holds the delimiter must be in double quotes."
                )
            for role, place in places.items():
                columns[role].append(row[place] if place < len(row) else "")
    except csv.Error as error:
        raise Refusal(f"Row {number + 1} of {name} has a stray double quote.") from error
    return columns


def _readings(path: Path) -> Iterator[Iterator[Row]]:
    """The file's rows as each delimiter, or each sheet, would give them, less the blank ones."""
    readings: Iterable[Iterable[Row]]
    if suffix_of(path) == ".xlsx":
        readings = _sheets(path)
    else:
        text = read_text(path)
        # Commas come last, since those in a table of one column are part of its text.
        readings = (
            csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
            for mark in "\t;,"
        )
    for rows in readings:
        yield (row for row in rows if any(map(str.strip, row)))


def _sheets(path: Path) -> Iterator[Iterator[Row]]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise Refusal(f"{path.name} is not an Excel workbook, or it is damaged.") from error
    for sheet in book.worksheets:
        yield (["" if cell is None else str(cell) for cell in row] for row in sheet.values)


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refusal(f"{path.name} cannot be read: {reason}.") from error
