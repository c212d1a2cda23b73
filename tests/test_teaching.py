"""Distillation, from fake teachers and from tiny real ones."""

import shutil
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.folder import read_manifest
from core.models.model import Model
from core.text.vocabulary import BASE_MARKERS, END, PAD, START, WordVocabulary
from core.training.examples import Examples
from core.training.teaching import teach
from core.training.teaching.counted import Counted
from core.training.teaching.lessons import GUESSES, LONGEST, draw_evenly, write_lesson

SONG = ["red fox runs home", "blue bird sings loud", "old dog sleeps late", "green frog jumps high"]
STUDENT = """
extends = "headlines-gru"
[network]
embedding = 16
layers = [16]
output_dropout = 0.0
[training]
learning_rate = 0.03
batch_size = 8
stages = [{ epochs = 4, mix = { origin = { song = 0.001 } } }]
[teacher]
lines = 120
"""
ENSEMBLE = """
kind = "ensemble"
counts = 0.3
cells = ["gru", "lstm"]
network = { kind = "language-model", cell = "gru", embedding = 16, layers = [16] }
training = { optimizer = "adam", learning_rate = 0.03, batch_size = 4, stages = [{ epochs = 30 }] }
"""
PRETRAINED = """
kind = "pretrained"
name = '{}'
training = {{ optimizer = "adamw", batch_size = 4, stages = [{{ epochs = 60 }}] }}
"""
MODELS = """
kind = "models"
folders = ['{0}']
stock_phrases = 0.9
[data]
vocabulary_of = '{0}'
[target]
lines_in_a_row = 2
"""


class Counting:
    """Counts on from its marker to 9, and may stop after any odd number."""

    def start(self, markers):
        return self.read(np.arange(len(markers)), markers, markers - 1)

    def read(self, rows, words, before=None):
        before = self.last[rows] if before is None else before
        assert (words == before + 1).all(), "a word was given to another line"
        self.last = words
        probabilities = np.zeros((len(words), 11), np.float32)
        probabilities[:, END] = np.where(words == 9, 1, words % 2 / 2)
        probabilities[np.arange(len(words)), words + 1] = 1 - probabilities[:, END]
        return probabilities


@pytest.fixture
def taught(tmp_path):
    """The arguments that train a student of the given teacher, up to the folder after `--out`."""

    def arguments(teacher):
        (tmp_path / "song.txt").write_text("\n".join(SONG))
        (tmp_path / "tiny.toml").write_text(STUDENT + teacher)
        data = ["--data", tmp_path / "song.txt", "--all-rows"]
        return ["train", tmp_path / "tiny.toml", *data, "--out"]

    return arguments


@pytest.fixture(scope="module")
def tiny_gpt2(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    folder = tmp_path_factory.mktemp("gpt2")
    pieces = ["<|endoftext|>", "Ġ", "Ċ", *map(chr, range(33, 127))]
    numbered = {piece: number for number, piece in enumerate(pieces)}
    transformers.GPT2Tokenizer(numbered, []).save_pretrained(folder)
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.GPT2Config(vocab_size=len(pieces), **sizes)
    transformers.GPT2Model(config).save_pretrained(folder)
    return folder


@given(st.lists(st.integers(0, 50), min_size=1, max_size=30).filter(any), st.integers(0, 99))
def test_each_word_gets_its_share_of_the_guesses_to_within_one(weights, seed):
    probabilities = np.array([[0, *weights]], np.float32) / sum(weights)
    [drawn] = draw_evenly(probabilities, np.random.default_rng(seed))
    counts = np.bincount(drawn, minlength=len(weights) + 1)
    assert np.abs(counts - GUESSES * probabilities[0]).max() < 1.001
    assert not counts[probabilities[0] == 0].any()


def test_rare_words_are_guessed_as_often_as_they_should_be():
    drawn = draw_evenly(np.tile([0, 0.998, 0.002], (4000, 1)), np.random.default_rng(0))
    assert (drawn == 2).mean() == pytest.approx(0.002, rel=0.15)


def test_a_lesson_keeps_each_line_with_its_own_guesses_and_leaves_out_the_unseemly():
    markers, chance = np.array([4, 6] * 50), np.random.default_rng(0)
    lesson = write_lesson(Counting(), markers, lambda line: 9 not in line, chance)
    lines = {tuple(line[line != PAD].tolist()) for line in lesson.target}
    assert lines == {(START, 5, END), (START, 5, 6, 7, END), (START, 7, END)}
    assert lesson.guesses.shape == (len(lesson), LONGEST, GUESSES)
    after_five = lesson.guesses[lesson.target[:, :-1] == 5]
    assert (np.sort(after_five) == np.repeat([END, 6], GUESSES // 2)).all()
    for batch in lesson.batches(np.arange(len(lesson)), 8, chance):
        assert (batch.guesses == batch.target[:, 1:, None]).any(axis=-1).all()


def test_counts_correct_a_teacher_only_where_they_have_seen_the_words():
    teacher = Counted(Counting(), np.array([[START, 5, 10, END]] * 500), 11, most=0.25)
    teacher.start(np.array([4, 6]))
    after_five, after_seven = teacher.read(np.arange(2), np.array([5, 7]))
    assert after_five[[10, 6, END]] == pytest.approx([0.25, 0.375, 0.375])
    assert after_seven[[8, END]] == pytest.approx([0.5, 0.5])


def test_a_student_learns_from_an_ensemble_and_resumes_exactly(
    seqlab, taught, tmp_path, monkeypatch
):
    monkeypatch.setattr(teach, "LESSON_LINES", 50)
    command, work = taught(ENSEMBLE), tmp_path / "broken.training"
    assert seqlab(*command, tmp_path / "broken", "--stop-after", "teach")[0] == 0
    assert len(Examples.load(*work.glob("lessons/*.npz"))) == 120
    shutil.copytree(work, tmp_path / "whole.training")
    max(work.glob("lessons/*.npz")).unlink()
    assert seqlab(*command, tmp_path / "broken")[2].count("The teacher has written") == 1
    assert "The teacher has written" not in seqlab(*command, tmp_path / "whole")[2]
    whole, resumed = (tmp_path / name / "weights.npz" for name in ("whole", "broken"))
    assert whole.read_bytes() == resumed.read_bytes()
    for line in SONG:
        assert seqlab("generate", line.split()[0], "--model", whole.parent, "--words", 3)[1] == (
            line + "\n"
        )
    assert read_manifest(whole.parent).run.teacher_seconds > 0
    assert "Its teacher" in (whole.parent / "README.md").read_text()


def test_a_student_learns_from_a_model_and_keeps_its_word_table(seqlab, taught, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    assert seqlab(*taught(ENSEMBLE), old)[0] == 0
    command = taught(MODELS.format(old))
    recipe = command[1].read_text().replace("epochs = 4", "epochs = 6, rare_words = 0.5")
    command[1].write_text(recipe.replace("[training]", f"[training]\nstart_from = '{old}'"))
    assert seqlab(*command, new)[0] == 0
    for line in SONG:
        assert seqlab("generate", line.split()[0], "--model", new, "--lines", 1)[1] == line + "\n"
    tables = [Model.load(folder).weights["embedding.embeddings"] for folder in (old, new)]
    np.testing.assert_allclose(*tables, atol=1e-6)


def test_a_teacher_with_other_words_is_refused(seqlab, taught, tmp_path):
    command = taught('kind = "models"\nfolders = ["headlines-classic"]')
    assert "has other words" in seqlab(*command, tmp_path / "mine")[2]


def test_a_student_learns_from_a_fine_tuned_gpt2(seqlab, taught, tiny_gpt2, tmp_path):
    assert seqlab(*taught(PRETRAINED.format(tiny_gpt2)), tmp_path / "mine")[0] == 0
    for line in SONG:
        written = seqlab("generate", line.split()[0], "--model", tmp_path / "mine", "--words", 3)
        assert written[1] == line + "\n"


def test_gpt2_says_the_same_word_by_word_as_of_whole_lines(tiny_gpt2):
    from core.training.teaching.pretrained import PretrainedTeacher

    teacher = PretrainedTeacher(str(tiny_gpt2), WordVocabulary(BASE_MARKERS, "abcde"), False)
    teacher.start(np.array([START, 4]))
    teacher.read(np.array([1, 0, 1]), np.array([5, 6, 7]))
    stepwise = teacher.read(np.array([1, 2]), np.array([8, 4]))
    whole = teacher(np.array([[START, 6, 8], [4, 7, 4]]))[:, -1].softmax(-1).detach()
    np.testing.assert_allclose(stepwise, whole, atol=1e-6)


def test_a_missing_teacher_is_named(seqlab, taught, tiny_gpt2, tmp_path):
    (tmp_path / "empty").mkdir()
    command = taught(PRETRAINED.format(tmp_path / "empty"))
    assert "could not be loaded" in seqlab(*command, tmp_path / "mine")[2]


def test_without_pytorch_the_extra_is_named(seqlab, taught, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "core.training.teaching.pretrained", None)
    assert "`teacher` extra" in seqlab(*taught(PRETRAINED.format("gpt2")), tmp_path / "mine")[2]


def test_a_lesson_can_run_on_into_a_second_line():
    class Brief:
        def start(self, markers):
            return self.read(None, markers)

        def read(self, rows, words):
            return np.eye(6, dtype=np.float32)[np.where(words == 5, END, 5)]

    lesson = write_lesson(Brief(), np.array([START]), lambda _: True, np.random.default_rng(0), 2)
    assert lesson.target[lesson.target != PAD].tolist() == [START, 5, END, 5, END]
