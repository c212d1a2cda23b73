"""The step protocol: all that a search needs of a model.

A recurrent network carries its hidden states from step to step. A Transformer can carry its keys
and values in the same way, and an n-gram model its last few tokens.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int32]
Tokens = tuple[int, ...]


class State(NamedTuple):
    """Every source has the same number of hypotheses, and they stand in neighbouring rows."""

    context: tuple[Any, ...]  # arrays with a row for each source, which no step changes
    carried: tuple[Any, ...]  # arrays with a row for each hypothesis

    def of_rows(self, rows: Sequence[int]) -> "State":
        return State(self.context, tuple(part.take(rows, axis=0) for part in self.carried))

    def of_sources(self, sources: Sequence[int]) -> "State":
        return State(tuple(part[sources] for part in self.context), self.carried)


class Step(NamedTuple):
    """What a model says after reading more tokens."""

    probabilities: Floats  # [B, V]
    state: State
    attention: Floats | None = None  # [B, S]
    # A Transformer's attention, for each row: [blocks, heads, S], or on the line so far.
    heads: Floats | list[Floats] | None = None


class Stepper(Protocol):
    device: str

    def start(self, sources: Ids) -> State:
        """Read the sources [B, S]. A language model takes only their number."""

    def advance(self, tokens: Ids, state: State) -> Step:
        """Read tokens [B, T], and predict the one that comes after them."""


def column(tokens: Sequence[int]) -> Ids:
    """One token for each row, as `advance` takes them."""
    return np.array(tokens, np.int32)[:, None]
