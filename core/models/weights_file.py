"""The weights on disk: a matrix as 8-bit whole numbers with a scale for each row."""

import hashlib
import io
from pathlib import Path

import numpy as np

from core.models.folder import OLD_WEIGHTS, WEIGHTS, Manifest

Named = dict[str, np.ndarray]
SCALE = ":scale"  # ends the name of a matrix's scales


def quantized(weights: Named) -> Named:
    """The largest weight of each row becomes ±127, and the rest are rounded in proportion."""
    stored = {}
    for name, weight in weights.items():
        stored[name] = weight
        if weight.ndim == 2 and weight.dtype.kind == "f":
            scale = np.maximum(abs(weight).max(axis=1, keepdims=True), 1e-12) / np.float32(127)
            stored |= {name: np.round(weight / scale).astype(np.int8), name + SCALE: scale}
    return stored


def write_weights(folder: Path, stored: Named) -> str:
    """Returns the file's checksum. Counts are whole numbers, which pack well; weights do not."""
    are_counts = all(array.dtype.kind != "f" for array in stored.values())
    save = np.savez_compressed if are_counts else np.savez
    save(folder / WEIGHTS, allow_pickle=False, **stored)
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()


def read_stored(folder: Path, manifest: Manifest) -> Named:
    if manifest.format_version == 1:
        return _read_format_1(folder)
    content = (folder / WEIGHTS).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest.checksum:
        raise ValueError("its checksum is wrong")
    return dict(np.load(io.BytesIO(content)))


def dequantized(stored: Named) -> Named:
    weights = {}
    for name, array in stored.items():
        if name + SCALE in stored:
            weights[name] = array * stored[name + SCALE]
        elif not name.endswith(SCALE):
            weights[name] = array.astype(np.float32) if array.dtype.kind == "f" else array
    return weights


def _read_format_1(folder: Path) -> Named:
    """It has no checksum. But a copy that broke off leaves zeros, and training never does."""
    from safetensors.numpy import load

    content = (folder / OLD_WEIGHTS).read_bytes()
    stored = {name.replace("loop.cell.", ""): array for name, array in load(content).items()}
    matrices = [array for array in stored.values() if array.ndim == 2 and array.shape[1] > 1]
    if not all(matrix.view(np.uint16).any(axis=1).all() for matrix in matrices):
        raise ValueError("part of it is zeros")
    return stored
