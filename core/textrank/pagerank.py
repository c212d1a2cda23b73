"""Weighted PageRank (Brin and Page 1998) by repeated voting, with every round kept."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

DAMPING = 0.85
SETTLED = 1e-6
MOST_ROUNDS = 200


class Graph(Protocol):
    """A graph that can pass votes along its edges, without having to list them."""

    def outgoing(self) -> Vector:
        """The total weight of the edges that leave each node."""

    def received(self, sent: Vector) -> Vector:
        """For each node i, the sum over j of sent[j] times the weight of the edge from j to i."""


class Order(NamedTuple):
    nodes: NDArray[np.intp]  # best first
    scores: Vector  # of each node, less what it lost for resembling a better one
    repeats: dict[int, int]  # for each node that lost some, that better one


def pagerank(graph: Graph, prior: Vector) -> list[Vector]:
    """The scores before the first round and after each. `prior` is each node's head start."""
    outgoing = graph.outgoing()
    share = np.divide(1, outgoing, out=np.zeros(len(prior)), where=outgoing > 1e-9)
    rounds = [prior]
    for _ in range(MOST_ROUNDS):
        rounds.append((1 - DAMPING) * prior + DAMPING * graph.received(rounds[-1] * share))
        if (abs(rounds[-1] - rounds[-2]) <= SETTLED * rounds[-1]).all():
            break
    return rounds


def order_by(scores: Vector) -> NDArray[np.intp]:
    """Best first. Scores that differ only by rounding tie, and the earlier one wins."""
    return np.argsort(-scores.round(9), kind="stable")
