"""Words to ids: one id for each word, or several subword pieces."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from core.text.korean import HANGUL, decompose
from core.text.stand_ins import by_ending

PAD, UNKNOWN, START, END = range(4)
BASE_MARKERS = ("<pad>", "<unk>", "<start>", "<end>")
# Starts the training lines that a language model should learn from but not write like.
BACKGROUND_MARKER = "<start:background>"

# A summarizer that learnt from stars opens each title with two more markers: its verdict on the
# review, and the tone that the title will take.
VERDICTS = ("negative", "mixed", "positive")
VERDICT_IDS, UNRATED_ID, TONE_IDS = (4, 5, 6), 7, (8, 9, 10)
OPENING_MARKERS = (
    *(f"<verdict:{verdict}>" for verdict in (*VERDICTS, "unrated")),
    *(f"<tone:{tone}>" for tone in VERDICTS),
)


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


class SubwordVocabulary:
    """SentencePiece byte-pair pieces over decomposed Hangul."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self.pieces = SentencePieceProcessor(model_proto=model)

    def __len__(self) -> int:
        return len(self.pieces)

    def knows(self, word: str) -> bool:
        """A foreign word that has to be spelt out piece by piece counts as unknown."""
        ids = self.encode(word)
        return UNKNOWN not in ids and (len(ids) == 1 or HANGUL.search(word) is not None)

    def encode(self, word: str) -> list[int]:
        return list(self.pieces.encode(decompose(word)))


Vocabulary = WordVocabulary | SubwordVocabulary
