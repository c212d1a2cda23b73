"""Keywords by TextRank on a graph of terms, with an edge between each two that stand together."""

from dataclasses import dataclass

import numpy as np

from core.textrank.pagerank import Vector, order_by, pagerank
from core.textrank.sparse import Sparse
from core.textrank.terms import STOP, Terms


@dataclass(frozen=True)
class Keyword:
    text: str
    score: float


@dataclass(frozen=True)
class Neighbours:
    edges: Sparse

    def outgoing(self) -> Vector:
        return self.edges.row_sums()

    def received(self, sent: Vector) -> Vector:
        return self.edges @ sent


def find_keywords(terms: Terms, count: int, stop_words: frozenset[str]) -> list[Keyword]:
    """A term that is one of `stop_words`, or a lone letter, votes but is never a keyword."""
    size = len(terms.labels)
    if not size or not count:
        return []
    left, right = terms.term_ids[:-1], terms.term_ids[1:]
    together = (
        (left != STOP) & (right != STOP) & (left != right) & (np.diff(terms.sentence_ids) == 0)
    )
    left, right, shape = left[together], right[together], (size, size)
    both_ways = Sparse.counting(np.append(left, right), np.append(right, left), shape)
    graph = Neighbours(both_ways.with_values(np.ones(len(both_ways.values))))
    uses = terms.counts.column_sums()
    # A head start by frequency lets a term count even where stop words always surround it.
    scores = pagerank(graph, uses / uses.mean())[-1]

    phrase_of = _set_phrases(Sparse.counting(left, right, shape), uses)
    keywords: dict[tuple[int, ...], Keyword] = {}
    for term in order_by(scores).tolist():
        label = terms.labels[term]
        if label in stop_words or (len(label) == 1 and label.islower()):
            continue
        phrase = phrase_of.get(term, (term,))
        text = " ".join(terms.labels[part] for part in phrase)
        keywords.setdefault(phrase, Keyword(text, round(float(scores[term]), 6)))
        if len(keywords) == count:
            break
    return list(keywords.values())


def _set_phrases(pairs: Sparse, uses: Vector) -> dict[int, tuple[int, ...]]:
    """Two terms that mostly come as a pair, such as `puerto rico`, are one keyword."""
    commoner = np.maximum(uses[pairs.rows], uses[pairs.columns])
    found = pairs.where((pairs.values >= 2) & (2 * pairs.values > commoner))
    phrases: dict[int, tuple[int, ...]] = {}
    for first, second in zip(found.rows.tolist(), found.columns.tolist(), strict=True):
        if first not in phrases and second not in phrases:
            phrases[first] = phrases[second] = (first, second)
    return phrases
