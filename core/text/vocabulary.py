"""Words to ids: one id for each word."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from core.text.stand_ins import by_ending

PAD, UNKNOWN, START, END = range(4)
BASE_MARKERS = ("<pad>", "<unk>", "<start>", "<end>")
# Starts the training lines that a language model should learn from but not write like.
BACKGROUND_MARKER = "<start:background>"


def padded(lines: Sequence[Sequence[int]]) -> NDArray[np.int32]:
    table = np.full((len(lines), max(1, *map(len, lines))), PAD, np.int32)
    for row, line in zip(table, lines, strict=True):
        row[: len(line)] = line
    return table


class WordVocabulary:
    """Markers take the first ids and words the rest. A typed `<unk>` is never a marker."""

    def __init__(
        self,
        markers: Sequence[str],
        words: Sequence[str],
        stand_in_for: Callable[[str], str] = by_ending,
    ) -> None:
        self.stand_in_for = stand_in_for
        self.markers = tuple(markers)
        self.words = tuple(words)  # in their usual spelling: `I`, `Tom`, `iPad`
        self.tokens = self.markers + self.words
        self.marker_ids = {marker: index for index, marker in enumerate(markers)}
        self.word_ids = {word.lower(): index for index, word in enumerate(words, len(markers))}

    def __len__(self) -> int:
        return len(self.tokens)

    def knows(self, word: str) -> bool:
        return word.lower() in self.word_ids

    def stand_in(self, word: str) -> int:
        return self.marker_ids.get(self.stand_in_for(word), UNKNOWN)

    def encode(self, word: str) -> list[int]:
        return [self.word_ids.get(word.lower()) or self.stand_in(word)]
