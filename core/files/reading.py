"""The one way from a user's file to text, whole or line by line."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from core.errors import Refusal

# With more than these to choose from, short files are misread.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252"]
WEB_SUFFIXES = {".html", ".htm", ".xhtml"}
DECLARED_CHARSET = re.compile(rb"<(?:meta|\?xml)\s[^<>]{0,200}(?:charset|encoding)[^<>]*>", re.I)
OTHER_FORMATS = (b"%PDF-", b"{\\rtf", b"From: <Saved by")  # these open as text, and are not
NOT_WESTERN = re.compile(rb"[\xc0-\xff]{5}")  # no word has so many accents in a row
CHUNK_BYTES, SAMPLE_BYTES = 2**20, 2**16
LINE_CHARACTERS = 16_000_000  # room for the longest text that any task takes
FILE_CHARACTERS = 30_000_000  # of a file that is read whole, with its markup


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    if path.is_fifo():  # a file is read more than once
        raise Refusal("{name} is a pipe. Save it as a file first.", name=path.name)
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
    size = 0
    for line in stream_lines(path):  # measured first, so that refusing takes no memory
        if (size := size + len(line)) > FILE_CHARACTERS:
            raise Refusal(
                "{name} is too long: the limit is {most:,} characters.",
                name=path.name,
                most=FILE_CHARACTERS,
            )
    return "".join(stream_lines(path))


def decode_text(data: bytes, name: str) -> str:
    return "".join(_decoded(io.BytesIO(data), _encoding(io.BytesIO(data), name), name))


def encoding_of(path: Path) -> str:
    with opened(path) as stream:
        return _encoding(stream, path.name, suffix_of(path) in WEB_SUFFIXES)


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Memory stays flat however long the file is. Every line ending becomes `\\n`."""
    encoding = encoding or encoding_of(path)
    with opened(path) as stream:
        yield from _decoded(stream, encoding, path.name)


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _encoding(stream: BinaryIO, name: str, is_web_page: bool = False) -> str:
    if (start := stream.read(CHUNK_BYTES)).startswith(OTHER_FORMATS):
        raise _not_text(name)
    declared = DECLARED_CHARSET.search(start) if is_web_page else None
    stream.seek(0)
    if not (sample := _sample(stream)):
        return "ascii"
    import chardet

    if declared and b"\0" not in sample and not sample.startswith(b"\xef\xbb\xbf"):
        sample = declared[0] + sample
    detect = partial(chardet.detect, sample, max_bytes=len(sample), prefer_superset=True)
    found = detect(include_encodings=None if declared else ENCODINGS)
    if found["encoding"] == "Windows-1252" and NOT_WESTERN.search(sample):
        found = detect()
    if found["encoding"] is None:
        raise _not_text(name)
    return found["encoding"]


def _sample(stream: BinaryIO) -> bytes:
    """The first lines that are not ASCII, for only those tell the encoding."""
    sample = b""
    while len(sample) < SAMPLE_BYTES and (chunk := stream.read(CHUNK_BYTES)):
        if b"\0" in chunk and not sample:  # UTF-16, which cannot be cut into lines as bytes
            return chunk[:SAMPLE_BYTES]
        if not (chunk := chunk + stream.readline(CHUNK_BYTES)).isascii():
            sample += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
    return sample[: sample.find(b"\n", SAMPLE_BYTES) + 1 or None]


def _decoded(stream: BinaryIO, encoding: str, name: str) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding)
    try:
        while line := text.readline(LINE_CHARACTERS):
            if len(line) == LINE_CHARACTERS:
                raise Refusal(
                    "{name} has a line of over {most:,} characters.",
                    name=name,
                    most=LINE_CHARACTERS,
                )
            if "\0" in line:
                raise _not_text(name)
            yield line
    except UnicodeError as error:
        raise Refusal(
            "{name} mixes two encodings. Save it as UTF-8 text and try again.", name=name
        ) from error


def _not_text(name: str) -> Refusal:
    return Refusal("{name} is not plain text. Save it as UTF-8 text and try again.", name=name)
