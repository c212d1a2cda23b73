"""The published ranking (Mihalcea and Tarau 2004), with summa's similarity:

weight(i, j) = shared terms / (log10 length(i) + log10 length(j))
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.textrank.pagerank import Vector, order_by


class ClassicRanking:
    """Votes travel from sentences to terms and back, so no sentence-by-sentence matrix is made."""

    splits_after_quote = False  # nor does summa, and the textbook's results depend on it

    def __init__(self, sentences: Sequence[str], counts: csr_array) -> None:
        self.prior = np.ones(len(sentences))
        has_term = (counts > 0).astype(float)
        self.has_term = has_term[:, has_term.sum(axis=0) > 1]  # only shared terms make edges

        # As in summa, sentences with the very same terms are one node, so they share one vote.
        fingerprints = counts @ np.random.default_rng(0).random(counts.shape[1])
        _, self.node, twins = np.unique(fingerprints, return_inverse=True, return_counts=True)
        self.vote = 1 / twins[self.node]

        # The denominator depends on the two lengths alone. Its small table is so smooth that about
        # ten eigenvectors rebuild it: 1 / denominator(i, j) = left[i] @ right[j].
        lengths, length_of = np.unique(np.maximum(counts.sum(axis=1), 1), return_inverse=True)
        sums = np.add.outer(np.log10(lengths), np.log10(lengths))
        values, vectors = np.linalg.eigh(np.divide(1, sums, np.zeros_like(sums), where=sums > 0))
        matter = abs(values) > 1e-13
        self.right = vectors[:, matter][length_of]  # [sentences, about 10]
        self.left = self.right * values[matter]
        self.to_itself = self.has_term.sum(axis=1) * (self.left * self.right).sum(axis=1)
        self.by_term = self.has_term.T

    def outgoing(self) -> Vector:
        return self.received(self.prior)  # the edges have no direction

    def received(self, sent: Vector) -> Vector:
        through_terms = self.has_term @ (self.by_term @ (self.right * (self.vote * sent)[:, None]))
        votes: Vector = np.einsum("ir,ir->i", self.left, through_terms) - self.to_itself * sent
        return votes

    def similarity(self, among: NDArray[np.intp]) -> Vector:
        rows = self.has_term[among]
        weights: Vector = (rows @ rows.T).toarray() * (self.left[among] @ self.right[among].T)
        return np.where(np.equal.outer(self.node[among], self.node[among]), 0, weights)

    def order(self, scores: Vector) -> NDArray[np.intp]:
        return order_by(scores)
