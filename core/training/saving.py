"""From a trained network to a model folder, without ever harming what is there."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors.numpy import save

from core.engines import runtime
from core.errors import Refusal
from core.models import folder as files
from core.models import plots
from core.models.card import write_card
from core.models.spec import ModelSpec
from core.training.recipe import Recipe

if TYPE_CHECKING:
    from core.networks.build import Network

PREPARED_FILES = ("source.json", "source.spm", "target.json", files.SEEN, files.VOTES)
OWN_FILES = {
    *PREPARED_FILES, files.MANIFEST, files.WEIGHTS, files.CARD, files.LOSS_PLOT, files.LENGTH_PLOT
}  # fmt: skip


def save_model(
    recipe: Recipe,
    network: "Network",
    run: dict[str, Any],
    work: Path,
    out: Path,
    overwrite: bool = False,
    measure: Callable[[Path], Sequence[files.Figure]] = lambda folder: (),
) -> files.Manifest:
    """The folder appears whole, test figures and all, or not at all."""
    from core.networks.build import named_weights

    weights = {name: w.numpy().astype("float16") for name, w in named_weights(network).items()}
    threads = int(os.environ.get("TF_NUM_INTRAOP_THREADS") or runtime.cores())
    is_cpu = runtime.device_of(network.weights).startswith("CPU")
    tables = recipe.model_dump()
    manifest = files.Manifest(
        model=ModelSpec(**{key: tables.pop(key) for key in ModelSpec.model_fields}),
        parameters=sum(weight.size for weight in weights.values()),
        recipe=tables,
        run={
            "hardware": f"{threads} CPU core{'s' * (threads > 1)}" if is_cpu else "a GPU",
            "held_out_epochs": recipe.held_out_epochs,
            **run,
        },
    )
    with files.writing(out) as draft:
        for name in PREPARED_FILES:
            if (work / name).exists():
                shutil.copy(work / name, draft)
        (draft / files.WEIGHTS).write_bytes(save(weights))
        files.write_manifest(draft, manifest)
        manifest = manifest.model_copy(update={"figures": tuple(measure(draft))})
        describe(draft, out.name, manifest)
        check_destination(out, overwrite)  # hours may have passed since the first check
    return manifest


def describe(folder: Path, name: str, manifest: files.Manifest) -> None:
    files.write_manifest(folder, manifest)
    files.replace_text(folder / files.CARD, write_card(name, manifest))
    losses = plots.loss_plot(manifest.run["history"], manifest.held_out_epochs)
    files.replace_text(folder / files.LOSS_PLOT, losses)
    if lengths := manifest.run.get("lengths"):
        files.replace_text(folder / files.LENGTH_PLOT, plots.length_plot(lengths))


def check_destination(out: Path, overwrite: bool) -> None:
    files.recover(out)
    if (out / files.MANIFEST).is_file():
        if not overwrite:
            raise Refusal(f"{out.name} already holds a model. Add --overwrite to replace it.")
        if others := {path.name for path in out.iterdir()} - OWN_FILES - {".DS_Store"}:
            raise Refusal(
                f"{out.name} also holds {min(others)}, which would be lost. Move it first."
            )
    elif out.exists() and (out.is_file() or any(out.iterdir())):
        raise Refusal(f"{out.name} exists and is not a model. Give --out a new or empty folder.")
