"""Attention: score each source word against the decoder's state, and average them by softmax."""

from core.networks.arrays import Array, Namespace
from core.networks.layers import Dense
from core.networks.weights import Watcher, Weights, glorot


class DotScore:
    """score = (s W + b) · h (Luong et al. 2015)"""

    def __init__(self, xp: Namespace, weights: Weights, units: int) -> None:
        self.xp, self.query = xp, Dense(xp, weights.of("query"), units, units)
        self.watch = weights.watch

    def __call__(self, states: Array, memory: Array) -> Array:
        queries = self.watch("queries", self.query(states))
        return self.xp.matmul(queries, self.xp.swapaxes(memory, 1, 2))


class AdditiveScore:
    """score = v · tanh(s + h) (Bahdanau et al. 2015, in the form that Keras gives it)"""

    def __init__(self, xp: Namespace, weights: Weights, units: int) -> None:
        self.xp, self.v = xp, weights.of("attention").get("scale", (units,), glorot)

    def __call__(self, states: Array, memory: Array) -> Array:
        pairs = states[:, :, None, :] + memory[:, None, :, :]  # [B, T, S, units]
        return self.xp.sum(self.xp.tanh(pairs) * self.v, axis=-1)


Score = DotScore | AdditiveScore
SCORES: dict[str, type[Score]] = {"dot": DotScore, "additive": AdditiveScore}


def attend(
    xp: Namespace, score: Score, states: Array, memory: Array, is_word: Array, watch: Watcher
) -> tuple[Array, Array]:
    """The context [B, T, units], and the attention [B, T, S] that makes it from the memory.

    A beam's hypotheses stand in neighbouring rows of `states`, and share one row of the memory
    [sources, S, units]. They look at it together, as if they were more steps of one line.
    """
    lines, steps, units = xp.shape(states)
    scores = score(xp.reshape(states, (xp.shape(memory)[0], -1, units)), memory)
    scores = xp.where(is_word[:, None, :], watch("scores", scores), -1e9)  # padding gets none
    attention = watch("attention", xp.softmax(scores))
    context = watch("context", xp.matmul(attention, memory))
    return xp.reshape(context, (lines, steps, units)), xp.reshape(attention, (lines, steps, -1))
