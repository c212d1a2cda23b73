"""Put the spaces back between Korean morphemes: `나 는 너 를` becomes `나는 너를`."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self


@dataclass(frozen=True)
class Spacing:
    """Naive Bayes: the morphemes on both sides of a gap each give log-odds that it has a space."""

    before: dict[str, float]
    after: dict[str, float]

    @classmethod
    def learn(cls, lines: Iterable[tuple[str, Sequence[str]]], known: set[str]) -> Self:
        """Count the gaps of (text, morphemes) pairs."""
        before: Counter[tuple[str, bool]] = Counter()
        after: Counter[tuple[str, bool]] = Counter()
        for text, morphemes in lines:
            for (left, right), spaced in zip(
                pairwise(morphemes), _spaces(text, morphemes)[1:], strict=True
            ):
                after[left, spaced] += 1
                before[right, spaced] += 1

        def log_odds(counts: Counter[tuple[str, bool]]) -> dict[str, float]:
            return {
                word: round(math.log((counts[word, True] + 0.3) / (counts[word, False] + 0.3)), 1)
                for word in sorted(known)
            }

        return cls(log_odds(before), log_odds(after))

    def join(self, morphemes: Sequence[str]) -> str:
        text = "".join(morphemes[:1])
        for left, right in pairwise(morphemes):
            spaced = self.after.get(left, 0) + self.before.get(right, 1) >= 0
            text += " " * spaced + right
        return text


def _spaces(text: str, morphemes: Sequence[str]) -> list[bool]:
    """Whether each morpheme had a space before it in the text."""
    spaces, position = [], 0
    for morpheme in morphemes:
        start = max(text.find(morpheme, position), position)
        spaces.append(start > position)
        position = start + len(morpheme)
    return spaces
