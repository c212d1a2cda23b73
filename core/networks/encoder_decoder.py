"""An encoder-decoder with attention and, optionally, a pointer that copies source words.

After Sutskever et al. 2014, Bahdanau et al. 2015, Luong et al. 2015 and See et al. 2017.
"""

from collections.abc import Callable
from functools import partial

import keras
from keras import ops

from core.models.spec import EncoderDecoderSpec
from core.networks.cells import Recurrent, by_layer
from core.networks.layers import (
    Prediction,
    Start,
    State,
    StepDense,
    Tensor,
    WordScorer,
    word_embedding,
)
from core.text.vocabulary import PAD, UNKNOWN


class EncoderDecoder(keras.layers.Layer):
    def __init__(self, spec: EncoderDecoderSpec, source_size: int, target_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(spec, target_size)
        self.source_embedding = None if spec.pointer else word_embedding(spec, source_size)
        self.encoder = [Recurrent(spec, units) for units in spec.encoder]
        self.backward_encoder = [Recurrent(spec, n) for n in spec.encoder if spec.bidirectional]
        self.decoder = [Recurrent(spec, units) for units in spec.decoder]
        self.query = StepDense(spec.decoder[0]) if spec.attention == "dot" else None
        kinds = {"dot": keras.layers.Attention, "additive": keras.layers.AdditiveAttention}
        self.attention = kinds[spec.attention]() if spec.attention in kinds else None
        self.copy_gate = StepDense(1, "sigmoid") if spec.pointer else None
        self.scorer = WordScorer(spec, target_size)
        self.built = True

    def start(self, source: Tensor, training: bool = False) -> Start:
        """Encode source [B, S]. The decoder's first layer starts where the encoder ended."""
        batch_size, mask = ops.shape(source)[0], ops.not_equal(source, PAD)
        memory = _embed(self.source_embedding or self.embedding, source)  # [B, S, embedding]
        for depth, layer in enumerate(self.encoder):
            inputs, blank = memory, layer.blank_state(batch_size)
            memory, last = layer.run(inputs, blank, training, mask)  # [B, S, units]
            if self.backward_encoder:
                backward, first = self.backward_encoder[depth].run(
                    ops.flip(inputs, 1), blank, training, ops.flip(mask, 1)
                )
                memory = ops.concatenate([memory, ops.flip(backward, 1)], -1)
                last = [ops.concatenate(ends, -1) for ends in zip(last, first, strict=True)]
        upper = [zeros for layer in self.decoder[1:] for zeros in layer.blank_state(batch_size)]
        return [source, memory], [*last, *upper]

    def advance(self, tokens: Tensor, start: Start, training: bool = False) -> Prediction:
        """Read tokens [B, T]: whole targets in training, one word at a time in decoding."""
        (source, memory), state = start
        features = _embed(self.embedding, tokens)  # [B, T, embedding]
        context, attention = None, None
        new_state: State = []
        for layer, before in by_layer(self.decoder, state):
            features, after = layer.run(features, before, training)  # [B, T, units]
            new_state += after
            if self.attention and context is None:  # the first layer looks, for all the layers
                context, attention = self._look(features, source, memory)
            if context is not None:
                features = ops.concatenate([features, context], -1)
        logits = self.scorer.score(features, self.embedding, training)
        copy_chance = self.copy_gate(features) if self.copy_gate else None
        return Prediction(logits, new_state, attention, copy_chance)

    def _look(self, features: Tensor, source: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The context [B, T, units] and the attention [B, T, S] that makes it from the memory."""
        assert self.attention is not None
        queries = self.query(features) if self.query else features
        batch_size, steps, units = ops.shape(queries)
        # In a beam, neighbouring rows share one source, and look at it together.
        context, attention = self.attention(
            [ops.reshape(queries, (ops.shape(memory)[0], -1, units)), memory],
            mask=[None, ops.not_equal(source, PAD)],
            return_attention_scores=True,
        )
        context = ops.reshape(context, (batch_size, steps, units))
        return context, ops.reshape(attention, (batch_size, steps, -1))

    def first_layer(self) -> tuple[Callable[[Tensor], Tensor], Recurrent]:
        """What the typed words meet first."""
        return partial(_embed, self.source_embedding or self.embedding), self.encoder[0]


def _embed(embedding: keras.layers.Embedding, ids: Tensor) -> Tensor:
    """A word with a lent id, past the vocabulary's end, is read as unknown."""
    return embedding(ops.where(ids < embedding.input_dim, ids, UNKNOWN))
