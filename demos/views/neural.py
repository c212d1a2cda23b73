"""Small calculations for the templates of the neural tasks."""

import base64
import io
from collections.abc import Sequence

import numpy as np

from core.decoding.steps import Floats
from core.text.tokenizer import Word

SHOWN_WORDS = 500  # past these, words that the model did not use are counted and not listed
SHOWN_UNITS = 32
POSITIVE, NEGATIVE = (99, 102, 241), (217, 119, 6)


def begin_with(words: Sequence[str], passage: int, begin: str) -> str:
    """The `begin` setting that starts one passage with these words and leaves the others be."""
    lines = begin.split("\n") + [""] * passage
    lines[passage] = " ".join(words)
    return "\n".join(lines).rstrip("\n")


def shown_words(words: Sequence[Word]) -> list[Word]:
    return [word for place, word in enumerate(words) if place < SHOWN_WORDS or word.ids]


def heat(values: Floats) -> str:
    """A picture with a pixel for each word and unit, as a data address. The page enlarges it."""
    from PIL import Image

    shown = values[:, :SHOWN_UNITS, None].clip(-1, 1)
    pixels = np.concatenate([np.where(shown < 0, NEGATIVE, POSITIVE), 255 * abs(shown)], axis=-1)
    Image.fromarray(pixels.astype(np.uint8)).save(png := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
