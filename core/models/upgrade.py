"""Copy a model folder in the newest format, with the very same numbers."""

import shutil
from pathlib import Path

from core.models import folder as files
from core.models.model import Model
from core.models.weights_file import read_stored, write_weights


def upgrade(folder: Path, out: Path) -> None:
    """The copy opens with NumPy alone, as the static site needs."""
    model, manifest = Model.load(folder, "CPU"), files.read_manifest(folder)
    with files.writing(out) as draft:
        for name in files.OWN_FILES - {files.OLD_WEIGHTS, files.OLD_PIECES}:
            if (folder / name).is_file():
                shutil.copyfile(folder / name, draft / name)
        if (folder / files.OLD_PIECES).exists():
            model.source.save(draft, "source")
        checksum = write_weights(draft, read_stored(folder, manifest))
        newest = {"format_version": files.FORMAT_VERSION, "checksum": checksum}
        files.write_manifest(draft, manifest.model_copy(update=newest))
