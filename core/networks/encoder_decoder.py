"""An encoder-decoder with attention and, optionally, a pointer that copies source words.

After Sutskever et al. 2014, Bahdanau et al. 2015, Luong et al. 2015 and See et al. 2017.
"""

from core.decoding.steps import State
from core.models.spec import EncoderDecoderSpec
from core.networks.arrays import Array, Namespace
from core.networks.attention import SCORES, attend
from core.networks.layers import Dense, Embedding, SourceEmbedding, WordScorer
from core.networks.network import Reading
from core.networks.recurrent import Recurrent, by_layer
from core.networks.weights import Weights
from core.text.vocabulary import PAD


class EncoderDecoder:
    def __init__(
        self,
        xp: Namespace,
        weights: Weights,
        spec: EncoderDecoderSpec,
        source_words: int,
        target_words: int,
    ) -> None:
        def stack(name: str, sizes: tuple[int, ...], outputs: list[int]) -> list[Recurrent]:
            inputs = [spec.embedding, *outputs]
            return [
                Recurrent(xp, weights.of(f"{name}.{depth}"), spec, inputs[depth], units)
                for depth, units in enumerate(sizes)
            ]

        self.xp, self.watch = xp, weights.watch
        self.embedding = Embedding(xp, weights.of("embedding"), spec, target_words)
        self.source_embedding = SourceEmbedding(xp, weights, spec, source_words, self.embedding)
        encoded = [units * (2 if spec.bidirectional else 1) for units in spec.encoder]
        self.encoder = stack("encoder", spec.encoder, encoded)
        self.backward = stack(
            "backward_encoder", spec.encoder if spec.bidirectional else (), encoded
        )

        context = 0 if spec.attention == "none" else encoded[-1]
        decoded = [units + context for units in spec.decoder]
        self.decoder = stack("decoder", spec.decoder, decoded)
        self.score = SCORES[spec.attention](xp, weights, context) if context else None
        self.copy_gate = (
            Dense(xp, weights.of("copy_gate"), decoded[-1], 1) if spec.pointer else None
        )
        self.scorer = WordScorer(xp, weights.of("scorer"), spec, decoded[-1], self.embedding)

    def start(self, source: Array) -> State:
        """Encode the source [B, S]. The decoder's first layer starts where the encoder ended."""
        xp = self.xp
        lines, steps = xp.shape(source)
        # Padding must come after the words, where it cannot change their states. So the backward
        # layer reads each line's words in reverse, with the padding left where it is.
        is_word, places = xp.not_equal(source, PAD), xp.arange(steps)[None, :]
        last_word = xp.maximum(xp.sum(xp.where(is_word, 1, 0), axis=1, keepdims=True) - 1, 0)
        reverse = xp.where(is_word, last_word - places, places)  # [B, S]

        memory = self.watch("source_embedding", self.source_embedding(source))  # [B, S, embedding]
        for depth, layer in enumerate(self.encoder):
            inputs, blank = memory, layer.blank_state(lines)
            states = layer(inputs, blank)
            memory, last = states[0], [self._at(part, last_word)[:, 0] for part in states]
            if self.backward:
                states = self.backward[depth](self._at(inputs, reverse), blank)
                memory = xp.concatenate([memory, self._at(states[0], reverse)], axis=-1)
                last = [
                    xp.concatenate([forward, self._at(part, last_word)[:, 0]], axis=-1)
                    for forward, part in zip(last, states, strict=True)
                ]
        memory = self.watch("memory", memory)  # [B, S, units]
        upper = [part for layer in self.decoder[1:] for part in layer.blank_state(lines)]
        return State((self.source_embedding.copyable(source), memory), (*last, *upper))

    def read(self, tokens: Array, state: State) -> Reading:
        xp, (source, memory) = self.xp, state.context
        features = self.watch("embedding", self.embedding(tokens))  # [B, T, embedding]
        carried, context, attention = list[Array](), None, None
        for layer, before in by_layer(self.decoder, state.carried):
            states = layer(features, before)
            features = states[0]  # [B, T, units]
            carried += [part[:, -1] for part in states]
            if self.score and context is None:  # the first layer looks, for all the layers
                is_word = xp.not_equal(source, PAD)
                context, attention = attend(xp, self.score, features, memory, is_word, self.watch)
            if context is not None:
                features = xp.concatenate([features, context], axis=-1)
        copy_gate = self.copy_gate and self.watch("copy_gate", xp.sigmoid(self.copy_gate(features)))
        return Reading(features, State(state.context, tuple(carried)), attention, copy_gate)

    def _at(self, values: Array, places: Array) -> Array:
        """From values [B, S, width], each line's own places [B, K], as [B, K, width]."""
        xp = self.xp
        lines, steps, width = xp.shape(values)
        rows = places + steps * xp.arange(lines)[:, None]
        return xp.take(xp.reshape(values, (-1, width)), rows, axis=0)
