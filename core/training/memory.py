"""Can a cell learn to recall a letter from N steps back? (After Bengio et al. 1994.)

Every letter of a line is random, so the only way to name the first is to carry it to the end. The
three cells have the same number of units, and learn from the same lines in the same way.
"""

from collections.abc import Iterator

import numpy as np
from autograd import grad
from autograd.misc import flatten

from core.engines.autograd_engine import Autograd
from core.engines.numpy_engine import NUMPY
from core.models.spec import Cell, RecurrentSpec
from core.networks.arrays import Array, Namespace
from core.networks.layers import Dense
from core.networks.recurrent import Recurrent
from core.networks.weights import Weights
from core.tasks.memory import (
    CELLS,
    KEEP_BIAS,
    LETTERS,
    MEASURE_EVERY,
    UPDATES,
    MemoryExperiment,
    MemoryOptions,
    random_lines,
)
from core.training.adam import Adam

UNITS, BATCH, LEARNING_RATE, CLIP_NORM = 16, 32, 0.04, 1.0
TEST_LINES = 200
ONE_HOT = np.eye(len(LETTERS), dtype=np.float32)
AUTOGRAD = Autograd()


class Recaller:
    """A recurrent layer, and a dense one that names a letter from its last state."""

    def __init__(self, cell: Cell, keep_bias: float, rng: np.random.Generator) -> None:
        self.spec, weights = RecurrentSpec(cell=cell, embedding=len(LETTERS)), Weights({}, rng)
        self.logits(NUMPY, weights, ONE_HOT[None])  # the first reading draws the weights
        # Small and random, as in PyTorch. An orthogonal start is itself a help against forgetting.
        kernel = weights.arrays["recurrent.recurrent_kernel"]
        kernel[:] = rng.uniform(-1, 1, kernel.shape) / np.sqrt(UNITS)
        gate_biases = weights.arrays["recurrent.to_gates.bias"].reshape(-1, UNITS)
        if cell == "lstm":  # to keep more is to let less in (Tallec and Ollivier 2018)
            gate_biases[0] = -keep_bias  # the input gate
            gate_biases[1] = keep_bias - 1  # the forget gate, to which `LSTMCell` itself adds 1
        elif cell == "gru":
            gate_biases[0] = keep_bias  # the update gate, which does both jobs
        vector, self.unflatten = flatten(weights.arrays)
        self.adam = Adam(vector, CLIP_NORM)

    def logits(self, xp: Namespace, weights: Weights, inputs: Array) -> Array:
        """One-hot lines [B, T, letters] to a logit for each letter [B, letters]."""
        recurrent = Recurrent(xp, weights.of("recurrent"), self.spec, len(LETTERS), UNITS)
        hidden_states = recurrent(inputs, recurrent.blank_state(len(inputs)))[0]
        return Dense(xp, weights.of("output"), UNITS, len(LETTERS))(hidden_states[:, -1:])[:, 0]

    def loss(self, vector: Array, inputs: Array, first_letters: Array) -> Array:
        logits = self.logits(AUTOGRAD, Weights(self.unflatten(vector)), inputs)
        return AUTOGRAD.mean(AUTOGRAD.cross_entropy(logits, first_letters))

    def learn(self, lines: Array) -> None:
        gradient = grad(self.loss)(self.adam.vector, ONE_HOT[lines], lines[:, :1])
        self.adam.update(gradient, LEARNING_RATE)

    def answers(self, lines: Array) -> Array:
        weights = Weights(self.unflatten(self.adam.vector))
        return self.logits(NUMPY, weights, ONE_HOT[lines]).argmax(axis=-1)

    def gradient_by_steps_back(self, lines: Array) -> list[float]:
        of_inputs = grad(self.loss, 1)(self.adam.vector, ONE_HOT[lines], lines[:, :1])  # [B, T, 4]
        # In 32 bits, the square of a vanishing gradient would be 0.
        sizes = np.linalg.norm(of_inputs.astype(np.float64), axis=-1).mean(axis=0)[::-1]
        return [float(f"{share:.3g}") for share in sizes / (sizes[0] or 1)]


def run(options: MemoryOptions) -> Iterator[MemoryExperiment]:
    """The result so far, after each update."""
    rng = np.random.default_rng(options.seed)
    test_lines = random_lines(rng, TEST_LINES, options.distance)
    recallers = {cell: Recaller(cell, KEEP_BIAS * options.keep_bias, rng) for cell in CELLS}
    result = MemoryExperiment.unbegun(options)
    for update in range(UPDATES + 1):
        if update:
            batch = random_lines(rng, BATCH, options.distance)
            for recaller in recallers.values():
                recaller.learn(batch)
        if update % MEASURE_EVERY == 0:
            result.updates.append(update)
            for cell, recaller in recallers.items():
                answers, curves = recaller.answers(test_lines), result.cells[cell]
                curves.accuracy.append(float(np.mean(answers == test_lines[:, 0])))
                curves.gradients.append(recaller.gradient_by_steps_back(test_lines[:BATCH]))
                curves.answers.append(LETTERS[answers[0]])
        yield result
