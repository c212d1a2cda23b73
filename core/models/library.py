"""The models on offer, by name. Each is loaded when it is needed, and kept while there is room."""

import gc
import threading
from collections import OrderedDict
from os import PathLike, fspath
from pathlib import Path

from core.errors import Phrase, Refusal
from core.models.families import FAMILIES
from core.models.folder import MANIFEST, Manifest, read_manifest, recover
from core.models.model import Model
from core.models.spec import Task

SHIPPED = Path(__file__).parents[2] / "weights"
DEFAULTS: dict[Task, str] = {"summarize": "reviews", "translate": "ko-en", "next": "headlines-lstm"}
PURPOSES: dict[Task, Phrase] = {
    "summarize": Phrase("summarizes reviews"),
    "translate": Phrase("translates"),
    "next": Phrase("predicts the next word"),
}


class Library:
    most_parameters = 30_000_000  # in memory, at 4 bytes each. A model loads again in a moment

    def __init__(self, extra: Path | None = None) -> None:
        """`extra` is a model folder or a folder of them. These win over shipped ones."""
        self.folders = _model_folders(SHIPPED)
        if extra is not None:
            if not (added := _model_folders(extra.resolve())):
                raise Refusal("There is no model folder in '{name}'.", name=str(extra))
            self.folders |= added
        ladder = [name for family in FAMILIES.values() for name in family if name in self.folders]
        self.folders = {name: self.folders[name] for name in ladder} | self.folders
        self._loaded: OrderedDict[str, Model] = OrderedDict()  # the latest to be used comes last
        self._in_use: set[str] = set()  # these stay in memory, however large
        self.loading = threading.Lock()

    def manifests(self) -> tuple[dict[str, Manifest], list[str]]:
        """The models that describe themselves, and a message for each one that does not."""
        manifests, faults = {}, []
        for name, folder in self.folders.items():
            try:
                manifests[name] = read_manifest(folder)
            except Refusal as refusal:
                faults.append(str(refusal))
        return manifests, faults

    def device(self) -> str:
        """Where the weights that are loaded so far really are."""
        return ", ".join(sorted({model.stepper.device for model in list(self._loaded.values())}))

    def folder(self, name: str) -> Path:
        if not isinstance(name, str) or name not in self.folders:
            raise Refusal(
                "There is no such model. Choose from: {names}.", names=", ".join(self.folders)
            )
        return self.folders[name]

    def load(self, name: str, task: Task | None) -> Model:
        """Only names are taken, so a visitor cannot point at a path on the server."""
        folder = self.folder(name)
        with self.loading:
            if name not in self._loaded:
                self._make_room_for(name)
                self._loaded[name] = Model.load(folder)
            self._loaded.move_to_end(name)
            model = self._loaded[name]
        return for_task(model, task) if task else model

    def _make_room_for(self, name: str) -> None:
        """Let go of the models that have waited longest."""
        sizes = {n: read_manifest(self.folders[n]).parameters for n in [*self._loaded, name]}
        for other in list(self._loaded):
            if sum(sizes.values()) > self.most_parameters and other not in self._in_use:
                del self._loaded[other], sizes[other]
                gc.collect()  # a network's layers refer to one another


def find_folder(name_or_path: str | PathLike[str]) -> Path:
    """For the command, whose user may name any folder. A bare shipped name means that model."""
    if not isinstance(name_or_path, str | PathLike):
        raise Refusal("Give a model's name, or the path of its folder.")
    library = Library()
    recover(Path(name_or_path))
    if name_or_path not in library.folders and Path(name_or_path).is_dir():
        return Path(name_or_path).resolve()
    return library.folder(fspath(name_or_path))


def for_task(model: Model, task: Task) -> Model:
    if model.spec.task != task:
        raise Refusal(
            "The model '{model}' {does}. Choose one that {wanted}, such as '{default}'.",
            model=model.name,
            does=PURPOSES[model.spec.task],
            wanted=PURPOSES[task],
            default=DEFAULTS[task],
        )
    return model


def _model_folders(root: Path) -> dict[str, Path]:
    recover(root)
    for previous in root.glob(".*.previous"):
        recover(root / previous.stem[1:])
    found = (
        [root] if (root / MANIFEST).is_file() else [p.parent for p in root.glob(f"*/{MANIFEST}")]
    )
    return {folder.name: folder for folder in sorted(found) if not folder.name.startswith(".")}
