"""Lines that follow one another, from a teacher that writes each alone.

Neighbouring headlines have nothing to do with each other, so a model would always start the next
with the same words. Here the next line is to start with a topic word of the last.
"""

from dataclasses import replace

import numpy as np

from core.decoding.steps import Floats
from core.text.vocabulary import END, PAD
from core.training.examples import Examples
from core.training.teaching.lessons import draw_from

EVERYDAY_IDS = 150  # the markers, and words such as "how" and "your"
RARITY = 1.5
JOINED = 0.3  # the share of lines that become another's second line


def topic_weights(first_words: Floats) -> Floats:
    """A good topic [V] is a rare word that the teacher could well start a line with."""
    ranks = np.arange(len(first_words))  # a vocabulary has its commonest words first
    return np.where(ranks < EVERYDAY_IDS, 1e-9, ranks**RARITY) * first_words


def lead_on(lesson: Examples, topics: Floats, rng: np.random.Generator) -> Examples:
    """Give each finished line one more word, whose guesses are the line's own topics."""
    target = np.pad(lesson.target, [(0, 0), (0, 1)])
    guesses = np.pad(lesson.arrays["guesses"], [(0, 0), (0, 1), (0, 0)])
    has_topic = (target >= EVERYDAY_IDS).any(axis=1, keepdims=True)
    rows, ends = np.nonzero((target == END) & has_topic)
    guesses[rows, ends] = drawn = draw_from(target[rows], topics[target[rows]], rng)
    target[rows, ends + 1] = drawn[:, 0]
    return replace(lesson, target=target, guesses=guesses)


def join_lines(lesson: Examples, rng: np.random.Generator) -> Examples:
    """Put a second line in place of that last word.

    Any line will do: the guesses say which word to start with, and the line shows how to go on.
    """
    room = lesson.target.shape[1]
    target = np.pad(lesson.target, [(0, 0), (0, room)])
    guesses = np.pad(lesson.arrays["guesses"], [(0, 0), (0, room), (0, 0)])
    finished, count = rng.permutation(np.argwhere(target == END)), int(JOINED * len(target))
    firsts, seconds = finished[count : 2 * count], finished[:count, 0]
    for (first, end), second in zip(firsts, seconds, strict=False):
        target[first, end + 1 : end + room] = target[second, 1:room]
        guesses[first, end + 1 : end + room - 1] = guesses[second, 1 : room - 1]
    kept = np.delete(np.arange(len(target)), seconds[: len(firsts)])
    return Examples(np.full((len(kept), 1), PAD, np.int32), target[kept], guesses[kept])
