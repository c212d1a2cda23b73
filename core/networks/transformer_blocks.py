"""The boxes in the Transformer's figure (Vaswani et al. 2017).

Each layer norm stands before its sublayer, as in GPT-2, which makes training steadier.
"""

import numpy as np

from core.models.spec import TransformerSpec
from core.networks.arrays import Array, Arrays, Namespace
from core.networks.layers import Dense, activate
from core.networks.weights import Weights, ones, zeros


def positional_encoding(xp: Namespace, places: Array, width: int) -> Array:
    """Places [T] to [T, width]: sines, then cosines, of waves from short to very long."""
    frequencies = (10_000 ** -np.linspace(0, 1, width // 2, endpoint=False)).astype("float32")
    angles = places[:, None] * frequencies
    return xp.concatenate([xp.sin(angles), xp.cos(angles)], axis=-1)


class LayerNorm:
    """Gives each word's features a mean of 0 and a variance of 1 (Ba et al. 2016)."""

    def __init__(self, xp: Namespace, weights: Weights, width: int) -> None:
        self.xp = xp
        self.gain = weights.get("gain", (width,), ones)
        self.bias = weights.get("bias", (width,), zeros)

    def __call__(self, x: Array) -> Array:
        centred = x - self.xp.mean(x, axis=-1, keepdims=True)
        variance = self.xp.mean(centred * centred, axis=-1, keepdims=True)
        return centred * (variance + 1e-5) ** -0.5 * self.gain + self.bias


class MultiHeadAttention:
    """softmax(Q Kᵀ / √d) V in each head. The heads are then joined, and mixed by a dense layer."""

    def __init__(self, xp: Namespace, weights: Weights, spec: TransformerSpec) -> None:
        self.xp, self.heads, self.width = xp, spec.heads, spec.embedding
        self.head_width, self.watch = self.width // self.heads, weights.watch
        self.query, self.key, self.value, self.output = (
            Dense(xp, weights.of(name), self.width, self.width)
            for name in ("query", "key", "value", "output")
        )

    def keys_and_values(self, x: Array) -> Arrays:
        """Of the words that are looked at [B, S, width]. Each is [B, heads, S, head width]."""
        keys, values = self._split(self.key(x)), self._split(self.value(x))
        return self.watch("keys", keys), self.watch("values", values)

    def __call__(self, x: Array, keys: Array, values: Array, visible: Array) -> tuple[Array, Array]:
        """What the words x [B, T, width] gather, and each head's attention [B, heads, T, S]."""
        xp, watch = self.xp, self.watch
        queries = watch("queries", self._split(self.query(x)))
        scores = watch(
            "scores", xp.matmul(queries, xp.swapaxes(keys, 2, 3)) * self.head_width**-0.5
        )
        attention = watch("attention", xp.softmax(xp.where(visible, scores, -1e9)))
        context = watch("context", xp.matmul(attention, values))
        gathered = xp.swapaxes(context, 1, 2)  # [B, T, heads, head width]
        return self.output(xp.reshape(gathered, (xp.shape(x)[0], -1, self.width))), attention

    def _split(self, x: Array) -> Array:
        by_head = self.xp.reshape(x, (self.xp.shape(x)[0], -1, self.heads, self.head_width))
        return self.xp.swapaxes(by_head, 1, 2)


class Block:
    """Three sublayers, each of which adds its result to the words x [B, T, width]."""

    def __init__(
        self, xp: Namespace, weights: Weights, spec: TransformerSpec, reads_source: bool = False
    ) -> None:
        self.xp, self.spec, self.watch, width = xp, spec, weights.watch, spec.embedding
        self.self_norm = LayerNorm(xp, weights.of("self_norm"), width)
        self.self_attention = MultiHeadAttention(xp, weights.of("self_attention"), spec)
        if reads_source:
            self.cross_norm = LayerNorm(xp, weights.of("cross_norm"), width)
            self.cross_attention = MultiHeadAttention(xp, weights.of("cross_attention"), spec)
        self.feed_norm = LayerNorm(xp, weights.of("feed_norm"), width)
        self.widen = Dense(xp, weights.of("widen"), width, spec.feed_forward)
        self.narrow = Dense(xp, weights.of("narrow"), spec.feed_forward, width)

    def look_at_line(
        self, x: Array, visible: Array, earlier: Arrays = ()
    ) -> tuple[Array, Array, Arrays]:
        """Self-attention. Also returns its weights, and the keys and values of the line so far."""
        normed = self.self_norm(x)
        keys, values = self.self_attention.keys_and_values(normed)
        if earlier:  # those of the words already read never change, so decoding keeps them
            keys = self.xp.concatenate([earlier[0], keys], axis=2)
            values = self.xp.concatenate([earlier[1], values], axis=2)
        gathered, attention = self.self_attention(normed, keys, values, visible)
        return self._add(x, gathered), attention, (keys, values)

    def look_at_source(self, x: Array, keys: Array, values: Array, visible: Array) -> Arrays:
        """Cross-attention. A beam's hypotheses share one source, and look at it as one line."""
        xp, width, heads = self.xp, self.spec.embedding, self.spec.heads
        (lines, steps, _), sources = xp.shape(x), xp.shape(keys)[0]
        together = xp.reshape(self.cross_norm(x), (sources, -1, width))
        gathered, attention = self.cross_attention(together, keys, values, visible)
        by_line = xp.reshape(xp.swapaxes(attention, 1, 2), (lines, steps, heads, -1))
        gathered = xp.reshape(gathered, (lines, steps, width))
        return self._add(x, gathered), xp.swapaxes(by_line, 1, 2)

    def feed_forward(self, x: Array) -> Array:
        """Two dense layers, for each word on its own."""
        widened = self.watch("widened", activate(self.xp, "relu", self.widen(self.feed_norm(x))))
        return self.watch(
            "hidden_state", self._add(x, self.watch("narrowed", self.narrow(widened)))
        )

    def _add(self, x: Array, result: Array) -> Array:
        return x + self.xp.dropout(result, self.spec.dropout, (None, 1, None))
