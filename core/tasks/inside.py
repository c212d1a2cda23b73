"""What the first recurrent layer does with each word that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.decoding.steps import Floats
from core.models.model import Model
from core.text.tokenizer import Word, ids_of
from core.text.vocabulary import START


@dataclass(frozen=True)
class Inside:
    cell: str
    words: list[str]
    values: dict[str, Floats]  # the embedding, and each gate and state: [words, units]


def look_inside(model: Model, words: Sequence[Word]) -> Inside:
    """A word of several pieces is shown as it stands after the last of them."""
    read = [word for word in words if word.ids]
    opening = [START] if model.spec.source is None else []
    values = model.network.look_inside(np.array([[*opening, *ids_of(read)]]))
    last_pieces = np.cumsum([len(word.ids) for word in read]) + len(opening) - 1
    by_word = {name: steps[0, last_pieces] for name, steps in values.items()}
    return Inside(model.spec.network.cell, [word.text for word in read], by_word)
