"""`seqlab train`: run the stages in a work folder, and go on from wherever they stopped."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.engines import runtime
from core.errors import Refusal
from core.files.reading import read_bytes
from core.models import folder as files
from core.models.card import size_of
from core.models.model import Model
from core.models.plots import SIDES
from core.training.corpus import read_splits, training_files
from core.training.counting import Counted, count_rows
from core.training.fit import Fit
from core.training.prepare import prepare
from core.training.recipe import Recipe
from core.training.saving import check_destination, save_model
from core.training.survey import as_bars
from core.training.teaching.teach import teach
from core.training.timetable import OnBatch

Say = Callable[[str], None]
PREPARED = "prepared.json"
EPOCH_LINE = "Epoch {}: loss {loss:.3f}, validation loss {valid_loss:.3f}, {seconds:.0f} s"


@dataclass(frozen=True)
class Request:
    data: Path | None  # may be left out once the work folder is prepared
    out: Path
    command: str  # for the card
    overwrite: bool = False
    restart: bool = False
    stop_after: str | None = None
    bfloat16: bool = False


def train(recipe: Recipe, asked: Request, say: Say, on_batch: OnBatch) -> None:
    data, out = asked.data, asked.out
    check_destination(out, asked.overwrite)
    work = out.with_name(f"{out.name}.training")
    if work.exists() and not (work / PREPARED).is_file():
        raise Refusal(f"{work.name} is in the way, and is no run of SeqLab's. Move it first.")
    if asked.restart:
        files.discard(work)
    run, is_own_file = _prepared(recipe, data, work, say)
    if asked.stop_after == "prepare":
        return say(f"Prepared in {work.name}. Run the command again to train.")
    if asked.bfloat16 and runtime.has_tensorflow():
        from core.engines.tensorflow_devices import multiply_in_bfloat16

        multiply_in_bfloat16()
    is_taught = recipe.teacher and recipe.network.kind != "n-gram"  # counts are of real lines only
    teaching = teach(recipe, work, asked.bfloat16, on_batch, say) if is_taught else None
    if asked.stop_after == "teach":
        return say(f"Ready in {work.name}. Run the command again to train.")
    fit = _fitted(recipe, work, say, on_batch)
    if asked.stop_after == "fit":
        return say(f"Trained in {work.name}. Run the command again to save the model.")

    def measure(folder: Path) -> Sequence[files.Figure]:
        if not data or not (data / recipe.data.test).is_file():
            return ()
        from core.training.evaluate import evaluate

        say("Measuring on the test split.")
        return evaluate(Model.load(folder), recipe, data)

    described = recipe.for_other_data() if is_own_file else recipe
    run = run.model_copy(update={"command": asked.command, "teacher_seconds": teaching})
    manifest = save_model(described, fit, run, work, out, asked.overwrite, measure)
    files.discard(work)
    plots = " and ".join(p for p in (files.LOSS_PLOT, files.LENGTH_PLOT) if (out / p).exists())
    return say(f"Saved {out.name}: {size_of(manifest)}. Its card, {files.CARD}, shows {plots}.")


def _fitted(recipe: Recipe, work: Path, say: Say, on_batch: OnBatch) -> Fit | Counted:
    if recipe.network.kind == "n-gram":
        counted = count_rows(recipe, recipe.network, work)
        say(EPOCH_LINE.format(1, **counted.history[0]))
        return counted
    fit = Fit(recipe, work)
    for done, loss, ends_epoch in fit.with_checkpoints():
        on_batch(done, loss)
        if ends_epoch:
            say(EPOCH_LINE.format(len(fit.history), **fit.history[-1]))
    return fit


def _prepared(recipe: Recipe, data: Path | None, work: Path, say: Say) -> tuple[files.Run, bool]:
    """Prepare unless that is done. A checkpoint is never resumed with another recipe or data."""
    made_from = fingerprints(recipe, data)
    if (work / PREPARED).is_file():
        done = json.loads((work / PREPARED).read_bytes())
        if changed := [
            part for part, mark in made_from.items() if done["made_from"].get(part) != mark
        ]:
            raise Refusal(
                f"{work.name} holds an unfinished run, and the {changed[0]} has changed since. "
                "Add --restart to discard that run."
            )
        say(f"Resuming from {work.name}.")
        return files.Run(**done["run"]), done["is_own_file"]
    if data is None:
        raise Refusal("Give the training data with --data.")
    say("Preparing the data.")
    with files.writing(work) as draft:
        run = prepare(recipe, read_splits(data, recipe, say), draft, data.is_file())
        done = {"made_from": made_from, "run": run.model_dump(), "is_own_file": data.is_file()}
        (draft / PREPARED).write_text(json.dumps(done))
    for side, histogram in run.lengths.items():
        say(f"{SIDES[side]}:\n{as_bars(histogram)}")
    for reason, count in run.dropped.items():
        say(f"Dropped {count:,} rows: {reason}.")
    say(f"Training on {sum(run.rows.values()):,} rows.")
    return run, data.is_file()


def fingerprints(recipe: Recipe, data: Path | None) -> dict[str, str]:
    """Hashes of all that shapes the weights. Descriptions and decoding defaults do not."""
    # Without the defaults, a release that adds a key can still resume a run.
    shaping = recipe.model_dump_json(
        exclude={"description", "decoding", "card"}, exclude_defaults=True
    )
    marks = {"recipe": hashlib.sha256(shaping.encode())}
    if data:
        marks["data"] = hashlib.sha256()
        for path in training_files(data, recipe.data):
            marks["data"].update(read_bytes(path))
    return {"format": str(files.FORMAT_VERSION)} | {
        k: mark.hexdigest() for k, mark in marks.items()
    }
