"""Keywords by TextRank on a graph of terms, with an edge between each two that stand together."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from core.textrank.pagerank import Vector, order_by, pagerank
from core.textrank.terms import STOP, Terms


@dataclass(frozen=True)
class Keyword:
    text: str
    score: float


@dataclass(frozen=True)
class Neighbours:
    edges: csr_array

    def outgoing(self) -> Vector:
        return np.asarray(self.edges.sum(axis=1), np.float64)

    def received(self, sent: Vector) -> Vector:
        return np.asarray(self.edges @ sent)


def find_keywords(terms: Terms, count: int) -> list[Keyword]:
    size = len(terms.labels)
    if not size or not count:
        return []
    left, right = terms.term_ids[:-1], terms.term_ids[1:]
    together = (
        (left != STOP) & (right != STOP) & (left != right) & (np.diff(terms.sentence_ids) == 0)
    )
    pairs = csr_array((np.ones(together.sum()), (left[together], right[together])), (size, size))
    uses = terms.counts.sum(axis=0)
    # A head start by frequency lets a term count even where stop words always surround it.
    scores = pagerank(Neighbours((pairs + pairs.T > 0).astype(float)), uses / uses.mean())[-1]

    phrase_of = _set_phrases(pairs, uses)
    keywords: dict[tuple[int, ...], Keyword] = {}
    for term in order_by(scores)[: 2 * count].tolist():
        phrase = phrase_of.get(term, (term,))
        text = " ".join(terms.labels[part] for part in phrase)
        keywords.setdefault(phrase, Keyword(text, round(float(scores[term]), 6)))
    return list(keywords.values())[:count]


def _set_phrases(pairs: csr_array, uses: Vector) -> dict[int, tuple[int, ...]]:
    """Two terms that mostly come as a pair, such as `puerto rico`, are one keyword."""
    found = pairs.tocoo()
    is_set = (found.data >= 2) & (2 * found.data > np.maximum(uses[found.row], uses[found.col]))
    phrases: dict[int, tuple[int, ...]] = {}
    for first, second in zip(found.row[is_set].tolist(), found.col[is_set].tolist(), strict=True):
        if first not in phrases and second not in phrases:
            phrases[first] = phrases[second] = (first, second)
    return phrases
