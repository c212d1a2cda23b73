"""The second stage: token arrays in, weights out. It needs neither Java nor the original data."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from core.errors import Refusal
from core.models.model import load_tokenizers
from core.networks.build import Network, build_network
from core.training.examples import Examples
from core.training.learner import Learner
from core.training.recipe import Recipe
from core.training.timetable import OnBatch, Timetable
from core.training.word_vectors import word_vectors

Epoch = dict[str, float]  # loss, valid_loss, seconds
OnEpoch = Callable[[Network, list[Epoch]], None]


def fit(
    recipe: Recipe, work: Path, on_batch: OnBatch, on_epoch: OnEpoch, as_teacher: str = ""
) -> tuple[Network, list[Epoch]]:
    """Train, or go on from the checkpoint in `work`: the result is the same either way.

    A member of an ensemble gives a name for its own checkpoints.
    """
    spec = recipe.training
    keras.utils.set_random_seed(spec.seed)
    source, target = load_tokenizers(work, recipe)
    network = build_network(recipe, len(source.vocabulary), len(target.vocabulary))
    valid = Examples.load(work / "valid.npz")
    learner = Learner(network, spec, valid.predictions / len(valid), target.has_verdicts)
    timetable = Timetable(spec, work, bool(as_teacher))
    valid_batches = valid.batches(np.arange(len(valid)), spec.batch_size, np.random.default_rng(0))

    checkpoint, best = (work / f"{as_teacher}{n}.safetensors" for n in ("checkpoint", "best"))
    history = _restore(learner, checkpoint) if checkpoint.exists() else []
    if spec.word_vectors and not history:
        first, table = Examples.load(work / "train-0.npz"), network.embedding.embeddings
        lines = first.source if recipe.copies else first.target
        table.assign(word_vectors(lines, table.numpy(), spec.seed))

    while len(history) < len(timetable) and _epochs_since_best(history) != spec.patience:
        started, total_loss, words = time.monotonic(), 0.0, 0
        for batch, done in timetable.batches(len(history)):
            learner.optimizer.learning_rate = spec.learning_rate * timetable.pace(done)
            total_loss += _summed_loss(learner, learner.train_on_batch, batch)
            words += batch.predictions
            on_batch(done, total_loss / words)
        valid_loss = sum(_summed_loss(learner, learner.test_on_batch, b) for b in valid_batches)
        if not math.isfinite(total_loss):
            raise Refusal("The loss is no longer a number. Lower the recipe's learning rate.")
        history.append(
            {
                "loss": round(total_loss / words, 4),
                "valid_loss": round(valid_loss / valid.predictions, 4),
                "seconds": round(time.monotonic() - started, 1),
            }
        )
        if spec.patience and _epochs_since_best(history) == 0:
            _save(learner, history, best)
        _save(learner, history, checkpoint)
        on_epoch(network, history)

    if spec.patience:
        _restore(learner, best)
    return network, history


def _summed_loss(learner: Learner, run: Callable[..., float], batch: Examples) -> float:
    learner.reset_metrics()
    return float(run(tuple(batch.arrays.values()))) * len(batch) * learner.words_per_line


def _epochs_since_best(history: list[Epoch]) -> int:
    losses = [epoch["valid_loss"] for epoch in history]
    return len(losses) - 1 - int(np.argmin(losses)) if losses else 0


def _variables(learner: Learner) -> dict[str, keras.Variable]:
    """Weights, the seeds of dropout, and the optimizer's moments."""
    variables = [*learner.network.variables, *learner.optimizer.variables]
    return {str(index): variable for index, variable in enumerate(variables)}


def _save(learner: Learner, history: list[Epoch], path: Path) -> None:
    arrays = {name: np.asarray(variable.numpy()) for name, variable in _variables(learner).items()}
    save_file(arrays, path.with_suffix(".partial"), {"history": json.dumps(history)})
    path.with_suffix(".partial").replace(path)


def _restore(learner: Learner, path: Path) -> list[Epoch]:
    with safe_open(path, "numpy") as saved:
        for name, variable in _variables(learner).items():
            variable.assign(saved.get_tensor(name))
        return list(json.loads(saved.metadata()["history"]))
