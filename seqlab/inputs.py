"""Where the command's texts come from: an argument, standard input, or a file."""

import atexit
import shutil
import sys
import tempfile
from pathlib import Path

from core.errors import Refusal
from core.files.reading import decode_text
from core.files.rows import Table


def gather(
    task: str, text: str | None, file: Path | None, column: str | None, reference: str | None = None
) -> Table:
    if text is not None and file:
        raise Refusal("Give a text or --file, not both.")
    if (column or reference) and not file:
        raise Refusal("--column and --reference name columns of the table given with --file.")
    if file:
        from core.files.inputs import read_inputs  # slow to import

        return read_inputs(task, _saved(file) if file.is_fifo() else file, column, reference)
    if text is not None:
        return Table.of_one_text("The text", text)
    if sys.stdin.isatty():
        raise Refusal("Give a text, a file with --file, or lines on standard input.")
    piped = decode_text(sys.stdin.buffer.read(), "Standard input")
    if task == "extract" or not piped.strip():
        return Table.of_one_text("Standard input", piped)
    return Table.of_texts("Standard input", lambda: piped.split("\n"))


def _saved(pipe: Path) -> Path:
    """A pipe can be read only once, and a table is read for its header, its size and its rows."""
    folder = tempfile.mkdtemp(prefix="seqlab-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with pipe.open("rb") as source, (Path(folder) / pipe.name).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return Path(folder) / pipe.name
