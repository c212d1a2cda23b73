"""Training on NumPy and autograd, for the Train tab and other short runs."""

import numpy as np
from autograd import value_and_grad
from autograd.misc import flatten

from core.engines.autograd_engine import Autograd
from core.engines.numpy_engine import NUMPY
from core.models.weights_file import Named
from core.networks.arrays import Array
from core.training.adam import Adam
from core.training.examples import Examples
from core.training.learner import Assignment


class AutogradLearner:
    hardware = "1 CPU core"

    def __init__(self, assignment: Assignment) -> None:
        vector, self.unflatten = flatten(assignment.first_weights)
        self.assignment, self.adam = assignment, Adam(vector, assignment.spec.clip_norm)

    def learn(self, batch: Examples, learning_rate: float) -> float:
        assignment, spec = self.assignment, self.assignment.spec
        xp = Autograd(np.random.default_rng([spec.seed, self.adam.updates + 1]))

        def summed_loss(weights: Named) -> Array:
            network = assignment.blueprint.build(xp, weights)
            return xp.sum(assignment.loss.of_words(network, *batch.arrays.values()))

        loss, by_name = value_and_grad(summed_loss)(self.learnt())
        gradient = flatten(by_name)[0] / (len(batch) * assignment.words_per_line)
        self.adam.update(gradient, learning_rate, spec.weight_decay)
        return float(loss)

    def measure(self, batch: Examples) -> float:
        network = self.assignment.blueprint.build(NUMPY, self.learnt())
        loss = self.assignment.loss.for_validation()
        return float(loss.of_words(network, *batch.arrays.values()).sum())

    def learnt(self) -> Named:
        return dict(self.unflatten(self.adam.vector))

    def snapshot(self) -> Named:
        vectors = np.stack([self.adam.vector, self.adam.mean, self.adam.mean_square])
        return {"vectors": vectors, "updates": np.array(self.adam.updates)}

    def restore(self, snapshot: Named) -> None:
        self.adam.vector, self.adam.mean, self.adam.mean_square = snapshot["vectors"]
        self.adam.updates = int(snapshot["updates"])
