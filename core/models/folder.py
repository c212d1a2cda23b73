"""The model folder: model.json, vocabularies, weights and a card. No pickle."""

import json
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from typing_extensions import TypedDict  # the one that pydantic takes on Python 3.11

from core.errors import Phrase, Refusal
from core.models.spec import ModelSpec, Section

FORMAT_VERSION = 2
MANIFEST, WEIGHTS, CARD = "model.json", "weights.npz", "README.md"
OLD_WEIGHTS, OLD_PIECES = "weights.safetensors", "source.spm"  # of format 1
SEEN, VOTES, DICTIONARY = "seen.npy", "votes.npy", "dictionary.tsv"
LOSS_PLOT, LENGTH_PLOT = "loss.svg", "lengths.svg"
PREPARED_FILES = {"source.json", "target.json", SEEN, VOTES, DICTIONARY}  # before the weights
OWN_FILES = PREPARED_FILES | {
    MANIFEST,
    WEIGHTS,
    CARD,
    OLD_WEIGHTS,
    OLD_PIECES,
    LOSS_PLOT,
    LENGTH_PLOT,
}
THIS_MODEL = "this model"  # among the systems of its figures
BLEU_BY_LENGTH = {  # the fewest and the most words of the input, split at spaces
    Phrase("BLEU, 1–3 words"): (1, 3),
    Phrase("BLEU, 4–6 words"): (4, 6),
    Phrase("BLEU, 7+ words"): (7, math.inf),
}


class Figure(Section):
    """One measurement, in percent or as a perplexity, with its 95% interval."""

    rows: str  # what it was measured on
    metric: str
    system: str  # "this model", or a baseline
    value: float
    interval: tuple[float, float] | None = None


class Epoch(TypedDict):
    loss: float
    valid_loss: float
    seconds: float


class Histogram(TypedDict):
    width: int  # of a bar, in words
    counts: list[int]


class Run(Section):
    """The record of the training run that made a model."""

    command: str = ""
    hardware: str = ""
    rows: dict[str, int]  # from each source
    dropped: dict[str, int]  # for each reason
    lengths: dict[str, Histogram] = {}  # of each side
    history: list[Epoch] = []
    held_out_epochs: int | None = None
    teacher_seconds: float | None = None

    @property
    def minutes(self) -> float:
        return sum(epoch["seconds"] for epoch in self.history) / 60


class Manifest(Section):
    format_version: int = FORMAT_VERSION
    model: ModelSpec
    parameters: int
    checksum: str = ""  # the SHA-256 of the weights file, from format 2
    recipe: dict[str, Any]  # its data, training and card tables
    run: Run
    figures: tuple[Figure, ...] = ()

    @property
    def is_counted(self) -> bool:
        """Its parameters are then the n-grams that it keeps, and its one epoch is the counting."""
        return self.model.network.kind == "n-gram"

    @property
    def weights_file(self) -> str:
        return OLD_WEIGHTS if self.format_version == 1 else WEIGHTS

    @property
    def held_out_epochs(self) -> int:
        """For how long the validation rows were kept out of training."""
        if self.run.held_out_epochs is not None:
            return self.run.held_out_epochs
        return 0 if self.recipe["data"]["all_rows"] else len(self.run.history)


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise Refusal("'{name}' is not a model folder: it has no model.json.", name=folder.name)
    with reading(folder, MANIFEST):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise Refusal(
                "The model '{model}' has format version {found}, and this SeqLab reads up to "
                "version {known}. Upgrade SeqLab.",
                model=folder.name,
                found=stored["format_version"],
                known=FORMAT_VERSION,
            )
        return Manifest.model_validate(stored)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    replace_text(folder / MANIFEST, json.dumps(manifest.model_dump(), ensure_ascii=False, indent=1))


def replace_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text.rstrip() + "\n", "utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this gives. It then takes the place of `path`, whole or not at all."""
    partial = path.with_name(f".partial-{path.name}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        reason = error.strerror or str(error)
        raise Refusal(
            "{name} cannot be written: {reason}.", name=path.name, reason=reason
        ) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def reading(folder: Path, what: str) -> Iterator[None]:
    """Whatever goes wrong while a model's file is parsed, the message names that file."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        reason = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise Refusal(
            "The model '{model}' cannot be opened: its {file} is missing, cut short or damaged "
            "({reason}). Copy the folder again.",
            model=folder.name,
            file=what,
            reason=reason or type(error).__name__,
        ) from error


@contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """Fill a draft beside `folder`, which then takes its place whole."""
    draft, previous = _beside(folder, "draft"), _beside(folder, "previous")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        if folder.exists():
            shutil.rmtree(previous, ignore_errors=True)
            folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def recover(folder: Path) -> None:
    """If a process was killed between the two renames of `writing`, put the old folder back."""
    if folder.name and not folder.exists() and (previous := _beside(folder, "previous")).is_dir():
        previous.rename(folder)


def discard(folder: Path) -> None:
    """Rename, then delete, so that no half of the folder is ever taken for the whole."""
    shutil.rmtree(doomed := _beside(folder, "discarded"), ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(doomed))


def _beside(folder: Path, ending: str) -> Path:
    return folder.with_name(f".{folder.name}.{ending}")
