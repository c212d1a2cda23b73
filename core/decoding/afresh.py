"""Many lines from a model that learnt each line alone, and so must start each from nothing."""

import numpy as np

from core.decoding.steps import Ids, State, Step, Stepper


class Afresh:
    """Goes on from a `step` of any stepper, and asks nothing about what its state holds.

    Rows whose lines began at the same time share one of the stepper's states. So each row carries
    only two numbers: which of those states it is in, and where.
    """

    def __init__(self, stepper: Stepper, step: Step, start: int, end: int) -> None:
        self.stepper, self.start, self.end = stepper, start, end
        self.states = [step.state]
        rows = np.arange(len(step.probabilities))
        self.first_step = step._replace(state=State((), (np.zeros_like(rows), rows)))

    def advance(self, tokens: Ids, state: State) -> Step:
        """Read one token in each row [B, 1]."""
        (groups, places), ended = state.carried, tokens[:, 0] == self.end
        tokens = np.where(tokens == self.end, self.start, tokens)
        found, groups = np.unique(np.where(ended, -1, groups), return_inverse=True)
        steps, new_places = [], np.zeros_like(places)
        for group, old in enumerate(found):
            rows = np.flatnonzero(groups == group)
            if old < 0:
                before = self.stepper.start(tokens[rows])
            else:
                before = self.states[old].of_rows(places[rows].tolist())
            steps.append(self.stepper.advance(tokens[rows], before))
            new_places[rows] = np.arange(len(rows))
        self.states = [step.state for step in steps]
        by_row = [(steps[group], place) for group, place in zip(groups, new_places, strict=True)]
        probabilities = np.array([step.probabilities[place] for step, place in by_row])
        heads = [step.heads[place] for step, place in by_row if step.heads is not None]
        return Step(probabilities, State((), (groups, new_places)), heads=heads or None)
