"""A network's weights, by names such as `decoder.0.to_gates.kernel`, and how new ones are drawn.

What a layer computes is named in the same way, such as `decoder.0.forget_gate`, for a watcher.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.networks.arrays import Array

Shape = tuple[int, ...]
Initializer = Callable[[np.random.Generator, Shape], Array]
Watcher = Callable[
    [str, Array], Array
]  # is shown a value by name, and returns the one to go on with


@dataclass(frozen=True)
class Weights:
    """Model folders store these names, so renaming one changes the format."""

    arrays: dict[str, Array]
    rng: np.random.Generator | None = None  # given one, a missing weight is drawn afresh
    prefix: str = ""
    watcher: Watcher | None = None

    def of(self, layer: str) -> Self:
        return replace(self, prefix=f"{self.prefix}{layer}.")

    def watch(self, name: str, value: Array) -> Array:
        """Returns the value. It is how `core.tasks.inside` sees what a layer computes."""
        return self.watcher(self.prefix + name, value) if self.watcher else value

    def get(self, name: str, shape: Shape, initializer: Initializer) -> Array:
        name = self.prefix + name
        if self.rng and name not in self.arrays:
            self.arrays[name] = np.ascontiguousarray(initializer(self.rng, shape), np.float32)
        if tuple(self.arrays[name].shape) != shape:
            raise ValueError(f"{name} should have the shape {shape}")
        return self.arrays[name]


def zeros(rng: np.random.Generator, shape: Shape) -> Array:
    return np.zeros(shape)


def ones(rng: np.random.Generator, shape: Shape) -> Array:
    return np.ones(shape)


def small(rng: np.random.Generator, shape: Shape) -> Array:
    return rng.uniform(-0.05, 0.05, shape)


def unit_rows(rng: np.random.Generator, shape: Shape) -> Array:
    return rng.normal(0, shape[-1] ** -0.5, shape)


def glorot(rng: np.random.Generator, shape: Shape) -> Array:
    """Keeps signals about as large from layer to layer (Glorot and Bengio 2010)."""
    limit = np.sqrt(6 / (shape[0] + shape[-1]))
    return rng.uniform(-limit, limit, shape)


def orthogonal(rng: np.random.Generator, shape: Shape) -> Array:
    """Neither shrinks nor swells a state, however often it is applied (Saxe et al. 2014)."""
    columns, triangle = np.linalg.qr(rng.normal(size=shape[::-1]))
    return (columns * np.sign(np.diag(triangle))).T
