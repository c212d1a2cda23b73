"""A recurrent language model: embedding, LSTM or GRU layers, and a softmax over the next word."""

from collections.abc import Callable

import keras
from keras import ops

from core.models.spec import LanguageModelSpec
from core.networks.cells import Recurrent, by_layer
from core.networks.layers import Prediction, Start, State, Tensor, WordScorer, word_embedding


class LanguageModel(keras.layers.Layer):
    def __init__(self, spec: LanguageModelSpec, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(spec, vocabulary_size)
        self.stack = [Recurrent(spec, units) for units in spec.layers]
        self.scorer = WordScorer(spec, vocabulary_size)
        self.built = True

    def start(self, source: Tensor, training: bool = False) -> Start:
        """There is no source to read, so every line starts from zeros."""
        batch_size = ops.shape(source)[0]
        return [], [zeros for layer in self.stack for zeros in layer.blank_state(batch_size)]

    def advance(self, tokens: Tensor, start: Start, training: bool = False) -> Prediction:
        """Read tokens [B, T]: whole lines in training, one word at a time in decoding."""
        _, state = start
        features = self.embedding(tokens)  # [B, T, embedding]
        new_state: State = []
        for layer, before in by_layer(self.stack, state):
            features, after = layer.run(features, before, training)  # [B, T, units]
            new_state += after
        return Prediction(self.scorer.score(features, self.embedding, training), new_state)

    def first_layer(self) -> tuple[Callable[[Tensor], Tensor], Recurrent]:
        """What the typed words meet first."""
        return self.embedding, self.stack[0]
