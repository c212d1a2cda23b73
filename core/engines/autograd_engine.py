"""NumPy with gradients, by autograd, which records each operation and runs the chain rule back.

A primitive is an operation whose derivative we give ourselves. That keeps the record short.
"""

from collections.abc import Sequence

import autograd.numpy as anp
import numpy as np
from autograd.extend import SparseObject, defvjp, defvjp_argnum, primitive, vspace

from core.engines import numpy_engine as plain
from core.networks.arrays import Array

matmul, sigmoid, softmax = map(primitive, (plain.matmul, plain.sigmoid, plain.softmax))
cross_entropy, where, tanh = map(primitive, (plain.cross_entropy, np.where, np.tanh))
join_steps, sliced = primitive(plain.NUMPY.join_steps), primitive(lambda x, index: x[index])


def _cross_entropy_slope(logits: Array, wanted: Array) -> Array:
    """The probabilities, less the share that each id has among the wanted."""
    slope = plain.softmax(logits)
    np.subtract.at(slope, (np.arange(len(wanted))[:, None], wanted), 1 / wanted.shape[1])
    return slope


def _in_its_place(g: Array, x: Array, index: tuple[int | slice, ...]) -> SparseObject:
    """A slice's gradient is added to that part of the whole's. autograd's way is far slower."""

    def add_to(total: Array) -> Array:
        total[index] += g
        return total

    return SparseObject(vspace(x), add_to)


# Given the result y and the arguments, each turns the gradient g of y into that of one argument.
defvjp(
    matmul,
    lambda y, a, b: lambda g: plain.matmul(g, b.swapaxes(-1, -2)),
    lambda y, a, b: lambda g: plain.matmul(a.swapaxes(-1, -2), g),
)
defvjp(tanh, lambda y, x: lambda g: g * (1 - y * y))
defvjp(sigmoid, lambda y, x: lambda g: g * y * (1 - y))
defvjp(softmax, lambda y, x: lambda g: y * (g - (g * y).sum(axis=-1, keepdims=True)))
defvjp(cross_entropy, lambda y, x, ids: lambda g: g[:, None] * _cross_entropy_slope(x, ids))
defvjp(where, None, lambda y, c, a, b: lambda g: g * c, lambda y, c, a, b: lambda g: g * ~c)
defvjp(sliced, lambda y, x, index: lambda g: _in_its_place(g, x, index))
defvjp_argnum(join_steps, lambda step, y, steps, options: lambda g: g[:, step])


class Autograd(plain.NumPy):
    """Given a random generator, it is in training, and dropout is on."""

    library = anp
    matmul, sigmoid, softmax = staticmethod(matmul), staticmethod(sigmoid), staticmethod(softmax)
    cross_entropy, where, tanh = (
        staticmethod(cross_entropy),
        staticmethod(where),
        staticmethod(tanh),
    )
    join_steps, transpose = staticmethod(join_steps), staticmethod(anp.transpose)

    def __init__(self, rng: np.random.Generator | None = None) -> None:
        self.rng = rng

    def take(self, table: Array, ids: Array, axis: int) -> Array:
        return table[ids]

    def steps_of(self, lines: Array) -> Sequence[Array]:
        return [sliced(lines, np.s_[:, step]) for step in range(lines.shape[1])]

    def split(self, x: Array, parts: int, axis: int) -> list[Array]:
        width = x.shape[axis] // parts
        return [sliced(x, np.s_[:, part * width : (part + 1) * width]) for part in range(parts)]

    def logsumexp(self, x: Array, axis: int) -> Array:
        highest = anp.max(x, axis=axis, keepdims=True)
        return anp.log(anp.sum(anp.exp(x - highest), axis=axis)) + anp.sum(highest, axis=axis)

    def dropout(
        self, x: Array, rate: float, mask_shape: Sequence[int | None] | None = None
    ) -> Array:
        if not (rate and self.rng):
            return x
        shape = [given or size for given, size in zip(mask_shape or x.shape, x.shape, strict=True)]
        return x * ((self.rng.random(shape) >= rate) / np.float32(1 - rate))
