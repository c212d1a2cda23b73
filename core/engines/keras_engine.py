"""The networks' namespace in `keras.ops`, which runs on TensorFlow and on JAX."""

from collections.abc import Callable, Sequence

from core.engines import runtime  # noqa: F401  isort: skip  (sets options that Keras reads)
import keras
from keras import ops

from core.networks.arrays import Array, Arrays

Step = Callable[[Array, Arrays], Arrays]


class Keras:
    """Given a seed generator, it is in training, and dropout is on."""

    def __init__(self, seeds: keras.random.SeedGenerator | None = None) -> None:
        self.seeds = seeds

    def __getattr__(self, name: str) -> Callable[..., Array]:
        function: Callable[..., Array] = getattr(ops, name)
        return function

    def sigmoid(self, x: Array) -> Array:
        return ops.sigmoid(x)

    def softmax(self, logits: Array) -> Array:
        return ops.softmax(logits)

    def cross_entropy(self, logits: Array, wanted: Array) -> Array:
        if wanted.shape[1] == 1:
            return ops.sparse_categorical_crossentropy(wanted[:, 0], logits, from_logits=True)
        # Counting the wanted ids first costs less than picking out their logits.
        (rows, many), words = ops.shape(wanted), logits.shape[1]
        places = ops.cast(wanted, "int32") + words * ops.arange(rows)[:, None]
        one_each = ops.ones((rows * many,)) / ops.cast(many, "float32")
        shares = ops.scatter(ops.reshape(places, (-1, 1)), one_each, (rows * words,))
        return ops.categorical_crossentropy(ops.reshape(shares, (rows, words)), logits, True)

    def dropout(
        self, x: Array, rate: float, mask_shape: Sequence[int | None] | None = None
    ) -> Array:
        if not rate or self.seeds is None:
            return x
        return keras.random.dropout(x, rate, mask_shape, self.seeds)

    def scan(self, step: Step, inputs: Array, state: Arrays) -> Arrays:
        loop = keras.layers.RNN(StepAsCell(step, state), return_sequences=True)
        _, states, _ = loop.inner_loop(inputs, list(state), mask=None)
        return tuple(states)


class StepAsCell(keras.layers.Layer):
    """Keras's quickest loop over time is its RNN layer, which takes a step in this form."""

    def __init__(self, step: Step, state: Arrays) -> None:
        super().__init__()
        self.step, self.state_size = step, [part.shape[1] for part in state]
        self.built = True

    def call(self, word: Array, state: Arrays) -> tuple[Arrays, list[Array]]:
        state = self.step(word, tuple(state))
        return state, list(state)
