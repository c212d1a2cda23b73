"""Where the command's texts come from: an argument, standard input, or a file."""

import sys
from collections.abc import Sequence
from pathlib import Path

from core.documents import read_document
from core.errors import Refusal
from core.tables import decode_text, is_table, lines_of, read_columns, read_text

USUAL_COLUMNS = {
    "summarize": ("Text", "reviewText", "review"),
    "translate": ("ko", "korean", "text"),
    "next": ("text", "prompt", "headline", "line"),
    "extract": ("text", "document", "article", "reviewText", "review"),
}


def gather(task: str, text: str | None, file: Path | None, column: str | None) -> Sequence[str]:
    """One text for each row or line, except that `extract` takes plain text as one document."""
    if text is not None and file:
        raise Refusal("Give a text or --file, not both.")
    if column and not file:
        raise Refusal("--column names a column of the table given with --file.")
    if text is not None:
        return [text]
    if file and (column or is_table(file)):
        texts = read_columns(file, {"text": [column] if column else USUAL_COLUMNS[task]})["text"]
    elif file:
        texts = [read_document(file)] if task == "extract" else lines_of(read_text(file))
    elif sys.stdin.isatty():
        raise Refusal("Give a text, a file with --file, or lines on standard input.")
    else:
        piped = decode_text(sys.stdin.buffer.read(), "Standard input")
        texts = [piped] if task == "extract" else lines_of(piped)
    return texts or [""]  # which every task refuses as empty
