"""The one way from a user's file to text, whole or line by line."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from charset_normalizer import from_bytes

from core.errors import Refusal

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]  # more than these, and short files are misread
SAMPLE_BYTES = 2**20


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(BinaryIO, stream)
    except (OSError, EOFError, zlib.error) as error:
        reason = str(getattr(error, "strerror", None) or error).removesuffix(".")
        raise Refusal("{name} cannot be read: {reason}.", name=path.name, reason=reason) from error


def read_bytes(path: Path) -> bytes:
    with opened(path) as stream:
        return stream.read()


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path.name)


def decode_text(data: bytes, name: str) -> str:
    return "".join(_decoded(io.BytesIO(data), name))


def stream_lines(path: Path) -> Iterator[str]:
    """Memory stays flat however long the file is. Every line ending becomes `\\n`."""
    with opened(path) as stream:
        yield from _decoded(stream, path.name)


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _decoded(stream: BinaryIO, name: str) -> Iterator[str]:
    # Plain ASCII says nothing of the encoding, so the sample is the first stretch with more.
    while (sample := stream.read(SAMPLE_BYTES) + stream.readline()).isascii():
        if not sample or b"\0" in sample:
            break
    if b"\0" in sample:
        sample += stream.read(len(sample) % 2)  # the other half of a UTF-16 line end
    guess = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0).best()
    if guess is None or "\0" in str(guess):
        raise Refusal("{name} is not plain text. Save it as UTF-8 text and try again.", name=name)
    stream.seek(0)
    try:
        yield from io.TextIOWrapper(stream, guess.encoding.replace("utf_8", "utf_8_sig"))
    except UnicodeError as error:
        raise Refusal(
            "{name} mixes two encodings. Save it as UTF-8 text and try again.", name=name
        ) from error
