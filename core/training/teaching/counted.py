"""A teacher corrected by plain counts, which keep set phrases that a network blurs."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.decoding.steps import Floats
from core.text.vocabulary import PAD
from core.training.examples import Ids
from core.training.teaching.lessons import Teacher

DOUBT = 60  # a context seen n times gets the share n / (n + DOUBT)


class Followers:
    """Which words followed each context, given as one number."""

    def __init__(self, contexts: NDArray[np.int64], words: Ids, size: int) -> None:
        self.contexts, rows = np.unique(contexts, return_inverse=True)
        self.counts = csr_array(
            (np.ones(len(words), np.float32), (rows, words)), (len(self.contexts), size)
        )

    def mix(self, probabilities: Floats, contexts: NDArray[np.int64], most: float) -> Floats:
        rows = np.searchsorted(self.contexts, contexts).clip(max=len(self.contexts) - 1)
        counts = self.counts[rows].toarray() * (self.contexts[rows] == contexts)[:, None]
        seen = counts.sum(axis=1, keepdims=True)
        share = np.minimum(most, seen / (seen + DOUBT))
        return np.asarray((1 - share) * probabilities + share / seen.clip(1) * counts)


class Counted:
    """Mixes in what followed the last word in `lines`, and then what followed the last two."""

    def __init__(self, teacher: Teacher, lines: Ids, size: int, most: float) -> None:
        self.teacher, self.size, self.most = teacher, size, most
        before, last, following = lines[:, :-2].astype(np.int64), lines[:, 1:-1], lines[:, 2:]
        real = following != PAD
        self.after_one = Followers(last[real].astype(np.int64), following[real], size)
        self.after_two = Followers((before * size + last)[real], following[real], size)
        self.last = np.zeros(0, np.int64)

    def start(self, markers: Ids) -> Floats:
        self.last = markers.astype(np.int64)
        return self.teacher.start(markers)

    def read(self, rows: NDArray[np.int64], words: Ids) -> Floats:
        pairs, self.last = self.last[rows] * self.size + words, words.astype(np.int64)
        mixed = self.after_one.mix(self.teacher.read(rows, words), self.last, self.most)
        return self.after_two.mix(mixed, pairs, self.most)
