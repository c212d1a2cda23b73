"""The parts that both networks share.

Shapes: B lines in a batch, T target steps, S source steps, V words in the vocabulary.
"""

from typing import Any, NamedTuple

import keras
from keras import ops

from core.models.spec import RecurrentSpec

Tensor = Any  # of whichever backend Keras runs on
State = list[Tensor]  # each [B, units]
# What a network starts from: the context, which no step changes, and the state of its layers.
Start = tuple[list[Tensor], State]


class Prediction(NamedTuple):
    logits: Tensor  # [B, T, V]
    state: State
    attention: Tensor | None = None  # [B, T, S]
    copy_chance: Tensor | None = None  # [B, T, 1]


def word_embedding(spec: RecurrentSpec, vocabulary_size: int) -> keras.layers.Embedding:
    # A tied matrix also scores the words, so it starts at the scale of a dense layer.
    start = keras.initializers.RandomNormal(stddev=spec.embedding**-0.5) if spec.tied else "uniform"
    return keras.layers.Embedding(vocabulary_size, spec.embedding, embeddings_initializer=start)


def at_every_step(features: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    """[B, T, width] times [width, units]. As one flat product, its gradient costs far less."""
    batch_size, steps, width = ops.shape(features)
    flat = ops.matmul(ops.reshape(features, (-1, width)), kernel) + bias
    return ops.reshape(flat, (batch_size, steps, kernel.shape[1]))


class StepDense(keras.layers.Dense):
    def call(self, features: Tensor) -> Tensor:
        return self.activation(at_every_step(features, self.kernel, self.bias))


class WordScorer(keras.layers.Layer):
    """Features [B, T, units] to a logit for every word [B, T, V]."""

    def __init__(self, spec: RecurrentSpec, vocabulary_size: int) -> None:
        super().__init__()
        self.dropout = keras.layers.Dropout(spec.output_dropout)
        hidden = spec.embedding if spec.tied else spec.hidden
        self.hidden = StepDense(hidden, spec.activation) if hidden else None
        self.untied = None if spec.tied else StepDense(vocabulary_size)
        if spec.tied:
            self.bias = self.add_weight((vocabulary_size,), "zeros", name="bias")
        self._word_kernel: Tensor | None = None
        self.built = True

    def fix(self, embedding: keras.layers.Embedding) -> None:
        """When training is over, a tied matrix is transposed once and not at every step."""
        if not self.untied:
            self._word_kernel = ops.transpose(embedding.embeddings)

    def score(self, features: Tensor, embedding: keras.layers.Embedding, training: bool) -> Tensor:
        features = self.dropout(features, training=training)
        if self.hidden:
            features = self.hidden(features)
        if self.untied:
            return self.untied(features)
        fixed = self._word_kernel
        kernel = ops.transpose(embedding.embeddings) if fixed is None else fixed
        return at_every_step(features, kernel, self.bias)
