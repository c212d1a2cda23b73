"""Byte-pair encoding (Sennrich et al. 2016) over decomposed Hangul, so that 간 and 갔 share 가."""

import functools
import random
from collections.abc import Sequence
from itertools import groupby, pairwise

from core.text.korean import decompose
from core.text.languages import HANGUL
from core.text.vocabulary import BASE_MARKERS, UNKNOWN

WORD_START = "▁"


class SubwordVocabulary:
    """The pieces stand in the order in which their merges were learnt, after the markers."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = tuple(pieces)
        self.piece_ids = {piece: i for i, piece in enumerate(pieces) if piece not in BASE_MARKERS}
        self._usual_ids = functools.lru_cache(2**15)(self.split)

    def __len__(self) -> int:
        return len(self.pieces)

    def knows(self, word: str) -> bool:
        """A foreign word that has to be spelt out piece by piece counts as unknown."""
        ids = self._usual_ids(word)
        return UNKNOWN not in ids and (len(ids) == 1 or HANGUL.search(word) is not None)

    def encode(self, word: str) -> list[int]:
        return list(self._usual_ids(word))

    def split(self, word: str, dropout: float = 0, rng: random.Random | None = None) -> list[int]:
        """From single letters, keep joining the two neighbours whose merge was learnt first.

        In training, `dropout` skips merges at random (Provilkov et al. 2020).
        """
        parts, never = list(WORD_START + decompose(word)), len(self.pieces)

        def rank(left: str, right: str) -> int:
            is_skipped = rng is not None and rng.random() < dropout
            return never if is_skipped else self.piece_ids.get(left + right, never)

        ranks = [rank(*pair) for pair in pairwise(parts)]
        while (first := min(ranks, default=never)) < never:
            place = ranks.index(first)
            parts[place : place + 2] = [parts[place] + parts[place + 1]]
            left = max(0, place - 1)  # only the pairs beside the new part have changed
            ranks[left : place + 2] = [rank(*pair) for pair in pairwise(parts[left : place + 2])]
        runs = groupby(self.piece_ids.get(part, UNKNOWN) for part in parts)
        return [piece for same, run in runs for piece in ([same] if same == UNKNOWN else run)]


def pieces_of(sentencepiece_model: bytes) -> list[str]:
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(model_proto=sentencepiece_model)
    return list(model.id_to_piece(list(range(len(model)))))
