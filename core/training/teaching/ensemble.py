"""Several small networks as one teacher. Each errs in its own way, so their mean errs less."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.decoding.steps import Floats, Ids, State, Stepper, column
from core.engines.numpy_engine import NUMPY
from core.networks.stepper import NetworkStepper
from core.training.fit import Fit
from core.training.recipe import EnsembleSpec, Recipe
from core.training.timetable import OnBatch


class Ensemble:
    def __init__(self, members: Sequence[Stepper]) -> None:
        self.members = members
        self.states: list[State] = []

    def start(self, markers: Ids) -> Floats:
        self.states = [member.start(markers) for member in self.members]
        return self.read(np.arange(len(markers)), markers)

    def read(self, rows: NDArray[np.int64], words: Ids) -> Floats:
        steps = [
            member.advance(column(words.tolist()), state.of_rows(rows.tolist()))
            for member, state in zip(self.members, self.states, strict=True)
        ]
        self.states = [step.state for step in steps]
        return np.asarray(sum(step.probabilities for step in steps) / len(steps))


def learn_ensemble(recipe: Recipe, spec: EnsembleSpec, work: Path, on_batch: OnBatch) -> Ensemble:
    members = []
    for number, cell in enumerate(spec.cells):
        own = {
            "network": spec.network.model_copy(update={"cell": cell}),
            "training": spec.training.model_copy(update={"seed": spec.training.seed + number}),
        }
        fit = Fit(recipe.model_copy(update=own), work, f"teacher-{number}-")
        for done, loss, _ in fit.with_checkpoints():
            on_batch(done, loss)
        members.append(NetworkStepper(fit.blueprint.build(NUMPY, fit.learner.learnt())))
    return Ensemble(members)
