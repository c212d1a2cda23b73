"""From a trained network to a model folder, without ever harming what is there."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from core.errors import Refusal
from core.models import folder as files
from core.models import plots
from core.models.card import write_card
from core.models.spec import ModelSpec
from core.models.weights_file import quantized, write_weights
from core.training.counting import Counted
from core.training.fit import Fit
from core.training.recipe import Recipe


def save_model(
    recipe: Recipe,
    fit: Fit | Counted,
    run: files.Run,
    work: Path,
    out: Path,
    overwrite: bool = False,
    measure: Callable[[Path], Sequence[files.Figure]] = lambda folder: (),
) -> files.Manifest:
    """The folder appears whole, test figures and all, or not at all."""
    if isinstance(fit, Counted):
        weights, parameters, hardware = fit.arrays, fit.ngrams, "1 CPU core"
    else:
        weights, hardware = fit.learner.learnt(), fit.learner.hardware
        parameters = sum(weight.size for weight in weights.values())
    tables, ended = recipe.model_dump(), {"hardware": hardware, "history": fit.history}
    with files.writing(out) as draft:
        for name in files.PREPARED_FILES:
            if (work / name).exists():
                shutil.copy(work / name, draft)
        manifest = files.Manifest(
            model=ModelSpec(**{key: tables.pop(key) for key in ModelSpec.model_fields}),
            parameters=parameters,
            checksum=write_weights(draft, quantized(weights)),
            recipe=tables,
            run=run.model_copy(update=ended | {"held_out_epochs": recipe.held_out_epochs}),
        )
        files.write_manifest(draft, manifest)
        manifest = manifest.model_copy(update={"figures": tuple(measure(draft))})
        describe(draft, out.name, manifest)
        check_destination(out, overwrite)  # hours may have passed since the first check
    return manifest


def describe(folder: Path, name: str, manifest: files.Manifest) -> None:
    files.write_manifest(folder, manifest)
    files.replace_text(folder / files.CARD, write_card(name, manifest))
    if not manifest.is_counted:
        losses = plots.loss_plot(manifest.run.history, manifest.held_out_epochs)
        files.replace_text(folder / files.LOSS_PLOT, losses)
    if lengths := manifest.run.lengths:
        files.replace_text(folder / files.LENGTH_PLOT, plots.length_plot(lengths))


def check_destination(out: Path, overwrite: bool) -> None:
    files.recover(out)
    if (out / files.MANIFEST).is_file():
        if not overwrite:
            raise Refusal(f"{out.name} already holds a model. Add --overwrite to replace it.")
        if others := {path.name for path in out.iterdir()} - files.OWN_FILES - {".DS_Store"}:
            raise Refusal(
                f"{out.name} also holds {min(others)}, which would be lost. Move it first."
            )
    elif out.exists() and (out.is_file() or any(out.iterdir())):
        raise Refusal(f"{out.name} exists and is not a model. Give --out a new or empty folder.")
