"""The default ranking: TextRank with four changes, chosen on half of the benchmark texts.

1. Sentences are compared by cosine, with rare terms weighing more (Erkan and Radev 2004).
2. A vote for an earlier sentence counts more than one for a later (Zheng and Lapata 2019).
3. Early, plain statements of a usual length get a head start (Haveliwala 2002) and more votes.
4. A sentence that repeats a better one moves down (Carbonell and Goldstein 1998).
"""

import re
from collections.abc import Sequence

import numpy as np

from core.text.languages import stop_words
from core.textrank.pagerank import Order, Vector, order_by
from core.textrank.sparse import Indices, Sparse

FORWARD_VOTE = 0.5
OPENING = 8  # sentences; the head start fades as 1 / sqrt(position + OPENING)
SHORTEST, LONGEST = 8, 30  # words
ASIDE = 0.4  # the fitness left to a quotation, and to a question, exclamation or heading
TITLE_CAPITALS = 0.7  # of the long words
COMPARED_FOR_REPEATS = 100  # the best sentences
LOWER_CASE_WORD = re.compile(r" [a-z]{4}")


class TunedRanking:
    splits_after_quote = True
    stop_words = staticmethod(stop_words)

    def __init__(self, sentences: Sequence[str], counts: Sparse) -> None:
        fitness = _fitness(sentences)
        prior = fitness * (np.arange(len(sentences)) + OPENING) ** -0.5
        self.prior = prior / prior.mean()
        self.appeal = np.sqrt(fitness)  # scales every edge into a sentence

        # Each sentence is a vector of length 1 over its terms. Only shared terms make edges.
        spread = np.bincount(counts.columns)[counts.columns]  # how many sentences have the term
        rarity = np.log1p(len(sentences) / spread)
        norms = np.sqrt(counts.with_values(rarity**2).row_sums())
        self.vectors = counts.with_values(rarity / norms[counts.rows]).where(spread > 1)

        # Every use of a term, term by term and in the order of the text.
        uses = self.vectors.transposed()
        self.weights, self.sentences, starts = uses.values, uses.columns, uses.row_starts()
        self.first_use, self.past_last_use = starts[uses.rows], starts[uses.rows + 1]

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

    def similarity(self, among: Indices) -> Vector:
        return self.vectors.row_products(among)

    def order(self, scores: Vector) -> Order:
        best, rest = np.split(order_by(scores), [COMPARED_FOR_REPEATS])
        fresh = (1 - self.similarity(best).round(9)) ** 2  # what is left of one after another
        left = np.ones(len(best))  # of each, after the pick that it most resembles
        is_waiting = np.ones(len(best), bool)
        picks, repeats = [], np.full(len(best), -1)
        for _ in best:
            pick = np.where(is_waiting, scores[best].round(9) * left, -1).argmax()
            picks.append(pick)
            is_waiting[pick] = False
            is_closer = is_waiting & (fresh[pick] < left)
            left[is_closer], repeats[is_closer] = fresh[pick, is_closer], best[pick]

        adjusted = scores.copy()
        adjusted[best] *= left
        pairs = zip(best.tolist(), repeats.tolist(), strict=True)
        lowered = {node: better for node, better in pairs if better >= 0}
        return Order(np.concatenate([best[picks], rest]), adjusted, lowered)


def _fitness(sentences: Sequence[str]) -> Vector:
    """How well each sentence could stand alone in a summary, from 0 to 1."""
    words = np.array([sentence.count(" ") + 1 for sentence in sentences])
    is_quote = [sentence[0] == '"' or sentence[-1] == '"' for sentence in sentences]
    is_statement = [sentence.rstrip("\"')").endswith(".") for sentence in sentences]
    is_title = [_is_title(sentence) for sentence in sentences]
    fitness: Vector = (
        np.minimum(1, words / SHORTEST) ** 2
        * np.minimum(1, LONGEST / words)
        * np.where(is_quote, ASIDE, 1)
        * np.where(is_statement, 1, ASIDE)
        * np.where(is_title, ASIDE, 1)
    )
    return fitness


def _is_title(sentence: str) -> bool:
    """Headings and the lines of a table of contents have a capital on nearly every long word."""
    if len(LOWER_CASE_WORD.findall(sentence)) > 2:  # spares most sentences the count
        return False
    long_words = [word for word in sentence.split()[1:] if len(word) > 3]
    return sum(word[0].isupper() for word in long_words) > TITLE_CAPITALS * len(long_words)
