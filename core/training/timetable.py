"""Which rows each epoch brings, in which batches, and how far along training then is."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.training.examples import Examples
from core.training.recipe import TrainingSpec
from core.training.teaching.fewer_words import with_fewer_words

OnBatch = Callable[[float, float], None]  # the share of training that is done, and the loss
RATES, TEACHER_RATES = "rates.npy", "teacher-rates.npy"
LESSONS = "lessons"  # the folder of what a teacher wrote
WARM_UP = 0.02  # share of training


class Timetable:
    def __init__(self, spec: TrainingSpec, work: Path, for_teacher: bool = False) -> None:
        written = [] if for_teacher else sorted((work / LESSONS).glob("*.npz"))
        self.spec, self.lessons = spec, Examples.load(*written) if written else None
        rates = np.load(work / (TEACHER_RATES if for_teacher else RATES))  # [stages, rows]
        self.variants = [work / f"train-{n}.npz" for n in range(len(list(work.glob("train-*"))))]
        self.plan = [
            (of_rows, np.full(len(self.lessons or ()), stage.lessons))
            for of_rows, stage in zip(rates, spec.stages, strict=True)
            for _ in range(stage.epochs)
        ]
        self.stages = [stage for stage in spec.stages for _ in range(stage.epochs)]
        self.milestones = np.cumsum([0, *(rows.sum() + taught.sum() for rows, taught in self.plan)])
        self.lines = float(self.milestones[-1])  # in all the epochs
        self.milestones /= self.lines

    def __len__(self) -> int:
        return len(self.plan)

    def batches(self, epoch: int) -> list[tuple[Examples, float]]:
        """Each with the share of training that it completes. They depend on the seed alone."""
        rng, size = np.random.default_rng([self.spec.seed, epoch]), self.spec.batch_size
        of_rows, of_lessons = self.plan[epoch]
        examples = Examples.load(self.variants[epoch % len(self.variants)])
        batches = examples.batches(_draw(of_rows, rng), size, rng)
        if self.lessons and of_lessons.any():
            taught = self.lessons.batches(_draw(of_lessons, rng), size, rng)
            if (share := self.stages[epoch].rare_words) < 1:
                taught = with_fewer_words(taught, share, rng)
            batches += taught
            batches = [batches[place] for place in rng.permutation(len(batches))]
        begun, ended = self.milestones[epoch : epoch + 2]
        shares = np.linspace(begun, ended, len(batches) + 1)[1:]
        return list(zip(batches, shares.tolist(), strict=True))

    def pace(self, done: float) -> float:
        """The share of the learning rate to use."""
        return min(done / WARM_UP, (1 - done) / (1 - WARM_UP)) if self.spec.decay else 1


def _draw(rates: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.int64]:
    """The rows of one epoch: a rate of 1.5 is once for certain and a second time by a coin toss."""
    copies = np.floor(rates + rng.random(len(rates))).astype(int)
    copies[rates.argmax()] = max(1, copies[rates.argmax()])
    return np.repeat(np.arange(len(rates)), copies)
