"""The Transformer (Vaswani et al. 2017). Without an encoder it is a language model, like GPT."""

from core.decoding.steps import State
from core.models.spec import TransformerSpec
from core.networks.arrays import Array, Namespace
from core.networks.layers import Dense, Embedding, SourceEmbedding, WordScorer
from core.networks.network import Reading
from core.networks.transformer_blocks import Block, LayerNorm, positional_encoding
from core.networks.weights import Weights
from core.text.vocabulary import PAD


class Transformer:
    def __init__(
        self,
        xp: Namespace,
        weights: Weights,
        spec: TransformerSpec,
        source_words: int,
        target_words: int,
    ) -> None:
        self.xp, self.spec, self.watch, width = xp, spec, weights.watch, spec.embedding
        self.embedding = Embedding(xp, weights.of("embedding"), spec, target_words)
        self.encoder = [
            Block(xp, weights.of(f"encoder.{depth}"), spec) for depth in range(spec.encoder_blocks)
        ]
        if self.encoder:
            self.source_embedding = SourceEmbedding(xp, weights, spec, source_words, self.embedding)
            self.encoder_norm = LayerNorm(xp, weights.of("encoder_norm"), width)
        self.decoder = [
            Block(xp, weights.of(f"decoder.{depth}"), spec, reads_source=bool(self.encoder))
            for depth in range(spec.blocks)
        ]
        self.decoder_norm = LayerNorm(xp, weights.of("decoder_norm"), width)
        self.copy_gate = Dense(xp, weights.of("copy_gate"), width, 1) if spec.pointer else None
        self.scorer = WordScorer(xp, weights.of("scorer"), spec, width, self.embedding)

    def start(self, source: Array) -> State:
        """The state is each block's keys and values: the source's, and none yet of the answer."""
        xp, spec = self.xp, self.spec
        no_words = (xp.shape(source)[0], spec.heads, 0, spec.embedding // spec.heads)
        carried = (xp.zeros(no_words, "float32"),) * 2 * spec.blocks
        if not self.encoder:
            return State((), carried)
        memory = self.encode(source)
        offered = (block.cross_attention.keys_and_values(memory) for block in self.decoder)
        context = (self.source_embedding.copyable(source), *(x for pair in offered for x in pair))
        return State(context, carried)

    def encode(self, source: Array) -> Array:
        """Every word of the source [B, S] sees every other."""
        x = self.watch("source_embedding", self.source_embedding(source))
        x = self._with_positions(x, self._places(0, source), "source_position")
        for block in self.encoder:
            x, _, _ = block.look_at_line(x, self._is_word(source))
            x = block.feed_forward(x)
        return self.watch("memory", self.encoder_norm(x))

    def read(self, tokens: Array, state: State) -> Reading:
        xp, already_read = self.xp, self.xp.shape(state.carried[0])[2]
        places = self._places(already_read, tokens)
        all_places = xp.arange(already_read + xp.shape(tokens)[1], dtype="float32")
        causal_mask = all_places[None, :] <= places[:, None]  # no word sees a later one

        x = self.watch("embedding", self.embedding(tokens))  # [B, T, width]
        x = self._with_positions(x, places, "position")
        carried, heads = list[Array](), []
        for depth, block in enumerate(self.decoder):
            own = slice(2 * depth, 2 * depth + 2)
            x, attention, keys_and_values = block.look_at_line(x, causal_mask, state.carried[own])
            carried += keys_and_values
            if self.encoder:
                source, *offered = state.context
                keys, values = offered[own]
                x, attention = block.look_at_source(x, keys, values, self._is_word(source))
            heads.append(attention)  # on the source, if there is one
            x = block.feed_forward(x)
        features = self.watch("features", self.decoder_norm(x))

        # The pointer copies by the mean of the last block's heads.
        attention = self.watch("attention", xp.mean(heads[-1], axis=1)) if self.encoder else None
        copy_gate = self.copy_gate and self.watch("copy_gate", xp.sigmoid(self.copy_gate(features)))
        after = State(state.context, tuple(carried))
        return Reading(features, after, attention, copy_gate, tuple(heads))

    def _places(self, first: Array, tokens: Array) -> Array:
        return self.xp.arange(first, first + self.xp.shape(tokens)[1], dtype="float32")

    def _with_positions(self, embedded: Array, places: Array, name: str) -> Array:
        """Attention knows no order, so each word is told its place."""
        scaled = embedded * self.spec.embedding_scale
        return scaled + self.watch(name, positional_encoding(self.xp, places, self.spec.embedding))

    def _is_word(self, source: Array) -> Array:
        return self.xp.not_equal(source, PAD)[:, None, None, :]  # the same for each head and query
