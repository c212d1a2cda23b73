"""Choose the answer that agrees most with the others (minimum Bayes risk; Kumar and Byrne 2004)."""

import numpy as np

from core.decoding.search import Hypothesis

FLATTENING = 0.5  # lets the runners-up have a say


def consensus(found: list[Hypothesis], ignored: set[int]) -> Hypothesis:
    """A review has many good titles, so the most typical is a better bet than the likeliest."""
    words = [set(hypothesis.tokens) - ignored for hypothesis in found]
    overlap = np.array([[len(a & b) / max(len(a) + len(b), 1) for b in words] for a in words])
    scores = np.array([hypothesis.log_probability for hypothesis in found])
    return found[int((overlap @ np.exp(FLATTENING * (scores - scores.max()))).argmax())]
