"""Several small networks as one teacher. Each errs in its own way, so their mean errs less."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.decoding.search import State
from core.decoding.strategies import Floats
from core.networks.stepper import Stepper
from core.training.examples import Ids
from core.training.fit import fit
from core.training.recipe import EnsembleSpec, Recipe
from core.training.timetable import OnBatch


class Ensemble:
    def __init__(self, members: Sequence[Stepper]) -> None:
        self.advances, steps = zip(*(member.start() for member in members), strict=True)
        self.states: list[State] = [step.state for step in steps]

    def start(self, markers: Ids) -> Floats:
        self.states = [[np.zeros_like(part[:1]) for part in state] for state in self.states]
        return self.read(np.zeros(len(markers), np.int64), markers)

    def read(self, rows: NDArray[np.int64], words: Ids) -> Floats:
        steps = [
            advance(words, [part[rows] for part in state])
            for advance, state in zip(self.advances, self.states, strict=True)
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
        member = recipe.model_copy(update=own)
        network, _ = fit(member, work, on_batch, lambda *_: None, f"teacher-{number}-")
        members.append(Stepper(network, is_lasting=False))
    return Ensemble(members)
