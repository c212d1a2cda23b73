"""The one reader of tables: it settles the delimiter or the sheets, and their headers."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from core.errors import Phrase, Refusal, attempt
from core.files.delimited import DELIMITERS, MOST_COLUMNS, NO_DELIMITER, usual_width, ways_to_split
from core.files.headers import (
    NUMBER,
    SENTENCE,
    TITLE_ROWS,
    Wanted,
    find_header,
    named_places,
    no_header,
)
from core.files.json_tables import json_sheet
from core.files.notes import Note
from core.files.reading import stream_lines, suffix_of
from core.files.rows import Columns as Columns
from core.files.rows import Part
from core.files.rows import Table as Table
from core.files.sheets import TOP_ROWS, Sheet, is_blank

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".xls", *WORKBOOK_SUFFIXES, *JSON_SUFFIXES}


def is_table(path: Path, wanted: Wanted) -> bool:
    """Only its header gives away a table in a tab-separated .txt, or in a file with no suffix."""
    if suffix_of(path) in TABLE_SUFFIXES:
        return True
    names = [name for names in wanted.values() for name in names]
    lines = itertools.islice(filter(str.strip, stream_lines(path)), 2 * TITLE_ROWS)
    top = [line[:10_000] for line in lines]
    for mark in "\t" if suffix_of(path) else "\t,;":
        rows = [line.strip().split(mark) for line in top]
        for index, cells in enumerate(rows[: TITLE_ROWS if mark == "\t" else 1]):
            # `Contents`, a tab and a page number do not make a book a table.
            are_names = len(cells) > 1 and not any(map(NUMBER.fullmatch, cells))
            if (
                are_names
                and named_places(cells, names)
                and any(mark in s for s in top[index + 1 :][:3])
            ):
                return True
    return False


def has_tab_columns(path: Path) -> bool:
    """Whether tabs cut most of the first lines into the same number of cells. Indents do not."""
    lines = itertools.islice(filter(str.strip, stream_lines(path)), TOP_ROWS)
    return usual_width(line.strip().split("\t", MOST_COLUMNS) for line in lines) > 1


def read_table(path: Path, wanted: Wanted, optional: Sequence[str] = ()) -> Table:
    required = [role for role in wanted if role not in optional]
    if suffix_of(path) == ".xls":
        raise Refusal("{name} is in Excel's old format. Save it as .xlsx.", name=path.name)
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        from core.files.workbooks import read_sheets

        sheets, notes = read_sheets(path)
    elif suffix_of(path) in JSON_SUFFIXES:
        sheets, notes = [json_sheet(path)], []
    else:
        sheets, notes = [_best_split(path, wanted, required)], []
    if not (sheets := [sheet for sheet in sheets if sheet.top]):
        raise Refusal("{name} is empty.", name=path.name)
    names_sheets = len(sheets) + len(notes) > 1
    for find in (find_header, no_header):
        if parts := [(s, header) for s in sheets if (header := find(s, wanted, required))]:
            notes += _notes_on(parts, sheets, required)
            return Table(path.name, parts, names_sheets, notes)
    raise _no_column(path, sheets[0], wanted, required)


def read_columns(path: Path, wanted: Wanted, optional: Sequence[str] = ()) -> Columns:
    return read_table(path, wanted, optional).columns()


def _best_split(path: Path, wanted: Wanted, required: Sequence[str]) -> Sheet:
    """By the delimiter that gives a header, or else even rows. With neither, it is one column."""
    ways = ways_to_split(path)
    lines = list(itertools.islice(filter(str.strip, stream_lines(path)), 3 * TITLE_ROWS))
    tops = {m: attempt(getattr, ways[m], "top") for m in DELIMITERS if any(m in s for s in lines)}
    # Under the wrong delimiter, the quotes may make no sense.
    readable = {mark: list(top.values()) for mark, top in tops.items() if isinstance(top, dict)}
    headers = {mark: find_header(ways[mark], wanted, required) for mark in readable}
    ranks = {m: (h.is_exact, -h.number) for m, h in headers.items() if h and len(h.cells) > 1}
    if ranks:
        return ways[max(ranks, key=ranks.__getitem__)]
    opens_with_name = named_places(lines[:1], wanted[required[0]])
    for mark, rows in readable.items():
        # Below `Reviews` may be the reviews, or a table: then all its rows are of one width.
        is_even = len(rows) > 3 and len({len(cells) for cells in rows[1:]}) == 1
        if (
            usual_width(rows) > 1
            and not _is_prose(lines, mark)
            and (is_even or not opens_with_name)
        ):
            return ways[mark]
    for mark, top in tops.items():
        if isinstance(top, Refusal) and mark in lines[0] and not _is_prose(lines, mark):
            raise top
    return ways["\t" if suffix_of(path) == ".tsv" else NO_DELIMITER]


def _is_prose(lines: list[str], mark: str) -> bool:
    """People write a space after a comma, or three digits. Programs seldom do, and then
    their first line is short names.
    """
    if mark == "\t":
        return False
    tight = re.compile(rf"{re.escape(mark)}(?! |\d{{3}}\b)")
    if 2 * sum(bool(tight.search(line)) for line in lines) > len(lines):
        return False
    names = lines[0][:10_000].split(mark)
    are_names = len(names) > 1 and all(len(name.split()) <= 2 for name in names)
    return not (are_names and not SENTENCE.search(lines[0][-9:]) and all(mark in s for s in lines))


def _notes_on(parts: list[Part], sheets: list[Sheet], required: Sequence[str]) -> list[Note]:
    """All that was guessed or passed over."""
    notes, headers = [], {sheet.name: header for sheet, header in parts}
    for sheet in sheets:
        if (header := headers.get(sheet.name)) is None:
            english = Phrase("The sheet '{name}' was left out: it has no such column.")
            notes.append(Note(english, name=sheet.name))
        elif not header.number:
            notes.append(Note(Phrase("No header was found, so the first row is read as well.")))
        elif not header.is_exact or header.number > min(sheet.top):
            names = ", ".join(repr(header.cells[header.places[role]]) for role in required)
            english = Phrase("Read the column {names}, below the header in row {row}.")
            notes.append(Note(english, names=names, row=header.number))
    return list({str(note): note for note in notes}.values())


def _no_column(path: Path, sheet: Sheet, wanted: Wanted, required: Sequence[str]) -> Refusal:
    top = list(sheet.top.values())[:TITLE_ROWS]
    first = max(top, key=lambda cells: min(2, sum(not is_blank([cell]) for cell in cells)))
    missing = next((r for r in required if not named_places(first, wanted[r])), required[0])
    return Refusal(
        "{name} has no column named {names}. Its first row is: {first}. Name the column "
        "({option}), or give its number if the table has no header.",
        name=path.name,
        names=" / ".join(map(repr, wanted[missing][:6])),
        first=", ".join(first)[:200],
        option="--column"
        if missing == "text"
        else f"--{missing}" + "-column" * (missing != "reference"),
    )
