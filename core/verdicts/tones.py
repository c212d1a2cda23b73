"""Whether a title, read alone, complains or praises.

Many one-star titles only name the product. A summarizer that is told each title's tone in training
can later be asked for a title that shows its verdict.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

PRIOR_COUNT = 3  # keeps a rare word from looking telling
COMPLAINT, PRAISE = -2.5, 1.0  # log-odds


def learn_tone(
    titles: Iterable[Sequence[str]], verdicts: Iterable[str]
) -> Callable[[Sequence[str]], str]:
    """Naive Bayes over a title's words and word pairs, learnt from the stars."""
    counts: dict[str, Counter[str]] = {"negative": Counter(), "positive": Counter()}
    for title, verdict in zip(titles, verdicts, strict=True):
        if verdict in counts:
            counts[verdict].update(_features(title))
    good, bad = counts["positive"], counts["negative"]
    imbalance = (good.total() + 1) / (bad.total() + 1)

    def tone(title: Sequence[str]) -> str:
        log_odds = sum(
            math.log((good[feature] / imbalance + PRIOR_COUNT) / (bad[feature] + PRIOR_COUNT))
            for feature in _features(title)
        )
        return "negative" if log_odds < COMPLAINT else "positive" if log_odds > PRAISE else "mixed"

    return tone


def _features(title: Sequence[str]) -> list[str]:
    words = [word.lower() for word in title]
    return [*words, *map(" ".join, pairwise(words))]
