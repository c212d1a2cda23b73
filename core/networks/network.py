"""What training and decoding need of any network."""

from typing import NamedTuple, Protocol

from core.decoding.steps import State
from core.networks.arrays import Array, Arrays, Namespace
from core.networks.layers import WordScorer


class Reading(NamedTuple):
    """What a network makes of some tokens. Its scorer turns the features into logits."""

    features: Array  # [B, T, width]
    state: State
    attention: Array | None = None  # [B, T, S]
    copy_gate: Array | None = None  # [B, T, 1]: the probability that a source word is copied
    heads: Arrays = ()  # a Transformer's attention in each block [B, heads, T, looked at]


class Network(Protocol):
    xp: Namespace
    scorer: WordScorer

    def start(self, source: Array) -> State:
        """Read the sources [B, S], which are padded on the right."""

    def read(self, tokens: Array, state: State) -> Reading:
        """Read tokens [B, T]: whole lines in training, one word at a time in decoding."""
