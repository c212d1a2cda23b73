"""A network behind the step protocol of `core.decoding`: NumPy in, probabilities out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.decoding.steps import Floats, Ids, State, Step
from core.networks.arrays import Array
from core.networks.network import Network

LEAST = 1e-30  # a word whose probability rounded to zero could never be chosen
Compile = Callable[[Callable[..., Any]], Callable[..., Any]]


class NetworkStepper:
    """Holds nothing of any request, so every thread can share it."""

    def __init__(
        self, network: Network, device: str = "CPU", compiled: Compile = lambda function: function
    ) -> None:
        self.network, self.device = network, device
        self._start, self._predict = compiled(network.start), compiled(self._after_last_token)

    def start(self, sources: Ids) -> State:
        return State(*self._start(sources))

    def advance(self, tokens: Ids, state: State) -> Step:
        probabilities, after, attention, copy_gate, heads = self._predict(tokens, state)
        if copy_gate is not None:
            sources = np.repeat(state.context[0], len(tokens) // len(state.context[0]), axis=0)
            probabilities = with_copies(probabilities, copy_gate, attention, sources)
        probabilities = np.maximum(probabilities, LEAST, out=probabilities)
        return Step(probabilities, after, attention, np.stack(heads, axis=1) if heads else None)

    def _after_last_token(self, tokens: Array, state: State) -> tuple[Array, ...]:
        features, after, attention, copy_gate, heads = self.network.read(tokens, state)
        logits = self.network.scorer(features[:, -1:])[:, 0]  # [B, V]
        attention, copy_gate = (x if x is None else x[:, -1] for x in (attention, copy_gate))
        heads = tuple(block[:, :, -1] for block in heads)
        return self.network.xp.softmax(logits), after, attention, copy_gate, heads


def with_copies(written: Floats, copy_gate: Floats, attention: Floats, sources: Ids) -> Floats:
    """P(word) = (1 - gate) P(it is written) + gate × the attention on each place where it stands.

    A source word outside the vocabulary has a lent id past its end, and gets a column too.
    """
    rows, words = written.shape
    mixed = np.zeros((rows, max(words, sources.max() + 1)), np.float32)
    np.multiply(1 - copy_gate, written, out=mixed[:, :words])
    places = sources + mixed.shape[1] * np.arange(rows)[:, None]
    np.add.at(mixed.ravel(), places.ravel(), (copy_gate * attention).ravel())
    return mixed
