"""The second stage: token arrays in, weights out. It needs neither Java nor the original data."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.engines import runtime
from core.errors import Refusal
from core.models.folder import Epoch, replacing
from core.models.model import blueprint_of, load_tokenizers
from core.training.borrowing import TABLE, first_weights
from core.training.examples import Examples
from core.training.learner import Assignment, Learner
from core.training.loss import Loss
from core.training.recipe import Recipe
from core.training.timetable import Timetable
from core.verdicts.markers import has_verdicts

SHORT_RUN = 200_000  # words in all its epochs; autograd is done before Keras would be ready


class Progress(NamedTuple):
    done: float  # the share of all training
    loss: float  # in this epoch so far
    ends_epoch: bool = False


class Fit:
    """A training run. Iterate over it to train: it reports after every batch and epoch."""

    def __init__(
        self, recipe: Recipe, work: Path, as_teacher: str = "", with_keras: bool = True
    ) -> None:
        """A member of an ensemble gives a name for its own checkpoints."""
        self.spec, self.valid = recipe.training, Examples.load(work / "valid.npz")
        self.timetable = Timetable(self.spec, work, bool(as_teacher))
        self.checkpoint, self.best = (work / f"{as_teacher}{n}.npz" for n in ("checkpoint", "best"))
        self.history: list[Epoch] = []
        assignment = _assignment(recipe, work, self.valid.predictions / len(self.valid))
        self.blueprint = assignment.blueprint
        is_short = self.timetable.lines * assignment.words_per_line < SHORT_RUN
        is_plain = self.spec.optimizer == "adam" and not assignment.fixed
        self.learner = _learner(assignment, with_keras and not (is_short and is_plain))

    def __iter__(self) -> Iterator[Progress]:
        spec, learner, timetable = self.spec, self.learner, self.timetable
        valid = self.valid.batches(
            np.arange(len(self.valid)), spec.batch_size, np.random.default_rng(0)
        )
        while len(self.history) < len(timetable) and self._epochs_since_best() != spec.patience:
            started, total, words = time.monotonic(), 0.0, 0
            for batch, done in timetable.batches(len(self.history)):
                total += learner.learn(batch, spec.learning_rate * timetable.pace(done))
                words += batch.predictions
                yield Progress(done, total / words)
            if not math.isfinite(total):
                raise Refusal("The loss is no longer a number. Lower the recipe's learning rate.")
            valid_loss = sum(map(learner.measure, valid)) / self.valid.predictions
            seconds = round(time.monotonic() - started, 1)
            self.history.append(
                Epoch(
                    loss=round(total / words, 4), valid_loss=round(valid_loss, 4), seconds=seconds
                )
            )
            yield Progress(done, total / words, ends_epoch=True)

    def with_checkpoints(self) -> Iterator[Progress]:
        """Train, or go on from the last checkpoint: the result is the same either way."""
        if self.checkpoint.exists():
            self.history = self._restore(self.checkpoint)
        for progress in self:
            if progress.ends_epoch:
                if self.spec.patience and self._epochs_since_best() == 0:
                    self._save(self.best)
                self._save(self.checkpoint)
            yield progress
        if self.spec.patience:
            self._restore(self.best)

    def _epochs_since_best(self) -> int:
        losses = [epoch["valid_loss"] for epoch in self.history]
        return len(losses) - 1 - int(np.argmin(losses)) if losses else 0

    def _save(self, path: Path) -> None:
        arrays = self.learner.snapshot() | {"history": np.array(json.dumps(self.history))}
        with replacing(path) as partial:
            np.savez(partial, allow_pickle=False, **arrays)

    def _restore(self, path: Path) -> list[Epoch]:
        with np.load(path) as saved:
            self.learner.restore(dict(saved))
            return list(json.loads(str(saved["history"])))


def _assignment(recipe: Recipe, work: Path, words_per_line: float) -> Assignment:
    spec, (source, target) = recipe.training, load_tokenizers(work, recipe)
    blueprint = blueprint_of(recipe, source, target)
    weights = blueprint.new_weights(spec.seed)
    if spec.word_vectors:
        from core.training.word_vectors import word_vectors  # needs SciPy

        first, table = Examples.load(work / "train-0.npz"), weights[TABLE]
        table[:] = word_vectors(first.source if recipe.copies else first.target, table, spec.seed)
    if spec.start_from:
        weights |= first_weights(spec.start_from, weights, target, recipe.data.tactful)
    loss = Loss(
        spec.label_smoothing, spec.verdict_weight if has_verdicts(target.vocabulary) else None
    )
    fixed = frozenset([TABLE] if spec.start_from else [])
    return Assignment(blueprint, weights, loss, spec, words_per_line, fixed)


def _learner(assignment: Assignment, with_keras: bool) -> Learner:
    if with_keras and runtime.has_keras_backend():
        from core.training.keras_learner import KerasLearner

        return KerasLearner(assignment)
    if assignment.spec.optimizer not in ("adam", "adamw"):
        raise Refusal("This recipe's optimizer needs TensorFlow. Without it, choose adam or adamw.")
    if assignment.fixed:
        raise Refusal("`training.start_from` needs TensorFlow.")
    from core.training.autograd_learner import AutogradLearner

    return AutogradLearner(assignment)
