"""A JSON file as a table: a list of records, or one record on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.files.delimited import MOST_COLUMNS
from core.files.reading import read_text, stream_lines
from core.files.sheets import Record, Sheet


def json_sheet(path: Path) -> Sheet:
    """Its header has every key of any record."""
    keys: dict[str, None] = {}
    for record in _records(path):
        keys |= dict.fromkeys(record)
        if len(keys) > MOST_COLUMNS:
            raise _no_table(path)

    def read() -> Iterator[Record]:
        yield Record(list(keys))
        for record in _records(path):
            yield Record([_cell(record.get(key)) for key in keys])

    return Sheet(read)


def _records(path: Path) -> Iterator[dict[str, Any]]:
    lines = filter(str.strip, stream_lines(path))
    is_a_list = next(lines, "").lstrip().startswith("[")
    try:
        each_line = map(json.loads, filter(str.strip, stream_lines(path)))
        for record in json.loads(read_text(path)) if is_a_list else each_line:
            if not isinstance(record, dict | str):
                raise _no_table(path)
            yield record if isinstance(record, dict) else {"text": record}
    except (ValueError, RecursionError) as error:
        raise _no_table(path) from error


def _cell(value: object) -> str:
    if isinstance(value, str | None):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _no_table(path: Path) -> Refusal:
    return Refusal(
        "{name} must be JSON with a list of texts or of records, or with a record on each line.",
        name=path.name,
    )
