"""What training needs of an engine: the gradient of the loss, and an optimizer to follow it."""

from dataclasses import dataclass
from typing import Protocol

from core.models.weights_file import Named
from core.networks.build import Blueprint
from core.training.examples import Examples
from core.training.loss import Loss
from core.training.recipe import TrainingSpec


@dataclass(frozen=True)
class Assignment:
    """What there is to learn, on any engine."""

    blueprint: Blueprint
    first_weights: Named
    loss: Loss
    spec: TrainingSpec
    # Dividing by this, not by a batch's own words, weighs a word alike in short and long lines.
    words_per_line: float
    fixed: frozenset[str] = frozenset()  # the weights that keep their first values


class Learner(Protocol):
    hardware: str

    def learn(self, batch: Examples, learning_rate: float) -> float:
        """One update. Returns the summed loss of the batch's words."""

    def measure(self, batch: Examples) -> float:
        """The same sum, with no update and no dropout."""

    def learnt(self) -> Named: ...

    def snapshot(self) -> Named:
        """All that a run needs to go on: the weights, the optimizer's moments, dropout's seed."""

    def restore(self, snapshot: Named) -> None: ...
