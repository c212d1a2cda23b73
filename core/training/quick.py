"""Train a small language model on one visitor's text in seconds, showing it as it learns."""

import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from core import limits
from core.errors import Refusal
from core.models.model import Model, load_tokenizers
from core.models.spec import Cell
from core.tasks.checks import SCRIPTS
from core.tasks.next_word import generate
from core.tasks.options import GenerateOptions
from core.training.recipe import Recipe, load_recipe

if TYPE_CHECKING:
    from core.networks.build import Network

Size = Literal["small", "medium", "large"]
UNITS: dict[Size, int] = {"small": 64, "medium": 128, "large": 256}
SONG_LINES = 40  # the recipes' epochs suit a text of this length
KOREAN_SHARE = 0.2  # of words; K-pop is full of English, which Okt reads too
SAMPLE_WORDS = 12


@dataclass
class Learning:
    epochs: int
    held_out_epochs: int
    dropped: int = 0  # lines
    history: list[dict[str, float]] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)  # one after each epoch
    prompt: str = ""
    language: str = ""


class _Stopped(Exception):
    pass


def learn(
    lines: list[str],
    cell: Cell,
    size: Size,
    out: Path,
    on_epoch: Callable[[Learning], None],
    should_stop: Callable[[], bool],
) -> Learning:
    """When told to stop, or out of time, it saves what it has learnt so far."""
    from core.networks.stepper import Stepper
    from core.training.fit import fit
    from core.training.prepare import prepare
    from core.training.saving import save_model

    recipe, deadline = _recipe(lines, cell, size), time.monotonic() + limits.TRAINING_SECONDS
    (work := out.with_name("work")).mkdir()
    (work / "lines.txt").write_text("\n".join(line.replace("\t", " ") for line in lines), "utf-8")
    counts = prepare(recipe, work / "lines.txt", work, say=lambda _: None)
    source, target = load_tokenizers(work, recipe)
    learning = Learning(recipe.epochs, recipe.held_out_epochs, sum(counts["dropped"].values()))
    learning.language = target.pipeline.language
    starts = (line.split()[0] for line in lines)
    learning.prompt = next(filter(SCRIPTS[learning.language].search, starts), lines[0])
    so_far: tuple[Network, Model] | None = None

    def after_batch(done: float, loss: float) -> None:
        if should_stop() or time.monotonic() > deadline:
            raise _Stopped

    def after_epoch(network: "Network", history: list[dict[str, float]]) -> None:
        nonlocal so_far
        if so_far is None:
            stepper = Stepper(network, is_lasting=False)
            so_far = network, Model(out.name, recipe, source, target, stepper)
        learning.history = history
        try:
            learning.samples.append(
                generate(so_far[1], learning.prompt, GenerateOptions(words=SAMPLE_WORDS)).output
            )
        except Refusal:
            learning.samples.append("")
        on_epoch(learning)

    with contextlib.suppress(_Stopped):
        fit(recipe, work, after_batch, after_epoch)
    if so_far is None:
        raise Refusal("It was stopped before it had read the text once, so there is no model.")
    command = f"# Made on the Train tab: {cell.upper()}, {size}"
    run = {"command": command, **counts, "history": learning.history}
    save_model(recipe, so_far[0], run, work, out)
    return learning


def _recipe(lines: list[str], cell: Cell, size: Size) -> Recipe:
    words = " ".join(lines).split()
    korean_words = sum(SCRIPTS["Korean"].search(word) is not None for word in words)
    is_korean = korean_words >= KOREAN_SHARE * len(words)
    tables = load_recipe("my-lyrics" if is_korean else "my-lines").model_dump()
    tables["network"] |= {"cell": cell, "layers": [UNITS[size]], "embedding": UNITS[size] // 2}
    # A longer text gives more updates in each epoch, and so needs fewer of them.
    scale = min(3, math.sqrt(SONG_LINES / len(lines)))
    for stage in tables["training"]["stages"]:
        stage["epochs"] = math.ceil(stage["epochs"] * scale)
    return Recipe.model_validate(tables)
