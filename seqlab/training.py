"""The functions that train and measure. Their slow imports wait until they are called."""

import shlex
import shutil
import tempfile
from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from core.errors import Refusal
from core.models.folder import Figure, Manifest, read_manifest, writing
from core.models.library import find_folder
from core.models.model import Model as Loaded
from core.models.spec import Cell
from core.tasks import memory
from core.tasks.checks import checked_lines
from seqlab.model import Model, load
from seqlab.results import Result, table

if TYPE_CHECKING:
    from pandas import DataFrame

    from core.training.quick import Learning, Size

Place = str | PathLike[str]
Stage = Literal["prepare", "teach", "fit"]


def train(
    recipe: Place,
    *,
    out: Place,
    data: Place | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    all_rows: bool = False,
    bfloat16: bool = False,
    stop_after: Stage | None = None,
    restart: bool = False,
    overwrite: bool = False,
    say: Callable[[str], None] = print,
    on_batch: Callable[[float, float], None] = lambda done, loss: None,
) -> Model | None:
    """Train a model into the folder `out`, and return it, or None after `stop_after`.

    The keywords are the command's options. After an interruption, the same call resumes. `say` gets
    each message, and `on_batch` the share that is done and the loss.
    """
    from core.training.recipe import load_recipe
    from core.training.train import Request, train

    adjusted = load_recipe(fspath(recipe)).adjusted(
        epochs, seed, all_rows, source_column, target_column
    )
    folder, source = Path(out).resolve(), _existing(data) if data else None
    # The card gets last names only, so that sharing a model tells nothing of its maker's folders.
    words = ["seqlab", "train", Path(recipe).name]
    flags: dict[str, object] = {"--data": source.name if source else "DATA", "--out": folder.name}
    flags |= {"--source-column": source_column, "--target-column": target_column}
    flags |= {"--epochs": epochs, "--seed": seed, "--all-rows": all_rows, "--bfloat16": bfloat16}
    for flag, value in flags.items():
        if value is not None and value is not False:
            words += [flag] if value is True else [flag, str(value)]
    request = Request(source, folder, shlex.join(words), overwrite, restart, stop_after, bfloat16)
    try:
        train(adjusted, request, say, on_batch)
    except OSError as error:
        raise Refusal(f"Training cannot go on: {error}") from error
    return None if stop_after else load(folder)


def quick_train(
    text: str,
    *,
    cell: Cell = "lstm",
    size: "Size" = "medium",
    out: Place | None = None,
    overwrite: bool = False,
) -> "Learning":
    """Train on a text's lines as the Train tab does, and save the model in the folder `out`.

    Returns the losses of each epoch as `history`, and what it wrote after each as `samples`.
    """
    from core.files.lyrics import read_lyrics
    from core.training.quick import QuickOptions, learn
    from core.training.saving import check_destination

    asked = QuickOptions(cell=cell, size=size)
    checked_lines(text)
    lines = checked_lines("\n".join(read_lyrics(text).lines))
    if not isinstance(out, str | PathLike | None):
        raise Refusal("out must be the path of a folder.")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(out or Path(scratch, "my-model")).resolve()
            check_destination(folder, overwrite)  # now, and not after the training
            learnt = Path(scratch, "new", folder.name)
            learnt.parent.mkdir()
            *_, learning = learn(lines, asked.cell, asked.size, learnt, lambda: False)
            with writing(folder) as draft:
                shutil.copytree(learnt, draft, dirs_exist_ok=True)
                check_destination(folder, overwrite)
    except OSError as error:
        raise Refusal(f"Training cannot go on: {error}") from error
    return learning


def evaluate(
    model: Place, *, data: Place, split: Literal["test", "valid"] = "test"
) -> list[Figure]:
    """Measure a model beside simple baselines, on a folder of data or on one file."""
    from core.training.evaluate import evaluate
    from core.training.recipe import recipe_of

    folder = find_folder(model)
    return evaluate(Loaded.load(folder), recipe_of(read_manifest(folder)), _existing(data), split)


class MemoryExperiment(Result, memory.MemoryExperiment):
    def to_frame(self) -> "DataFrame":
        """A row for each cell at each measuring: its accuracy, and its gradient by steps back."""
        header, *rows = self.rows()
        return table([dict(zip(header, row, strict=True)) for row in rows])


def memory_experiment(
    *, distance: int = memory.DISTANCE, seed: int = 0, keep_bias: bool = True
) -> MemoryExperiment:
    """Train an RNN, an LSTM and a GRU to recall a letter from `distance` steps back."""
    from core.training.memory import run

    *_, result = run(memory.MemoryOptions(distance=distance, seed=seed, keep_bias=keep_bias))
    return MemoryExperiment(result)


def card(model: Place) -> Manifest:
    """What a model's folder says of it: its `parameters`, its training `run` and test `figures`."""
    return read_manifest(find_folder(model))


def _existing(data: Place) -> Path:
    if not Path(data).exists():
        raise Refusal(f"There is no file or folder '{fspath(data)}'.")
    return Path(data).resolve()
