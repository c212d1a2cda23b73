"""Small calculations for the templates of the neural tasks."""

import base64
import struct
import zlib

import numpy as np

from core.decoding.steps import Floats

SHOWN_UNITS = 32
POSITIVE, NEGATIVE = (99, 102, 241), (217, 119, 6)


def heat(values: Floats) -> str:
    """A picture with a pixel for each word and unit, as a data address. The page enlarges it."""
    shown = values[:, :SHOWN_UNITS, None].clip(-1, 1)
    pixels = np.concatenate([np.where(shown < 0, NEGATIVE, POSITIVE), 255 * abs(shown)], axis=-1)
    return "data:image/png;base64," + base64.b64encode(_png(pixels)).decode()


def _png(pixels: Floats) -> bytes:
    """From [rows, columns, RGBA]. Pillow would do it, but has no wheel for the browser."""
    header = struct.pack(">2I5B", pixels.shape[1], len(pixels), 8, 6, 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(np.uint8).tobytes() for row in pixels)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I{len(chunk)}sI", len(chunk) - 4, chunk, zlib.crc32(chunk))
        for chunk in chunks
    )
