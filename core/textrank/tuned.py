"""The default ranking: TextRank with four changes, chosen on half of the benchmark texts.

1. Sentences are compared by cosine, with rare terms weighing more (Erkan and Radev 2004).
2. A vote for an earlier sentence counts more than one for a later (Zheng and Lapata 2019).
3. Early, plain statements of a usual length get a head start (Haveliwala 2002) and more votes.
4. A sentence that repeats a better one moves down (Carbonell and Goldstein 1998).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.textrank.pagerank import Vector, order_by

FORWARD_VOTE = 0.5
OPENING = 8  # sentences; the head start fades as 1 / sqrt(position + OPENING)
SHORTEST, LONGEST = 8, 30  # words
ASIDE = 0.4  # the fitness left to a quotation, and to a question, exclamation or heading
COMPARED_FOR_REPEATS = 100  # the best sentences


class TunedRanking:
    splits_after_quote = True

    def __init__(self, sentences: Sequence[str], counts: csr_array) -> None:
        fitness = _fitness(sentences)
        prior = fitness * (np.arange(len(sentences)) + OPENING) ** -0.5
        self.prior = prior / prior.mean()
        self.appeal = np.sqrt(fitness)  # scales every edge into a sentence
        has_term = (counts > 0).astype(float)
        spread = has_term.sum(axis=0)
        weighted = has_term * np.log1p(len(sentences) / np.maximum(spread, 1))
        norms = np.sqrt((weighted * weighted).sum(axis=1))
        self.vectors = csr_array(weighted / np.maximum(norms, 1e-9)[:, None])[:, spread > 1]

        # Every use of a term, term by term and in the order of the text.
        uses = self.vectors.tocsc()
        self.weights, self.sentences = uses.data, uses.indices
        self.first_use = np.repeat(uses.indptr[:-1], np.diff(uses.indptr))
        self.past_last_use = np.repeat(uses.indptr[1:], np.diff(uses.indptr))

    def outgoing(self) -> Vector:
        return self._gather(self.appeal, earlier=1, later=FORWARD_VOTE)

    def received(self, sent: Vector) -> Vector:
        return self.appeal * self._gather(sent, earlier=FORWARD_VOTE, later=1)

    def _gather(self, values: Vector, earlier: float, later: float) -> Vector:
        """Sum cosine times value over the other sentences, by running totals along each term."""
        total = np.zeros(len(self.weights) + 1)
        np.cumsum(self.weights * values[self.sentences], out=total[1:])
        before, after = total[:-1] - total[self.first_use], total[self.past_last_use] - total[1:]
        votes = self.weights * (earlier * before + later * after)
        return np.bincount(self.sentences, votes, len(values)).astype(np.float64)

    def similarity(self, among: NDArray[np.intp]) -> Vector:
        rows = self.vectors[among]
        cosines: Vector = (rows @ rows.T).toarray()
        return cosines

    def order(self, scores: Vector) -> NDArray[np.intp]:
        best, rest = np.split(order_by(scores), [COMPARED_FOR_REPEATS])
        fresh = (1 - self.similarity(best)) ** 2  # what is left of one sentence after another
        merit = scores[best]
        worth, picks = merit.copy(), []
        for _ in best:
            pick = int(worth.argmax())
            picks.append(pick)
            worth = np.minimum(worth, merit * fresh[pick])
            worth[pick] = -1
        return np.concatenate([best[picks], rest])


def _fitness(sentences: Sequence[str]) -> Vector:
    """How well each sentence could stand alone in a summary, from 0 to 1."""
    words = np.array([sentence.count(" ") + 1 for sentence in sentences])
    is_quote = [sentence[0] == '"' or sentence[-1] == '"' for sentence in sentences]
    is_statement = [sentence.rstrip("\"')").endswith(".") for sentence in sentences]
    fitness: Vector = (
        np.minimum(1, words / SHORTEST) ** 2
        * np.minimum(1, LONGEST / words)
        * np.where(is_quote, ASIDE, 1)
        * np.where(is_statement, 1, ASIDE)
    )
    return fitness
