"""The networks' namespace in plain NumPy. It answers on a CPU, and in the browser."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.networks.arrays import Array, Arrays

FEW_ROWS = 3  # BLAS first repacks a matrix to multiply many rows. For these, that does not pay


def matmul(a: Array, b: Array) -> Array:
    if sys.platform == "emscripten":  # there is no BLAS, and einsum's own loop is the quicker
        return np.einsum("...ik,...kj->...ij", a, b)
    if a.ndim == 2 and 1 < len(a) <= FEW_ROWS:
        return (a[:, None] @ b)[:, 0]
    return a @ b


def sigmoid(x: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # equals 1 / (1 + e^-x), and cannot overflow


def softmax(logits: Array) -> Array:
    exponentials = logits - logits.max(axis=-1, keepdims=True)  # so that none overflows
    np.exp(exponentials, out=exponentials)
    exponentials *= 1 / exponentials.sum(axis=-1, keepdims=True)
    return exponentials


def cross_entropy(logits: Array, wanted: Array) -> Array:
    return -np.log(np.take_along_axis(softmax(logits), wanted, axis=-1) + 1e-30).mean(axis=-1)


class NumPy:
    library: Any = np
    matmul, sigmoid = staticmethod(matmul), staticmethod(sigmoid)
    softmax, cross_entropy = staticmethod(softmax), staticmethod(cross_entropy)

    def __getattr__(self, name: str) -> Callable[..., Array]:
        function: Callable[..., Array] = getattr(self.library, name)
        setattr(self, name, function)  # found at once the next time
        return function

    def transpose(self, matrix: Array) -> Array:
        return np.ascontiguousarray(matrix.T)  # BLAS takes up to three times as long on a view

    def dropout(
        self, x: Array, rate: float, mask_shape: Sequence[int | None] | None = None
    ) -> Array:
        return x

    def scan(self, step: Callable[[Array, Arrays], Arrays], inputs: Array, state: Arrays) -> Arrays:
        states = []
        for word in self.steps_of(inputs):
            state = step(word, state)
            states.append(state)
        return tuple(self.join_steps(*part) for part in zip(*states, strict=True))

    def steps_of(self, lines: Array) -> Sequence[Array]:
        """[B, T, width] to T times [B, width]."""
        return list(lines.swapaxes(0, 1))

    def join_steps(self, *steps: Array) -> Array:
        return steps[0][:, None] if len(steps) == 1 else np.array(steps).swapaxes(0, 1)

    # The rest do what NumPy's own functions do, whose overhead exceeds a small step's arithmetic.

    def shape(self, x: Array) -> tuple[int, ...]:
        return tuple(x.shape)

    def reshape(self, x: Array, shape: tuple[int, ...]) -> Array:
        return x.reshape(shape)

    def split(self, x: Array, parts: int, axis: int) -> list[Array]:
        width = x.shape[axis] // parts
        return [x[..., part * width : (part + 1) * width] for part in range(parts)]


NUMPY = NumPy()
