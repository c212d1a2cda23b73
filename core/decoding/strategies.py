"""Three ways to choose the next token. A forbidden token scores minus infinity."""

from dataclasses import dataclass

import numpy as np

from core.decoding.search import Floats


class Greedy:
    """Always the likeliest token."""

    def choose(self, scores: Floats, finished: int) -> list[tuple[int, int]]:
        return [(0, int(scores[0].argmax()))]


@dataclass(frozen=True)
class Sampling:
    """A draw by probability, cut to the top k (Fan et al. 2018) or top p (Holtzman et al. 2020)."""

    chance: np.random.Generator
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def choose(self, scores: Floats, finished: int) -> list[tuple[int, int]]:
        row = scores[0].astype(np.float64)
        is_cut = self.top_k or self.top_p < 1
        tokens = best(row, self.top_k or len(row)) if is_cut else np.arange(len(row))
        running_total = np.cumsum(np.exp((row[tokens] - row.max()) / self.temperature))
        last = np.searchsorted(running_total, self.top_p * running_total[-1])
        drawn = np.searchsorted(running_total, self.chance.random() * running_total[last], "right")
        return [(0, int(tokens[drawn]))]


@dataclass(frozen=True)
class Beam:
    """The likeliest few answers at once. Each one that finishes narrows the beam."""

    width: int

    def choose(self, scores: Floats, finished: int) -> list[tuple[int, int]]:
        winners = best(scores.ravel(), self.width - finished)
        return [divmod(winner, scores.shape[1]) for winner in winners.tolist()]


def best(scores: Floats, count: int) -> np.ndarray:
    """The places of the highest scores above minus infinity, best first; earlier wins a tie."""
    cut = max(len(scores) - count, 0)
    places = np.flatnonzero((scores >= np.partition(scores, cut)[cut]) & (scores > -np.inf))
    return places[np.argsort(-scores[places], kind="stable")][:count]
