"""Training on NumPy and autograd, for the Train tab and other short runs."""

import numpy as np
from autograd import value_and_grad
from autograd.misc import flatten

from core.engines.autograd_engine import Autograd
from core.engines.numpy_engine import NUMPY
from core.models.weights_file import Named
from core.networks.arrays import Array
from core.training.examples import Examples
from core.training.learner import Assignment

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7  # Keras's


class AutogradLearner:
    """Its optimizer is Adam (Kingma and Ba 2015)."""

    hardware = "1 CPU core"

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.updates = assignment, 0
        # All the weights in one vector, and the running means of its gradient and of their squares.
        self.vector, self.unflatten = flatten(assignment.first_weights)
        self.mean, self.mean_square = np.zeros_like(self.vector), np.zeros_like(self.vector)

    def learn(self, batch: Examples, learning_rate: float) -> float:
        assignment, spec = self.assignment, self.assignment.spec
        self.updates += 1
        xp = Autograd(np.random.default_rng([spec.seed, self.updates]))

        def summed_loss(weights: Named) -> Array:
            network = assignment.blueprint.build(xp, weights)
            return xp.sum(assignment.loss.of_words(network, *batch.arrays.values()))

        loss, by_name = value_and_grad(summed_loss)(self.learnt())
        gradient = flatten(by_name)[0] / (len(batch) * assignment.words_per_line)
        if spec.clip_norm:
            gradient *= spec.clip_norm / max(spec.clip_norm, float(np.linalg.norm(gradient)))

        self.mean += (1 - BETA_1) * (gradient - self.mean)
        self.mean_square += (1 - BETA_2) * (gradient * gradient - self.mean_square)
        # Both means start at zero, so at first they are too small.
        correction = (1 - BETA_2**self.updates) ** 0.5 / (1 - BETA_1**self.updates)
        self.vector *= 1 - learning_rate * spec.weight_decay
        self.vector -= (
            learning_rate * correction * self.mean / (np.sqrt(self.mean_square) + EPSILON)
        )
        return float(loss)

    def measure(self, batch: Examples) -> float:
        network = self.assignment.blueprint.build(NUMPY, self.learnt())
        loss = self.assignment.loss.for_validation()
        return float(loss.of_words(network, *batch.arrays.values()).sum())

    def learnt(self) -> Named:
        return dict(self.unflatten(self.vector))

    def snapshot(self) -> Named:
        vectors = np.stack([self.vector, self.mean, self.mean_square])
        return {"vectors": vectors, "updates": np.array(self.updates)}

    def restore(self, snapshot: Named) -> None:
        self.vector, self.mean, self.mean_square = snapshot["vectors"]
        self.updates = int(snapshot["updates"])
