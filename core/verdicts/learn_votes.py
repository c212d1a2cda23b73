"""Learn the words' votes from the reviews that have stars."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from core.verdicts.markers import VERDICTS
from core.verdicts.votes import BUCKETS, WordVotes, ballots, phrases_of

SHRINK = 0.05  # the L2 penalty
STEPS = 100


def learn_votes(reviews: Sequence[Sequence[str]], verdicts: Sequence[str]) -> WordVotes:
    rows, shares = zip(*(ballots(phrases_of(words), BUCKETS) for words in reviews), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    cast = csr_array((np.concatenate(shares), np.concatenate(rows), starts), (len(rows), BUCKETS))
    truth = np.array(verdicts)[:, None] == np.array(VERDICTS)  # [reviews, verdicts]

    def loss_and_slope(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        table = flat.reshape(BUCKETS, -1)
        log_probabilities = log_softmax(cast @ table, axis=1)
        slope = cast.T @ (np.exp(log_probabilities) - truth) + SHRINK * table
        return SHRINK / 2 * flat @ flat - log_probabilities[truth].sum(), slope.ravel()

    blank = np.zeros(BUCKETS * len(VERDICTS))
    best = minimize(loss_and_slope, blank, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return WordVotes(best.x.reshape(BUCKETS, -1).astype(np.float16))
