"""`seqlab train`: run the stages in a work folder, and go on from wherever they stopped."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from core.errors import Refusal
from core.files.reading import read_bytes
from core.models import folder as files
from core.models.model import Model
from core.training.recipe import Recipe
from core.training.saving import check_destination, save_model
from core.training.teaching.teach import teach
from core.training.timetable import OnBatch

if TYPE_CHECKING:
    from core.networks.build import Network

Stage = Literal["prepare", "teach", "fit"]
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
    bfloat16: bool = False,
) -> None:
    """`data` may be left out once the work folder is prepared."""
    check_destination(out, overwrite)
    work = out.with_name(f"{out.name}.training")
    if work.exists() and not (work / PREPARED).is_file():
        raise Refusal(f"{work.name} is in the way, and is no run of SeqLab's. Move it first.")
    if restart:
        files.discard(work)
    run = _prepared(recipe, data, work, console)
    if stop_after == "prepare":
        return console.print(f"Prepared in {work.name}. Run the command again to train.")
    if recipe.teacher:
        with _progress("Teaching", console) as on_batch:
            run["teacher_seconds"] = teach(recipe, work, bfloat16, on_batch, console.print)
    if stop_after == "teach":
        return console.print(f"Ready in {work.name}. Run the command again to train.")
    network, history = _fit_with_progress(recipe, work, console)
    if stop_after == "fit":
        return console.print(f"Trained in {work.name}. Run the command again to save the model.")

    def measure(folder: Path) -> Sequence[files.Figure]:
        if not data or not (data / recipe.data.test).is_file():
            return ()
        from core.training.evaluate import evaluate

        with console.status("Measuring on the test split"):
            return evaluate(Model.load(folder), recipe, data)

    described = recipe.for_other_data() if run.pop("own_file", False) else recipe
    run = {"command": command, **run, "history": history}
    manifest = save_model(described, network, run, work, out, overwrite, measure)
    files.discard(work)
    return console.print(
        f"Saved {out.name}: {manifest.parameters:,} parameters. "
        f"Its card, {files.CARD}, shows {files.LOSS_PLOT} and {files.LENGTH_PLOT}."
    )


def recipe_of(manifest: files.Manifest) -> Recipe:
    return Recipe.model_validate(manifest.model.model_dump() | manifest.recipe)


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
        counts = prepare(recipe, data, draft, console.print) | {"own_file": data.is_file()}
        (draft / PREPARED).write_text(json.dumps({"made_from": made_from, "counts": counts}))
    return counts


def fingerprints(recipe: Recipe, data: Path | None) -> dict[str, str]:
    """Hashes of all that shapes the weights. Descriptions and decoding defaults do not."""
    from core.training.corpus import training_files

    # Without the defaults, a release that adds a key can still resume a run.
    shaping = recipe.model_dump_json(
        exclude={"description", "decoding", "card"}, exclude_defaults=True
    )
    marks = {"recipe": hashlib.sha256(shaping.encode())}
    if data:
        marks["data"] = hashlib.sha256()
        for path in training_files(data, recipe.data):
            marks["data"].update(read_bytes(path))
    return {part: mark.hexdigest() for part, mark in marks.items()}


def _fit_with_progress(
    recipe: Recipe, work: Path, console: Console
) -> tuple["Network", list[dict[str, float]]]:
    from core.training.fit import fit

    line = "Epoch {}: loss {loss:.3f}, validation loss {valid_loss:.3f}, {seconds:.0f} s"
    with _progress("Training", console) as on_batch:
        return fit(
            recipe,
            work,
            on_batch,
            lambda _, history: console.print(line.format(len(history), **history[-1])),
        )


@contextmanager
def _progress(title: str, console: Console) -> Iterator[OnBatch]:
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True) as progress:
        bar = progress.add_task(title, total=1)
        yield lambda done, loss: progress.update(
            bar, completed=done, description=f"Loss {loss:.3f}"
        )
