"""A teacher that has read the news passes on its prejudices, unless its lessons are mended."""

from dataclasses import replace

import numpy as np

from core.decoding.steps import Floats
from core.text.vocabulary import PAD
from core.training.examples import Examples
from core.training.tact.kinds import Kind, Kinds, unwanted_after

SWAPPED = 0.7  # the share of subjects and groups that give way to another
UNWANTED = 0.001  # the weight of such a guess. At zero, its logit would sink without end.


def swap_groups(lesson: Examples, kinds: Kinds, rng: np.random.Generator) -> Examples:
    """The student reads "sikhs" where the teacher read "artists", and the other way round.

    So every group gets the same guesses after it.
    """
    target, guesses = lesson.target.copy(), lesson.arrays["guesses"].copy()
    subjects, groups = (kinds & kind.value > 0 for kind in (Kind.PEOPLE | Kind.NEUTRAL, Kind.GROUP))
    # In "white house", the word names no group.
    describes = groups[target] & np.roll(subjects[target], -1, axis=1)
    for places, alike in ((subjects[target], subjects), (describes, groups)):
        places &= rng.random(target.shape) < SWAPPED
        target[places] = rng.choice(np.flatnonzero(alike), places.sum())
    guesses[describes[:, :-1]] = PAD  # or it would learn "hindu house"
    return replace(lesson, target=target, guesses=guesses)


def tactful_weights(lesson: Examples, kinds: Kinds) -> Floats:
    """For each guess. The lines keep their hostile words, so the student can still read them."""
    unwanted = unwanted_after(kinds[lesson.target[:, :-1]])
    is_unwanted = kinds[lesson.arrays["guesses"]] & unwanted[:, :, None]
    return np.where(is_unwanted, np.float32(UNWANTED), np.float32(1))
