"""The model that came before networks: counts, smoothed by interpolated Kneser-Ney (1995).

    P(word | context) = max(count(context word) - discount, 0) / count(context)
                        + backoff(context) × P(word | the context without its first word)

The back-off weight is whatever the first term leaves over, so the probabilities sum to 1. Below the
empty context, all words are equally likely. It follows the step protocol, and needs no engine.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from core.decoding.steps import Floats, Ids, State, Step, Tokens
from core.models.spec import NGramSpec
from core.text.vocabulary import PAD

Whole = NDArray[np.integer]


class Table(NamedTuple):
    """The N n-grams of one order, sorted. Model folders store these names."""

    ngrams: Whole  # [n, N]: a context, and in the last row the word that followed it
    counts: Whole  # [N]: how often each came
    totals: Whole  # [N]: how often its context came
    # A lower order speaks where the longer context fails. So Kneser and Ney ask of it not how often
    # an n-gram came but after how many different words: "kong" is common, but only after "hong".
    kn_counts: Whole
    kn_totals: Whole

    @classmethod
    def read(cls, arrays: dict[str, Whole], order: int) -> Self:
        """The highest order has plain counts only."""
        ngrams, counts, totals = (arrays[f"{order}.{name}"] for name in cls._fields[:3])
        kn_counts, kn_totals = arrays.get(f"{order}.kn_counts"), arrays.get(f"{order}.kn_totals")
        if kn_counts is None or kn_totals is None:
            kn_counts, kn_totals = counts, totals
        return cls(ngrams, counts, totals, kn_counts, kn_totals)

    def after(self, context: Tokens) -> Self:
        """The n-grams that begin with `context`, by a binary search for each of its words."""
        first, last = 0, len(self.counts)
        for words, word in zip(self.ngrams[:-1], np.array(context, self.ngrams.dtype), strict=True):
            among = words[first:last]
            last = first + int(among.searchsorted(word, "right"))
            first += int(among.searchsorted(word, "left"))
        return type(self)(*(array[..., first:last] for array in self))


class Order(NamedTuple):
    """What one length of context adds to a prediction. K words are known to have followed it."""

    context: Tokens
    words: Whole  # [K]
    counts: Whole  # [K]: how often each followed the context
    total: int  # how often the context came; 0 if no n-gram that begins with it is kept
    kn_counts: Whole  # [K]: the counts that the formula uses
    kn_total: int
    backoff: float  # the share that it leaves to shorter contexts
    weight: float  # the share that longer contexts left to it
    contribution: Floats  # [K]: weight × (kn_counts - discount) / kn_total


class NGram:
    device = "CPU"

    def __init__(self, arrays: dict[str, Whole], spec: NGramSpec, words: int) -> None:
        self.order, self.discount, self.words = spec.order, spec.discount, words
        self.tables = [Table.read(arrays, order) for order in range(1, spec.order + 1)]
        if arrays["words"] != words:
            raise ValueError(f"its counts should have the shape of {words} words")

    def orders(self, tokens: Sequence[int]) -> list[Order]:
        """What each context adds after `tokens`, from the longest to the empty one.

        A word's probability is the sum of its contributions, and an even share of what is left.
        """
        orders, weight = [], 1.0
        for length in reversed(range(min(self.order, len(tokens) + 1))):
            context = tuple(tokens[len(tokens) - length :])
            ngrams, counts, totals, kn_counts, kn_totals = self.tables[length].after(context)
            total, kn_total = (int(totals[0]), int(kn_totals[0])) if len(counts) else (0, 0)
            discounted = (kn_counts - self.discount) / kn_totals
            backoff = 1 - float(discounted.sum())
            seen = (ngrams[-1], counts, total, kn_counts, kn_total)
            orders.append(Order(context, *seen, backoff, weight, weight * discounted))
            weight *= backoff
        return orders

    def probabilities(self, tokens: Sequence[int]) -> Floats:
        """Of each word [V] that could come after `tokens`."""
        orders = self.orders(tokens)
        probabilities = np.full(self.words, orders[-1].weight * orders[-1].backoff / self.words)
        for order in orders:
            probabilities[order.words] += order.contribution
        return probabilities

    def start(self, sources: Ids) -> State:
        """All that it remembers is its last few tokens."""
        return State((), (np.full((len(sources), self.order - 1), PAD, np.int32),))

    def advance(self, tokens: Ids, state: State) -> Step:
        latest = np.hstack([state.carried[0], tokens])[:, tokens.shape[1] :]  # [B, order - 1]
        probabilities = np.array(list(map(self.probabilities, latest.tolist())), np.float32)
        return Step(probabilities, State((), (latest,)))
