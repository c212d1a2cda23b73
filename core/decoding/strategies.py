"""Three ways to choose the next token. A forbidden token has a chance of zero."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
COMMON_WORDS = 256  # a vocabulary lists its commonest words first


class Strategy(Protocol):
    def choose(self, chances: Floats, finished: int) -> list[tuple[int, int]]:
        """Pick (row, token) pairs by the chance [B, V] that each longer answer has."""


class Greedy:
    """Always the likeliest token."""

    def choose(self, chances: Floats, finished: int) -> list[tuple[int, int]]:
        return [(0, int(chances[0].argmax()))]


@dataclass(frozen=True)
class Sampling:
    """A draw by probability, cut to the top k (Fan et al. 2018) or top p (Holtzman et al. 2020)."""

    chance: np.random.Generator
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def choose(self, chances: Floats, finished: int) -> list[tuple[int, int]]:
        row = chances[0].astype(np.float64)
        is_cut = self.top_k or self.top_p < 1
        tokens = best(chances, self.top_k or len(row)) if is_cut else np.arange(len(row))
        running_total = np.cumsum((row[tokens] / row.max()) ** (1 / self.temperature))
        last = np.searchsorted(running_total, self.top_p * running_total[-1])
        drawn = np.searchsorted(running_total, self.chance.random() * running_total[last], "right")
        return [(0, int(tokens[drawn]))]


@dataclass(frozen=True)
class Beam:
    """The likeliest few answers at once. Each one that finishes narrows the beam."""

    width: int

    def choose(self, chances: Floats, finished: int) -> list[tuple[int, int]]:
        winners = best(chances, self.width - finished)
        return [divmod(winner, chances.shape[1]) for winner in winners.tolist()]


def best(chances: Floats, count: int) -> np.ndarray:
    """The flat places of the highest chances above zero, best first; the earlier wins a tie."""
    # The winners are at least as good as the best of the common words, so few need sorting.
    common = chances[..., :COMMON_WORDS]
    floor = np.partition(common, -count, axis=None)[-count] if count < common.size else 0
    places = np.flatnonzero(chances >= floor if floor else chances)
    return places[np.argsort(-chances.ravel()[places], kind="stable")][:count]
