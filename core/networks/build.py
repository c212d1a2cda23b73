"""From a model's description and its weights to a network."""

from dataclasses import dataclass

import numpy as np

from core.engines.numpy_engine import NUMPY
from core.models.spec import EncoderDecoderSpec, LanguageModelSpec, TransformerSpec
from core.networks.arrays import Array, Namespace
from core.networks.encoder_decoder import EncoderDecoder
from core.networks.language_model import LanguageModel
from core.networks.transformer import Transformer
from core.networks.weights import Watcher, Weights

AnyNetwork = LanguageModel | EncoderDecoder | Transformer


@dataclass(frozen=True)
class Blueprint:
    spec: LanguageModelSpec | EncoderDecoderSpec | TransformerSpec
    source_words: int
    target_words: int

    def build(
        self, xp: Namespace, arrays: dict[str, Array], watcher: Watcher | None = None
    ) -> AnyNetwork:
        return self._build(xp, Weights(arrays, watcher=watcher))

    def new_weights(self, seed: int) -> dict[str, Array]:
        self._build(NUMPY, weights := Weights({}, np.random.default_rng(seed)))
        return weights.arrays

    def _build(self, xp: Namespace, weights: Weights) -> AnyNetwork:
        if isinstance(self.spec, LanguageModelSpec):
            return LanguageModel(xp, weights, self.spec, self.target_words)
        if isinstance(self.spec, TransformerSpec):
            return Transformer(xp, weights, self.spec, self.source_words, self.target_words)
        return EncoderDecoder(xp, weights, self.spec, self.source_words, self.target_words)
