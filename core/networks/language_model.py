"""A recurrent language model: an embedding, recurrent layers, and a softmax over the next word."""

from core.decoding.steps import State
from core.models.spec import LanguageModelSpec
from core.networks.arrays import Array, Namespace
from core.networks.layers import Embedding, WordScorer
from core.networks.network import Reading
from core.networks.recurrent import Recurrent, by_layer
from core.networks.weights import Weights


class LanguageModel:
    def __init__(
        self, xp: Namespace, weights: Weights, spec: LanguageModelSpec, words: int
    ) -> None:
        self.xp, self.watch, widths = xp, weights.watch, (spec.embedding, *spec.layers)
        self.embedding = Embedding(xp, weights.of("embedding"), spec, words)
        self.stack = [
            Recurrent(xp, weights.of(f"stack.{depth}"), spec, widths[depth], units)
            for depth, units in enumerate(spec.layers)
        ]
        self.scorer = WordScorer(xp, weights.of("scorer"), spec, widths[-1], self.embedding)

    def start(self, source: Array) -> State:
        """There is no source to read, so every line starts from zeros."""
        lines = self.xp.shape(source)[0]
        return State((), tuple(part for layer in self.stack for part in layer.blank_state(lines)))

    def read(self, tokens: Array, state: State) -> Reading:
        features = self.watch("embedding", self.embedding(tokens))  # [B, T, embedding]
        carried = list[Array]()
        for layer, before in by_layer(self.stack, state.carried):
            states = layer(features, before)
            features = states[0]  # [B, T, units]
            carried += [part[:, -1] for part in states]
        return Reading(features, State((), tuple(carried)))
