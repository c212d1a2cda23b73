"""Three ways to choose the next token. A forbidden token has a probability of zero."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.decoding.steps import Floats

COMMON_WORDS = 256  # a vocabulary lists its commonest words first


class Strategy(Protocol):
    def choose(self, probabilities: Floats, finished: int) -> list[tuple[int, int]]:
        """Pick (row, token) pairs by the probability [B, V] of each longer answer."""


class Greedy:
    """Always the likeliest token."""

    def choose(self, probabilities: Floats, finished: int) -> list[tuple[int, int]]:
        return [(0, int(probabilities[0].argmax()))]


@dataclass(frozen=True)
class Sampling:
    """A draw by probability, cut to the top k (Fan et al. 2018) or top p (Holtzman et al. 2020)."""

    rng: np.random.Generator
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def choose(self, probabilities: Floats, finished: int) -> list[tuple[int, int]]:
        row = probabilities[0]
        is_cut = self.top_k or self.top_p < 1
        tokens = best(row, self.top_k or len(row)) if is_cut else np.arange(len(row))
        reshaped = with_temperature(row[tokens], self.temperature)
        return [(0, int(tokens[draw(nucleus(reshaped, self.top_p), self.rng)]))]


def with_temperature(probabilities: Floats, temperature: float) -> Floats:
    """The same as softmax(logits / temperature)."""
    weights: Floats = (probabilities.astype(np.float64) / probabilities.max()) ** (1 / temperature)
    return weights / float(weights.sum())


def nucleus(probabilities: Floats, top_p: float) -> Floats:
    """The first few, likeliest first, that add up to `top_p`."""
    return probabilities[: np.searchsorted(np.cumsum(probabilities), top_p) + 1]


def draw(probabilities: Floats, rng: np.random.Generator) -> int:
    """Lay them end to end, and see where a random point falls."""
    edges = np.cumsum(probabilities)
    return int(np.searchsorted(edges, rng.random() * edges[-1], "right"))


@dataclass(frozen=True)
class Beam:
    """The likeliest few answers at once. Each one that finishes narrows the beam."""

    width: int

    def choose(self, probabilities: Floats, finished: int) -> list[tuple[int, int]]:
        winners = best(probabilities, self.width - finished)
        return [divmod(winner, probabilities.shape[1]) for winner in winners.tolist()]


def best(probabilities: Floats, count: int) -> np.ndarray:
    """The flat places of the highest above zero, best first; the earlier wins a tie."""
    # This is argsort(-probabilities)[:count], which would take longer than the network.
    # The winners are at least as good as the best of the common words, so few need sorting.
    common = probabilities[..., :COMMON_WORDS]
    floor = np.partition(common, -count, axis=None)[-count] if count < common.size else 0
    places = np.flatnonzero(probabilities >= floor if floor else probabilities)
    return places[np.argsort(-probabilities.ravel()[places], kind="stable")][:count]
