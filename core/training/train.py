"""`seqlab train`: run the stages in a work folder, and go on from wherever they stopped."""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn
from safetensors.numpy import save

from core import folder as files
from core import runtime
from core.errors import Refusal
from core.model import Model
from core.spec import ModelSpec
from core.tables import read_bytes
from core.training.card import write_card
from core.training.recipe import Recipe

Stage = Literal["prepare", "fit"]
PREPARED = "prepared.json"


def train(
    recipe: Recipe,
    data: Path | None,
    out: Path,
    command: str,
    console: Console,
    overwrite: bool = False,
    restart: bool = False,
    stop_after: Stage | None = None,
) -> None:
    """`data` may be left out once the work folder is prepared."""
    _check_destination(out, overwrite)
    work = out.with_name(f"{out.name}.training")
    if restart:
        shutil.rmtree(work, ignore_errors=True)
    run = _prepared(recipe, data, work, console)
    if stop_after == "prepare":
        return console.print(f"Prepared in {work.name}. Run the command again to train.")
    weights, history = _fit_with_progress(recipe, work, console)
    if stop_after == "fit":
        return console.print(f"Trained in {work.name}. Run the command again to save the model.")

    threads = int(os.environ.get("TF_NUM_INTRAOP_THREADS") or os.cpu_count() or 1)
    is_cpu = runtime.default_device() == "CPU"
    hardware = f"{threads} CPU core{'s' * (threads > 1)}" if is_cpu else "a GPU"
    tables = (recipe.for_other_data() if data and data.is_file() else recipe).model_dump()
    manifest = files.Manifest(
        model=ModelSpec(**{key: tables.pop(key) for key in ModelSpec.model_fields}),
        parameters=sum(weight.size for weight in weights.values()),
        recipe=tables,
        run={"command": command, "hardware": hardware, **run, "history": history},
    )
    with files.writing(out) as draft:
        for vocabulary in (*work.glob("source.*"), *work.glob("target.*")):
            shutil.copy(vocabulary, draft)
        (draft / files.WEIGHTS).write_bytes(save(weights))
        _describe(draft, out.name, manifest)
    shutil.rmtree(work)
    console.print(f"Saved {out.name}: {manifest.parameters:,} parameters.")

    if data and (data / recipe.data.test).is_file():
        from core.training.evaluate import evaluate

        with console.status("Measuring on the test split"):
            save_figures(out, evaluate(Model.load(out), recipe, data))
    return None


def recipe_of(manifest: files.Manifest) -> Recipe:
    return Recipe.model_validate(manifest.model.model_dump() | manifest.recipe)


def save_figures(folder: Path, figures: Sequence[files.Figure]) -> None:
    manifest = files.read_manifest(folder).model_copy(update={"figures": tuple(figures)})
    _describe(folder, folder.name, manifest)


def _describe(folder: Path, name: str, manifest: files.Manifest) -> None:
    files.write_manifest(folder, manifest)
    files.replace_text(folder / files.CARD, write_card(name, manifest))


def _check_destination(out: Path, overwrite: bool) -> None:
    if (out / files.MANIFEST).is_file():
        if not overwrite:
            raise Refusal(f"{out.name} already holds a model. Add --overwrite to replace it.")
        own = {
            files.MANIFEST,
            files.WEIGHTS,
            files.CARD,
            "source.json",
            "source.spm",
            "target.json",
        }
        if others := {path.name for path in out.iterdir() if path.name[0] != "."} - own:
            raise Refusal(
                f"{out.name} also holds {min(others)}, which would be lost. Move it first."
            )
    elif out.exists() and (out.is_file() or any(out.iterdir())):
        raise Refusal(f"{out.name} exists and is not a model. Give --out a new or empty folder.")


def _prepared(recipe: Recipe, data: Path | None, work: Path, console: Console) -> dict[str, Any]:
    """Prepare unless that is done. A checkpoint is never resumed with another recipe or data."""
    made_from = fingerprints(recipe, data)
    if (work / PREPARED).is_file():
        done = json.loads((work / PREPARED).read_bytes())
        if changed := [part for part, mark in made_from.items() if done["made_from"][part] != mark]:
            raise Refusal(
                f"{work.name} holds an unfinished run, and the {changed[0]} has changed since. "
                "Add --restart to discard that run."
            )
        console.print(f"Resuming from {work.name}.")
        return dict(done["counts"])
    if data is None:
        raise Refusal("Give the training data with --data.")
    from core.training.prepare import prepare

    with files.writing(work) as draft, console.status("Preparing the data"):
        counts = prepare(recipe, data, draft, console.print)
        (draft / PREPARED).write_text(json.dumps({"made_from": made_from, "counts": counts}))
    return counts


def fingerprints(recipe: Recipe, data: Path | None) -> dict[str, str]:
    """Hashes of all that shapes the weights. Descriptions and decoding defaults do not."""
    from core.training.corpus import training_files

    shaping = recipe.model_dump_json(exclude={"description", "decoding", "card"})
    marks = {"recipe": hashlib.sha256(shaping.encode())}
    if data:
        marks["data"] = hashlib.sha256()
        for path in training_files(data, recipe.data):
            marks["data"].update(read_bytes(path))
    return {part: mark.hexdigest() for part, mark in marks.items()}


def _fit_with_progress(
    recipe: Recipe, work: Path, console: Console
) -> tuple[dict[str, Any], list[dict[str, float]]]:
    from core.networks.build import named_weights
    from core.training.fit import fit

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True) as progress:
        bar = progress.add_task("Training", total=1)
        network, history = fit(
            recipe,
            work,
            lambda done, loss: progress.update(bar, completed=done, description=f"Loss {loss:.3f}"),
            lambda number, epoch: console.print(
                f"Epoch {number}: loss {epoch['loss']:.3f}, "
                f"validation loss {epoch['valid_loss']:.3f}, {epoch['seconds']:.0f} s"
            ),
        )
    weights = {name: w.numpy().astype("float16") for name, w in named_weights(network).items()}
    return weights, history
