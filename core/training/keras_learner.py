"""Training on Keras, for `seqlab train`."""

import os
from collections.abc import Callable
from functools import partial

from core.engines.keras_engine import Keras  # isort: skip  (sets TensorFlow's options first)
import keras
import numpy as np
from keras import ops

from core.engines import runtime
from core.models.weights_file import Named
from core.networks.arrays import Array
from core.training.examples import Examples
from core.training.learner import Assignment

ON_JAX = keras.backend.backend() == "jax"


class KerasLearner(keras.Model):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__()
        self.assignment, spec = assignment, assignment.spec
        self.seeds = keras.random.SeedGenerator(spec.seed)
        for name, first in assignment.first_weights.items():
            learns = name not in assignment.fixed
            self.add_weight(first.shape, "zeros", trainable=learns, name=name).assign(first)
        self.built = True
        optimizer = {
            "adam": keras.optimizers.Adam,
            "adamw": keras.optimizers.AdamW,
            "muon": partial(keras.optimizers.Muon, adam_weight_decay=spec.weight_decay),
            "rmsprop": keras.optimizers.RMSprop,
        }[spec.optimizer](
            spec.learning_rate, weight_decay=spec.weight_decay, global_clipnorm=spec.clip_norm
        )
        self.compile(optimizer, jit_compile=ON_JAX)
        self.optimizer.build(self.trainable_variables)

    @property
    def hardware(self) -> str:
        device = str(self.trainable_weights[0].value.device).upper()
        if "GPU" in device or "CUDA" in device:
            return "a GPU"
        threads = int(os.environ.get("TF_NUM_INTRAOP_THREADS") or runtime.cores())
        return f"{threads} CPU core{'s' * (threads > 1)}"

    def call(self, batch: tuple[Array, ...], training: bool = False) -> Array:
        variables = {variable.name: variable for variable in self.weights}
        network = self.assignment.blueprint.build(
            Keras(self.seeds if training else None), variables
        )
        loss = self.assignment.loss
        return (loss if training else loss.for_validation()).of_words(network, *batch)

    def compute_loss(
        self, x: Array, y: Array, y_pred: Array, sample_weight: Array, training: bool = True
    ) -> Array:
        lines = ops.count_nonzero(x[1][:, 0])  # a line of padding has no start marker
        return ops.sum(y_pred) / ops.cast(lines, "float32") / self.assignment.words_per_line

    def learn(self, batch: Examples, learning_rate: float) -> float:
        self.optimizer.learning_rate = learning_rate
        return self._summed(self.train_on_batch, batch)

    def measure(self, batch: Examples) -> float:
        return self._summed(self.test_on_batch, batch)

    def learnt(self) -> Named:
        first, kept = self.assignment.first_weights, self.assignment.spec.kept
        last = {variable.name: variable.numpy() for variable in self.weights}
        return {name: weight + kept * (first[name] - weight) for name, weight in last.items()}

    def snapshot(self) -> Named:
        variables = [*self.variables, *self.optimizer.variables]
        return {str(place): np.asarray(v.numpy()) for place, v in enumerate(variables)}

    def restore(self, snapshot: Named) -> None:
        for place, variable in enumerate([*self.variables, *self.optimizer.variables]):
            variable.assign(snapshot[str(place)])

    def _summed(self, run: Callable[..., float], batch: Examples) -> float:
        self.reset_metrics()
        arrays = (batch.in_round_sizes() if ON_JAX else batch).arrays
        return float(run(tuple(arrays.values()))) * len(batch) * self.assignment.words_per_line
