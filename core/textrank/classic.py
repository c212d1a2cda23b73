"""The published ranking (Mihalcea and Tarau 2004), with summa's conventions."""

from collections.abc import Sequence

import numpy as np

from core.text.languages import summa_stop_words
from core.textrank.pagerank import Order, Vector, order_by
from core.textrank.sparse import Indices, Sparse


def edge_weight(shared_terms: Vector | float, lengths: Vector, other_lengths: Vector) -> Vector:
    """The paper's similarity. Two sentences of one term each would divide by 0, and get no edge."""
    denominator = np.log10(lengths) + np.log10(other_lengths)
    return shared_terms / np.where(denominator > 0, denominator, np.inf)


class ClassicRanking:
    # Both as in summa, since the textbook's results depend on them.
    splits_after_quote = False
    stop_words = staticmethod(summa_stop_words)

    def __init__(self, sentences: Sequence[str], counts: Sparse) -> None:
        self.prior = np.ones(len(sentences))
        self.lengths = np.maximum(counts.row_sums(), 1)
        self.has_term = counts.with_values(np.ones(len(counts.values)))  # [sentences, terms]
        self.edges = EdgesThroughTerms(self.has_term, self.lengths)

        # As in summa, sentences with the very same terms are one node, so they share one vote.
        terms, uses = counts.columns.tolist(), counts.values.tolist()
        bags = [(*terms[cells], *uses[cells]) for cells in counts.row_slices()]
        node_of_bag = {bag: node for node, bag in enumerate(bags)}
        self.node = np.array([node_of_bag[bag] for bag in bags])
        self.twins = np.bincount(self.node)[self.node]

    def similarity(self, among: Indices) -> Vector:
        lengths, node = self.lengths[among], self.node[among]
        weights = edge_weight(self.has_term.row_products(among), lengths[:, None], lengths)
        return np.where(node[:, None] == node, 0, weights)

    def outgoing(self) -> Vector:
        return self.received(self.prior)  # the edges have no direction

    def received(self, sent: Vector) -> Vector:
        """`similarity(every sentence) @ (sent / twins)`, given that twins send the same."""
        votes: Vector = self.edges @ (sent / self.twins) - self.edges.loops * sent
        return votes

    def order(self, scores: Vector) -> Order:
        return Order(order_by(scores), scores, repeats={})


class EdgesThroughTerms:
    """Multiplies by the matrix of all edge weights, which for a novel would fill a gigabyte.

    Votes go from the sentences to their terms and back, which counts the shared terms. The rest of
    the weight depends on the two lengths alone, and so smoothly that about ten eigenvectors rebuild
    it: edge_weight(1, length i, length j) = left[:, i] @ right[:, j].
    """

    def __init__(self, has_term: Sparse, lengths: Vector) -> None:
        distinct, length_of = np.unique(lengths, return_inverse=True)
        values, vectors = np.linalg.eigh(edge_weight(1, distinct[:, None], distinct))
        matter = abs(values) > 1e-10

        # Every use of a term that two sentences or more have, term by term.
        uses = has_term.where(has_term.column_sums()[has_term.columns] > 1).transposed()
        _, self.first_use, self.spread = np.unique(uses.rows, return_index=True, return_counts=True)
        self.sentences = uses.columns  # [uses]
        self.right = vectors.T[matter].take(length_of[self.sentences], axis=1)  # [about 10, uses]
        self.left = self.right * values[matter, None]
        self.loops = edge_weight(uses.column_sums(), lengths, lengths)  # from a node to itself

    def __matmul__(self, sent: Vector) -> Vector:
        at_terms = np.add.reduceat(self.right * sent[self.sentences], self.first_use, axis=1)
        at_uses = np.einsum("ru,ru->u", self.left, at_terms.repeat(self.spread, axis=1))
        return np.bincount(self.sentences, at_uses, len(sent)).astype(float)
