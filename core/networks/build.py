"""From a model's description to a network whose weights have lasting names."""

import keras
from keras import ops

from core.models.spec import LanguageModelSpec, ModelSpec
from core.networks.encoder_decoder import EncoderDecoder
from core.networks.language_model import LanguageModel

Network = LanguageModel | EncoderDecoder


def build_network(spec: ModelSpec, source_size: int, target_size: int) -> Network:
    network = (
        LanguageModel(spec.network, target_size)
        if isinstance(spec.network, LanguageModelSpec)
        else EncoderDecoder(spec.network, source_size, target_size)
    )
    one_word = ops.ones((1, 1), "int32")
    network.advance(one_word, network.start(one_word))  # layers make their weights on first use
    return network


def named_weights(layer: keras.layers.Layer, prefix: str = "") -> dict[str, keras.Variable]:
    """Name each weight by the attributes that lead to it, such as `decoder.0.to_gates.kernel`.

    Model folders store these names, so renaming a layer's attribute changes the format.
    """
    parts: dict[str, object] = {}
    for name, value in vars(layer).items():
        if not name.startswith("_"):
            many = isinstance(value, list)
            parts |= {f"{name}.{i}": x for i, x in enumerate(value)} if many else {name: value}
    below: dict[str, keras.Variable] = {}
    for name, part in parts.items():
        if isinstance(part, keras.layers.Layer):
            below |= named_weights(part, f"{prefix}{name}.")
    taken = set(map(id, below.values()))
    own = {prefix + w.name: w for w in layer.trainable_weights if id(w) not in taken}
    return own | below
