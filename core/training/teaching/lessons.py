"""A teacher writes new lines, and notes before each word what else it might have written.

A real line shows one right answer for each word. A lesson shows the teacher's whole opinion.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from core.decoding.steps import Floats
from core.text.vocabulary import END, PAD, START
from core.training.examples import Examples, Ids

GUESSES = 64  # for each word
LONGEST = 24  # words; a longer line is left unfinished


class Teacher(Protocol):
    def start(self, markers: Ids) -> Floats:
        """Begin a line with each marker. Returns the probabilities of the next words [B, V]."""

    def read(self, rows: NDArray[np.int64], words: Ids) -> Floats:
        """Go on from these rows of the last answer, each by one word."""


def write_lesson(
    teacher: Teacher,
    markers: Ids,
    is_seemly: Callable[[Ids], bool],
    rng: np.random.Generator,
    lines_in_a_row: int = 1,
    openings: Ids | None = None,
) -> Examples:
    """One line for each marker, or several in a row. The student takes all for its own style.

    `openings` [lines, few] are words to begin with, padded. The guesses before them stay the
    teacher's own, so the student learns what follows those words, but not to write them.
    """
    lines = len(markers)
    styles, rows = np.unique(markers, return_inverse=True)
    probabilities, unfinished = teacher.start(styles)[rows], np.arange(lines)
    target = np.full((lines, 1 + LONGEST), PAD, np.int32)
    target[:, 0] = START
    guesses = np.full((lines, LONGEST, GUESSES), PAD, np.min_scalar_type(probabilities.shape[1]))
    for place in range(LONGEST):
        guesses[unfinished, place] = drawn = draw_evenly(probabilities, rng)
        words = drawn[np.arange(len(drawn)), rng.integers(GUESSES, size=len(drawn))]
        if openings is not None and place < openings.shape[1]:
            given = openings[unfinished, place]
            words = np.where(given == PAD, words, given)
        target[unfinished, place + 1] = words
        going_on = (target[unfinished] == END).sum(axis=1) < lines_in_a_row
        if not going_on.any() or place == LONGEST - 1:
            break
        probabilities = teacher.read(rows[going_on], words[going_on])
        unfinished, rows = unfinished[going_on], np.arange(len(probabilities))
    kept = [is_seemly(line) for line in target]
    return Examples(np.full((sum(kept), 1), PAD, np.int32), target[kept], guesses[kept])


def draw_evenly(probabilities: Floats, rng: np.random.Generator) -> Ids:
    """[B, V] to [B, GUESSES]: one spin of a wheel with evenly spaced pointers.

    A word of probability 0.1 gets 6 or 7 of the 64 places, and 6.4 on average. Keeping only the
    likeliest words would teach that the rest never come.
    """
    places = (np.arange(GUESSES) + rng.random((len(probabilities), 1))) / GUESSES
    wheels = (row[PAD + 1 :].cumsum() for row in probabilities)  # one at a time stays in the cache
    stops = [
        wheel.searchsorted(pointers * wheel[-1])
        for wheel, pointers in zip(wheels, places.astype(probabilities.dtype), strict=True)
    ]
    return np.array(stops, np.int32) + PAD + 1


def draw_from(words: NDArray[np.integer], weights: Floats, rng: np.random.Generator) -> Ids:
    """The same for a few words in each row [B, few], whose weights must not all be zero."""
    rows = np.arange(len(words))[:, None]
    wheels = weights.cumsum(axis=1, dtype=np.float64)
    pointers = (np.arange(GUESSES) + rng.random((len(words), 1))) / GUESSES
    # Row n's wheel runs from n to n + 1, so one search serves them all.
    stops = (rows + wheels / wheels[:, -1:]).ravel().searchsorted(rows + pointers)
    return np.asarray(words.ravel()[stops], np.int32)
