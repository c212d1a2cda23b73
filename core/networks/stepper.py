"""A network compiled for decoding: NumPy in, NumPy out, one token at a time."""

from collections.abc import Sequence

import numpy as np
from keras import ops

from core import runtime
from core.decoding.search import State, Step
from core.networks.build import Network
from core.networks.encoder_decoder import EncoderDecoder
from core.networks.layers import Tensor
from core.text.vocabulary import PAD, START


class Stepper:
    """Holds nothing of any request, so every thread can share it."""

    def __init__(self, network: Network) -> None:
        def advance(tokens: Tensor, *state: Tensor) -> list[Tensor]:
            logits, new_state, attention, copy_chance = network.advance(tokens, list(state))
            extras = [extra[:, 0] for extra in (attention, copy_chance) if extra is not None]
            return [ops.softmax(logits[:, 0]), *new_state, *extras]

        self._start = runtime.compile_function(network.start, [((None, None), "int32")])
        state = self._start([np.ones((1, 1), np.int32)])
        shapes: list[tuple[int | None, ...]] = [(None, *part.shape[1:]) for part in state]
        if isinstance(network, EncoderDecoder):  # the source and its memory have any length
            shapes[:2] = (None, None), (None, None, shapes[1][-1])
        self._advance = runtime.compile_function(
            advance,
            [((None, 1), "int32"), *zip(shapes, (part.dtype.name for part in state), strict=True)],
        )
        self.advance([START], state)  # the first run optimizes the graph

    def start(self, source: Sequence[int] = (PAD,)) -> Step:
        """Read the source, if the network has an encoder, and predict the first word."""
        return self.advance([START], self._start([np.array([source], np.int32)]))

    def advance(self, tokens: Sequence[int], state: State) -> Step:
        probabilities, *rest = self._advance([np.array(tokens, np.int32)[:, None], *state])
        state, extras = rest[: len(state)], rest[len(state) :]
        if len(extras) == 2:
            probabilities = _with_copies(probabilities, state[0], *extras)
        return Step(probabilities, state, extras[0] if extras else None)


def _with_copies(written: Tensor, source: Tensor, attention: Tensor, copy_chance: Tensor) -> Tensor:
    """A word's chance is that of writing it, plus that of copying it from wherever it stands."""
    batch_size, vocabulary_size = written.shape
    mixed = np.zeros((batch_size, max(vocabulary_size, source.max() + 1)), np.float32)
    mixed[:, :vocabulary_size] = (1 - copy_chance) * written
    np.add.at(mixed, (np.arange(batch_size)[:, None], source), copy_chance * attention)
    return mixed
