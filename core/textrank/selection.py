"""How many of the ranked sentences make the summary."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Length:
    """A sentence count wins over a word count, and a word count over a ratio."""

    ratio: float
    words: int | None = None
    sentences: int | None = None

    def count(self, ranked: Sequence[str], total: int) -> int:
        """`ranked` leaves out repeats; `total` counts them. A summary is never blank."""
        if self.sentences is not None:
            count = self.sentences
        elif self.words is not None:
            count = _nearest_to(self.words, ranked)
        else:
            count = int(total * self.ratio + 1e-9)  # 100 * 0.29 is a hair under 29
        return max(1, min(count, len(ranked)))


def _nearest_to(words: int, ranked: Sequence[str]) -> int:
    """Take sentences for as long as each brings the total no further from `words`."""
    left = words
    for count, sentence in enumerate(ranked):
        length = len(sentence.split())
        if abs(left - length) > abs(left):
            return count
        left -= length
    return len(ranked)
