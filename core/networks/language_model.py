"""A recurrent language model: embedding, LSTM or GRU layers, and a softmax over the next word."""

import keras
from keras import ops

from core.networks.cells import Recurrent, by_layer
from core.networks.layers import Prediction, State, Tensor, WordScorer, word_embedding
from core.spec import LanguageModelSpec


class LanguageModel(keras.layers.Layer):
    def __init__(self, spec: LanguageModelSpec, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(spec, vocabulary_size)
        self.stack = [Recurrent(spec, units) for units in spec.layers]
        self.scorer = WordScorer(spec, vocabulary_size)
        self.built = True

    def start(self, source: Tensor, training: bool = False) -> State:
        """There is no source to read, so every line starts from zeros."""
        return [zeros for layer in self.stack for zeros in layer.blank_state(ops.shape(source)[0])]

    def advance(self, tokens: Tensor, state: State, training: bool = False) -> Prediction:
        """Read tokens [B, T]: whole lines in training, one word at a time in decoding."""
        features = self.embedding(tokens)  # [B, T, embedding]
        new_state: State = []
        for layer, before in by_layer(self.stack, state):
            features, after = layer.run(features, before, training)  # [B, T, units]
            new_state += after
        return Prediction(self.scorer.score(features, self.embedding, training), new_state)
