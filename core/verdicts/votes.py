"""A second opinion on a review's verdict: each word and pair of words votes, wherever it stands.

This is logistic regression on hashed features (Weinberger et al. 2009).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BUCKETS = 2**17
TELLING = 0.7  # a phrase that doubles or halves the odds of praise


def phrases_of(words: Sequence[str]) -> list[str]:
    """The distinct words and pairs."""
    lower = [word.lower() for word in words]
    return list(dict.fromkeys([*lower, *map(" ".join, pairwise(lower))]))


def ballots(phrases: Sequence[str], buckets: int) -> tuple[list[int], list[float]]:
    """Rows of the table, and how much each counts: less in a long review. Row 0 is the bias."""
    rows = [1 + crc32(phrase.encode()) % (buckets - 1) for phrase in phrases]
    return [0, *rows], [1.0] + [max(1, len(rows)) ** -0.5] * len(rows)


@dataclass(frozen=True)
class WordVotes:
    table: NDArray[np.float16]  # [buckets, verdicts]

    def count(self, words: Sequence[str]) -> tuple[NDArray[np.float64], list[str], list[str]]:
        """A logit for each verdict; the phrases that damn and that praise, the strongest first."""
        phrases = phrases_of(words)
        rows, shares = ballots(phrases, len(self.table))
        votes = self.table[rows] * np.array(shares)[:, None]
        praise = votes[1:, -1] - votes[1:, 0]
        strongest = np.argsort(-abs(praise))[: np.count_nonzero(abs(praise) > TELLING)].tolist()
        against = [phrases[place] for place in strongest if praise[place] < 0]
        return votes.sum(axis=0), against, [phrases[p] for p in strongest if praise[p] > 0]
