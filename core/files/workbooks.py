"""The visible sheets of an .xlsx workbook, with each cell as Excel shows it."""

import io
import itertools
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape
from xlfmt import format_value

from core.errors import Phrase, Refusal
from core.files.notes import Note
from core.files.reading import read_bytes
from core.files.sheets import Record, Sheet, UnsavedFormula

# The file gives only a number for these, as they follow the reader's country. We take Korea's.
LOCAL_FORMATS = {
    **dict.fromkeys([14, 27, 28, 29, 30, 34, 35, 36, *range(50, 59)], "yyyy-mm-dd"),
    22: "yyyy-mm-dd h:mm",
    31: 'yyyy"년" mm"월" dd"일"',
    32: 'h"시" mm"분"',
    33: 'h"시" mm"분" ss"초"',
}


def read_sheets(path: Path) -> tuple[list[Sheet], list[Note]]:
    data = read_bytes(path)

    @cache
    def worksheets(saved_values: bool) -> list[Any]:
        """openpyxl gives either the formulas or their saved values, never both."""
        with _undamaged(path), warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved_values)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write a wrong size, which would cut the rows
        return list(book.worksheets)

    def read(place: int) -> Iterator[Record]:
        saved = None  # read alongside, from the first formula on
        with _undamaged(path):
            for above, row in enumerate(worksheets(False)[place].rows):
                if saved is None and any(cell.data_type == "f" for cell in row):
                    saved = itertools.islice(worksheets(True)[place].rows, above, None)
                yield Record(list(map(_as_shown, row, next(saved) if saved else row)))

    sheets, notes = [], []
    for place, sheet in enumerate(worksheets(False)):
        if sheet.sheet_state == "visible":
            sheets.append(Sheet(partial(read, place), sheet.title))
        else:
            notes.append(Note(Phrase("The hidden sheet '{name}' was left out."), name=sheet.title))
    return sheets, notes


@contextmanager
def _undamaged(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl fails with whatever error the damage leads to
        raise Refusal(
            "{name} is not an Excel workbook, or it is damaged or has a password ({reason}). "
            "Open it in Excel and save it again as .xlsx.",
            name=path.name,
            reason=str(error.__cause__ or error)[:120],
        ) from error


def _as_shown(written: Any, saved: Any) -> str:
    value = saved.value
    if value is None:
        if written.data_type == "f" and saved.data_type != "str":  # "str": it gave empty text
            return UnsavedFormula(getattr(written.value, "text", written.value))
        return ""
    if isinstance(value, str):
        return _unescaped(value) if "_x" in value or "\r" in value else value
    pattern = LOCAL_FORMATS.get(saved.style_array.numFmtId, saved.number_format)
    if type(value) is int and pattern in ("General", "@"):
        return str(value)  # a narrow column would show a bar code as 8.8E+12
    if isinstance(value, datetime):  # xlfmt does not know the code for a Korean day of the week
        day = "월화수목금토일"[value.weekday()]
        pattern = pattern.replace("aaaa", f'"{day}요일"').replace("aaa", f'"{day}"')
    if isinstance(value, timedelta):
        value /= timedelta(days=1)
    try:
        shown = format_value(value, pattern).strip()
    except (ArithmeticError, ValueError):
        shown = ""
    if "412]" in pattern:  # the code for Korea
        shown = shown.replace("AM", "오전").replace("PM", "오후")
    return shown if shown.strip("#") else str(value)  # Excel shows #### for what does not fit


def _unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`, and an emoji as two such halves."""
    whole: str = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\r\n", "\n").replace("\r", "\n")
