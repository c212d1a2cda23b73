"""CSV and TSV: where cells end, and which double quotes are the text's own."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from core.errors import Phrase, Refusal
from core.files.notes import Note
from core.files.reading import LINE_CHARACTERS, encoding_of, stream_lines
from core.files.sheets import Cells, Record, Sheet

DELIMITERS = "\t;,|"
NO_DELIMITER = "\0"  # for a table of one column, whose commas are part of its text
MOST_COLUMNS = 16_384  # as in Excel
csv.field_size_limit(LINE_CHARACTERS)

Lines = Callable[[], Iterable[str]]


def ways_to_split(path: Path) -> dict[str, Sheet]:
    """The file as each delimiter would cut it."""
    lines = partial(stream_lines, path, encoding_of(path))
    tabs_quote = cache(partial(_tabs_quote, lines))

    def read(mark: str) -> Iterator[Record]:
        if mark == "\t" and not tabs_quote():
            return (Record(line.rstrip("\n").split("\t", MOST_COLUMNS)) for line in lines())
        return _records(lines(), mark, path.name)

    return {mark: Sheet(partial(read, mark), "", True) for mark in DELIMITERS + NO_DELIMITER}


def usual_width(rows: Iterable[Cells]) -> int:
    """The number of cells that most of the rows have, or 0 if they do not agree."""
    widths = Counter(map(len, rows))
    return next((width for width, count in widths.items() if 2 * count > widths.total()), 0)


def _records(lines: Iterable[str], mark: str, name: str) -> Iterator[Record]:
    number = 1
    for cells, taken in _parsed(lines, mark):
        first, number, note = number, number + len(taken), None
        if cells is None and len(taken) > 1:
            raise Refusal(
                "Line {line} of {name} opens a double quote that is not closed.",
                line=first,
                name=name,
            )
        if cells is None:
            cells = _split_keeping_quotes(taken[0].rstrip("\n"), mark)
        elif len(taken) > 1 and any(line.count(mark) >= len(cells) - 1 for line in taken[1:]):
            note = Note(
                Phrase("Lines {first} to {last} became one row, as they are in double quotes."),
                first=first,
                last=number - 1,
            )
        if len(cells) > MOST_COLUMNS:
            raise Refusal(
                "Line {line} of {name} has over {most:,} cells.",
                line=first,
                name=name,
                most=MOST_COLUMNS,
            )
        yield Record(cells, note)


def _parsed(lines: Iterable[str], mark: str) -> Iterator[tuple[Cells | None, list[str]]]:
    """Each row's cells, or None if its quotes break the rules, and the lines that it took."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(take(), delimiter=mark, skipinitialspace=True, strict=True)
    while True:
        try:
            for cells in reader:
                yield cells, taken
                taken.clear()
            return
        except csv.Error:
            yield None, taken
            taken.clear()


def _split_keeping_quotes(line: str, mark: str) -> Cells:
    """For `2,"Fresh" is not the word`: quotes enclose a cell only if they are its two ends."""
    mark = re.escape(mark)
    cell = rf'(?:^|{mark}) *(?:"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
    return [quoted.replace('""', '"') or plain for quoted, plain in re.findall(cell, line)]


def _tabs_quote(lines: Lines) -> bool:
    """Spreadsheets put some cells of a TSV in quotes. In most others, a quote is just text."""
    was_needed = False
    for number, (cells, taken) in enumerate(_parsed(lines(), "\t")):
        if cells is None:
            return False
        if '"' not in (written := "".join(taken)):
            continue
        content = "".join(cells)
        swallows_rows = len(taken) > 1 and all(
            line.count("\t") >= max(len(cells) - 1, 1) for line in taken
        )
        if swallows_rows or ('"' in content and '""' not in written):
            return False
        was_needed = was_needed or number == 0 or any(sign in content for sign in '"\t\n,')
    return was_needed
