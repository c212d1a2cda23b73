"""What a network is written in. Each engine in `core.engines` provides it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

Array = Any  # of whichever engine runs the network
Arrays = tuple[Array, ...]


class Namespace(Protocol):
    """NumPy's functions under NumPy's names, such as `tanh` and `concatenate`, and these."""

    def __getattr__(self, name: str) -> Callable[..., Array]: ...

    def sigmoid(self, x: Array) -> Array: ...

    def softmax(self, logits: Array) -> Array:
        """Along the last axis."""

    def cross_entropy(self, logits: Array, wanted: Array) -> Array:
        """For each row of logits [N, V], the mean of -log p over its wanted ids [N, K]."""

    def dropout(
        self, x: Array, rate: float, mask_shape: Sequence[int | None] | None = None
    ) -> Array:
        """Does nothing outside training. The mask is shared along an axis whose size is 1."""

    def scan(self, step: Callable[[Array, Arrays], Arrays], inputs: Array, state: Arrays) -> Arrays:
        """Loop over time: `state = step(inputs[:, t], state)`. Returns every state [B, T, n]."""
