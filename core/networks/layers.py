"""The small layers that every network is made of."""

from core.models.spec import EncoderDecoderSpec, NetworkSpec, TransformerSpec
from core.networks.arrays import Array, Namespace
from core.networks.weights import Weights, glorot, small, unit_rows, zeros
from core.text.vocabulary import UNKNOWN


class Dense:
    """y = x W + b"""

    def __init__(self, xp: Namespace, weights: Weights, inputs: int, units: int) -> None:
        self.xp = xp
        self.kernel = weights.get("kernel", (inputs, units), glorot)
        self.bias = weights.get("bias", (units,), zeros)

    def __call__(self, x: Array) -> Array:
        return affine(self.xp, x, self.kernel, self.bias)


def affine(xp: Namespace, x: Array, kernel: Array, bias: Array) -> Array:
    """[B, T, inputs] to [B, T, units]. One flat product is far quicker than one for each line."""
    lines, steps, inputs = xp.shape(x)
    flat = xp.matmul(xp.reshape(x, (-1, inputs)), kernel)
    flat += bias
    return xp.reshape(flat, (lines, steps, kernel.shape[1]))


def activate(xp: Namespace, name: str | None, x: Array) -> Array:
    match name:
        case "tanh":
            return xp.tanh(x)
        case "sigmoid":
            return xp.sigmoid(x)
        case "relu":
            return xp.maximum(x, 0.0)
        case "swish":
            return x * xp.sigmoid(x)
        case "gelu":  # x times the normal distribution's Φ(x), to within 0.0005
            return x * xp.sigmoid(1.5957691 * (x + 0.044715 * x**3))
    return x


class Embedding:
    """A row of numbers for each word."""

    def __init__(self, xp: Namespace, weights: Weights, spec: NetworkSpec, words: int) -> None:
        self.xp, self.words = xp, words
        # A tied table also scores the words, so it starts at the scale of a dense layer.
        initializer = unit_rows if spec.tied else small
        self.table = weights.get("embeddings", (words, spec.embedding), initializer)

    def __call__(self, ids: Array) -> Array:
        """[B, T] to [B, T, embedding]. An id that was lent for copying is read as unknown."""
        return self.xp.take(self.table, self.xp.where(ids < self.words, ids, UNKNOWN), axis=0)


class SourceEmbedding:
    """An encoder's. What the decoder may copy is embedded by the decoder's own table."""

    def __init__(
        self,
        xp: Namespace,
        weights: Weights,
        spec: EncoderDecoderSpec | TransformerSpec,
        words: int,
        target: Embedding,
    ) -> None:
        self.xp, self.target, self.glosses = xp, target, spec.glosses
        is_shared = spec.pointer and not spec.glosses
        self.own = (
            target if is_shared else Embedding(xp, weights.of("source_embedding"), spec, words)
        )

    def __call__(self, source: Array) -> Array:
        """A gloss is embedded as the English word that it is. The Korean's ids come after those."""
        if not self.glosses:
            return self.own(source)
        xp, piece = self.xp, source - self.target.words
        korean = self.own(xp.maximum(piece, 0))
        return xp.where(piece[:, :, None] < 0, self.target(source), korean)

    def copyable(self, source: Array) -> Array:
        """Glosses can be copied, and the Korean among them cannot."""
        if not self.glosses:
            return source
        return self.xp.where(source < self.target.words, source, UNKNOWN)


class WordScorer:
    """Features [B, T, inputs] to a logit for every word [B, T, V]."""

    def __init__(
        self, xp: Namespace, weights: Weights, spec: NetworkSpec, inputs: int, embedding: Embedding
    ) -> None:
        self.xp, self.spec = xp, spec
        units = spec.embedding if spec.tied else spec.hidden
        self.hidden = Dense(xp, weights.of("hidden"), inputs, units) if units else None
        if spec.tied:  # a word scores by how well the features match its own embedding
            self.kernel = xp.transpose(embedding.table)
            self.bias = weights.get("bias", (embedding.words,), zeros)
        else:
            untied = Dense(xp, weights.of("untied"), units or inputs, embedding.words)
            self.kernel, self.bias = untied.kernel, untied.bias

    def __call__(self, features: Array) -> Array:
        xp = self.xp
        features = xp.dropout(features, self.spec.output_dropout)
        if self.hidden:
            features = activate(xp, self.spec.activation, self.hidden(features))
        return affine(xp, features, self.kernel, self.bias)
