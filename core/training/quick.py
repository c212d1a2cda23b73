"""Train a small language model on one visitor's text in seconds, showing it as it learns."""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from core import limits
from core.errors import Refusal, attempt
from core.models.folder import Epoch
from core.models.model import Model, load_tokenizers
from core.models.spec import Cell
from core.tasks.next_word import generate
from core.tasks.options import GenerateOptions, Options
from core.text.languages import LETTER, is_korean
from core.training.corpus import Row, split_off
from core.training.fit import Fit
from core.training.prepare import prepare
from core.training.recipe import Recipe, load_recipe
from core.training.saving import save_model

Size = Literal["small", "medium", "large"]
UNITS: dict[Size, int] = {"small": 64, "medium": 128, "large": 256}
SONG_LINES = 40  # the recipes' epochs suit a text of this length
SAMPLE = GenerateOptions(words=12)


class QuickOptions(Options):
    cell: Cell
    size: Size


@dataclass
class Learning:
    epochs: int
    held_out_epochs: int
    dropped: int  # lines
    prompt: str
    language: str
    history: list[Epoch] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)  # one after each epoch


def learn(
    lines: list[str], cell: Cell, size: Size, out: Path, should_stop: Callable[[], bool]
) -> Iterator[Learning]:
    """Reports after each batch. When told to stop, or out of time, it saves what it has learnt."""
    recipe, deadline = _recipe(lines, cell, size), time.monotonic() + limits.TRAINING_SECONDS
    rows = [Row("", line, "lines") for line in lines]
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        work = Path(folder)
        run = prepare(recipe, split_off(rows, recipe, Counter()), work, is_one_file=True)
        source, target = load_tokenizers(work, recipe)
        kept = (row.target for row in rows if len(row.target_words) <= recipe.target.max_words)
        prompt = next((word for line in kept for word in line.split() if LETTER.search(word)), "")
        fit = Fit(recipe, work, with_keras=False)
        dropped, language = sum(run.dropped.values()), target.pipeline.language
        learning = Learning(
            recipe.epochs, recipe.held_out_epochs, dropped, prompt, language, fit.history
        )
        for progress in fit:
            if progress.ends_epoch:
                so_far = Model(out.name, recipe, source, target, fit.learner.learnt())
                sample = attempt(generate, so_far, prompt, SAMPLE)
                learning.samples.append("" if isinstance(sample, Refusal) else sample.output)
            yield learning
            if should_stop() or time.monotonic() > deadline:
                break
        if not fit.history:
            raise Refusal("It was stopped before it had read the text once, so there is no model.")
        command = f"# Made on the Train tab: {cell.upper()}, {size}"
        save_model(recipe, fit, run.model_copy(update={"command": command}), work, out)


def _recipe(lines: list[str], cell: Cell, size: Size) -> Recipe:
    tables = load_recipe("my-lyrics" if is_korean("\n".join(lines)) else "my-lines").model_dump()
    tables["network"] |= {"cell": cell, "layers": [UNITS[size]], "embedding": UNITS[size] // 2}
    # A longer text gives more updates in each epoch, and so needs fewer of them.
    scale = min(3, math.sqrt(SONG_LINES / len(lines)))
    for stage in tables["training"]["stages"]:
        stage["epochs"] = math.ceil(stage["epochs"] * scale)
    return Recipe.model_validate(tables)
