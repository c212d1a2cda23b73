"""The stage between prepare and fit, for a recipe with a teacher: token arrays in, lessons out."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from core.engines import runtime
from core.errors import Refusal
from core.models.folder import replace_text
from core.models.model import load_tokenizers
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import BACKGROUND_MARKER, START, WordVocabulary
from core.training.borrowing import load_alike
from core.training.corpus import is_blocked
from core.training.examples import Examples, Ids
from core.training.recipe import EnsembleSpec, ModelsSpec, Recipe
from core.training.teaching.counted import Counted
from core.training.teaching.editor import Editor
from core.training.teaching.ensemble import Ensemble, learn_ensemble
from core.training.teaching.lessons import Teacher, write_lesson
from core.training.teaching.openings import draw_openings
from core.training.timetable import LESSONS, OnBatch, Timetable

LESSON_LINES = 2000  # written together, and saved as one file


def teach(
    recipe: Recipe, work: Path, bfloat16: bool, on_batch: OnBatch, say: Callable[[str], None]
) -> float:
    """Write the lessons that are still missing. Returns the seconds that all of them took."""
    spec = recipe.teacher
    assert spec
    folder, lines, seed = work / LESSONS, spec.lines, recipe.first_training.seed
    folder.mkdir(exist_ok=True)
    clock = folder / "seconds.txt"
    seconds, started = float(clock.read_text()) if clock.exists() else 0.0, time.monotonic()
    target, teacher = load_tokenizers(work, recipe)[1], None
    vocabulary = target.vocabulary
    assert isinstance(vocabulary, WordVocabulary)
    background = vocabulary.marker_ids.get(BACKGROUND_MARKER, START)

    def is_seemly(line: Ids) -> bool:
        words = [vocabulary.tokens[word] for word in line if word >= len(vocabulary.markers)]
        return not is_blocked(target.join(words))

    # Models that learnt each line alone cannot write several in a row, so their lines are joined.
    is_joined = isinstance(spec, ModelsSpec) and recipe.target.lines_in_a_row > 1
    for written in range(0, lines, LESSON_LINES):
        if (path := folder / f"{written:09}.npz").exists():
            continue
        if teacher is None:
            teacher = _trained_teacher(recipe, work, target, bfloat16, on_batch)
            if spec.counts:
                real = Examples.load(work / "train-0.npz").target
                teacher = Counted(teacher, real[real[:, 0] == START], len(vocabulary), spec.counts)
            editor = Editor.for_recipe(recipe, teacher, vocabulary, is_joined)
        count, rng = min(LESSON_LINES, lines - written), np.random.default_rng([seed, written])
        markers = np.where(rng.random(count) < spec.background, background, START)
        openings = draw_openings(count, vocabulary, rng) if is_joined else None
        in_a_row = 1 if is_joined else recipe.target.lines_in_a_row
        lesson = write_lesson(teacher, markers, is_seemly, rng, in_a_row, openings)
        lesson = editor.edit(lesson, np.random.default_rng([seed, written, 1]))
        lesson.save(work / "lesson.npz")
        replace_text(clock, f"{seconds + time.monotonic() - started:.2f}")
        (work / "lesson.npz").replace(path)
        say(f"The teacher has written {written + count:,} of {lines:,} lines.")
    return float(clock.read_text())


def _trained_teacher(
    recipe: Recipe, work: Path, target: Tokenizer, bfloat16: bool, on_batch: OnBatch
) -> Teacher:
    spec = recipe.teacher
    assert spec and isinstance(target.vocabulary, WordVocabulary)
    if isinstance(spec, ModelsSpec):
        device = "CPU:0" if bfloat16 and runtime.has_tensorflow() else "CPU"  # NumPy has no 16 bits
        return Ensemble([load_alike(folder, target, device).stepper for folder in spec.folders])
    if isinstance(spec, EnsembleSpec):
        return learn_ensemble(recipe, spec, work, on_batch)
    try:
        from core.training.teaching.pretrained import PretrainedTeacher

        teacher = PretrainedTeacher(spec.name, target.vocabulary, bfloat16)
    except ImportError as error:
        raise Refusal("This teacher needs PyTorch: install SeqLab's `teacher` extra.") from error
    except OSError as error:
        raise Refusal(f"The teacher '{spec.name}' could not be loaded. {error}") from error
    teacher.learn(Timetable(spec.training, work, True), work / "teacher.pt", on_batch)
    return teacher
