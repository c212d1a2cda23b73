"""The model folder: both formats open, and damage is named."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from core.models.folder import read_manifest, replacing
from core.models.model import Model
from core.models.upgrade import upgrade
from core.models.weights_file import dequantized, quantized
from core.text.korean import decompose
from core.text.subwords import SubwordVocabulary, pieces_of
from core.training.recipe import recipe_of

TESTS = Path(__file__).parent
CASES = [
    (answers.parent / name, *case)
    for answers in sorted(TESTS.glob("format-*/answers.json"))
    for name, *case in json.loads(answers.read_bytes())
]
PIECES = (TESTS / "format-1/translator/source.spm").read_bytes()


@pytest.mark.parametrize(("folder", "task", "text", "expected"), CASES)
def test_a_saved_folder_answers_as_it_did(seqlab, tmp_path, folder, task, text, expected):
    assert recipe_of(read_manifest(folder)).data.target_columns
    upgrade(folder, tmp_path / "copy")
    assert read_manifest(tmp_path / "copy").format_version == 2
    for model in (folder, tmp_path / "copy"):
        assert seqlab(task, text, "--model", model)[:2] == (0, expected + "\n")


def half_zeroed(data):
    return data[: len(data) // 2].ljust(len(data), b"\0")


@pytest.mark.parametrize(
    ("version", "file", "damage", "message"),
    [
        (1, "weights.safetensors", lambda data: data[:500], "weights.safetensors is missing, cut"),
        (1, "weights.safetensors", half_zeroed, "part of it is zeros"),
        (2, "weights.npz", half_zeroed, "checksum"),
        (2, "weights.npz", lambda data: data[:200] + b"\1" + data[201:], "checksum"),
        (2, "target.json", lambda data: data[:50], "vocabulary is missing, cut short"),
        (2, "target.json", lambda data: data.replace(b'"<unk>", ', b""), "should have the shape"),
        (2, "model.json", lambda data: data.replace(b'version": 2', b'version": 3'), "Upgrade Seq"),
    ],
)
def test_a_damaged_model_gets_its_cause_named(tmp_path, version, file, damage, message):
    folder = shutil.copytree(TESTS / f"format-{version}/lines", tmp_path / "mine")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(Refusal, match=message):
        Model.load(folder)


@given(st.integers(0, 999))
def test_eight_bits_keep_each_weight_to_a_254th_of_its_rows_largest(seed):
    rng = np.random.default_rng(seed)
    matrix = (rng.normal(size=(4, 9)) * [[0], [1e-3], [1], [50]]).astype("float32")
    stored = quantized({"kernel": matrix, "bias": matrix[2]})
    read = dequantized(stored)
    assert stored["kernel"].dtype == np.int8 and (read["bias"] == matrix[2]).all()
    assert (abs(read["kernel"] - matrix) <= abs(matrix).max(axis=1, keepdims=True) / 253).all()


@given(st.text("톰은메리는간다온잔뷁aZ9", min_size=1, max_size=12))
def test_our_byte_pair_merges_are_sentencepieces(word):
    theirs = sentencepiece.SentencePieceProcessor(model_proto=PIECES).encode(decompose(word))
    assert SubwordVocabulary(pieces_of(PIECES)).encode(word) == theirs


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, fault):
    (path := tmp_path / "checkpoint.npz").write_text("old")
    expected = Refusal if isinstance(fault, OSError) else KeyboardInterrupt
    with pytest.raises(expected), replacing(path) as partial:
        partial.write_text("half")
        raise fault
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
