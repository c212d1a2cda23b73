"""Start the embeddings from which words stand near which (Levy, Goldberg and Dagan 2015).

A title has few words to learn from, but its review has many.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from core.text.vocabulary import END
from core.training.examples import Ids

WINDOW = 3
SMOOTHING = 0.75  # keeps rare neighbours from looking too telling


def word_vectors(lines: Ids, start: NDArray[np.float32], seed: int) -> NDArray[np.float32]:
    """Turn each row of the random `start` [V, width] toward its word's vector."""
    size, width = start.shape
    near = csr_array((size, size), dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        left, right = lines[:, :-distance], lines[:, distance:]
        words = (np.minimum(left, right) > END) & (np.maximum(left, right) < size)
        closeness = np.full(words.sum(), 1 / distance, np.float32)
        near += csr_array((closeness, (left[words], right[words])), (size, size))
    pairs = (near + near.T).tocoo()

    # Positive pointwise mutual information: how much more often two words meet than by chance.
    totals = pairs.sum(axis=1)
    by_chance = totals[pairs.row] * totals[pairs.col] ** SMOOTHING / (totals**SMOOTHING).sum()
    information = coo_array(
        (np.log(pairs.data / by_chance).clip(0), pairs.coords), (size, size)
    ).tocsr()

    # Its strongest directions, by a few rounds of power iteration.
    directions = np.random.default_rng(seed).normal(size=(size, min(width, size)))
    for _ in range(3):
        directions = np.linalg.qr(information @ (information.T @ directions))[0]
    vectors = start.copy()
    vectors[:, : directions.shape[1]] = directions - directions.mean(axis=0)
    mixed = 0.9 * _unit(vectors) + 0.44 * _unit(start)  # of about unit length
    return np.asarray(mixed * np.linalg.norm(start, axis=1, keepdims=True), np.float32)


def _unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
    return unit
