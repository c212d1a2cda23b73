"""The one decoding loop. A strategy only chooses tokens; the rules only forbid some."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from core.decoding.rules import Rules
from core.decoding.steps import Floats, Ids, State, Step, Tokens, column
from core.decoding.strategies import Beam, Strategy

RUNNERS_UP = 2  # noted at each step


class Hypothesis(NamedTuple):
    """An answer in the making. Its probabilities are the network's own, whatever was forbidden."""

    tokens: Tokens = ()
    probabilities: tuple[float, ...] = ()
    attention: tuple[Floats, ...] = ()
    log_probability: float = 0.0
    heads: tuple[Floats, ...] = ()

    def extended(self, token: int, step: Step, row: int) -> "Hypothesis":
        probability = step.probabilities.item(row, token)
        looked = () if step.attention is None else (step.attention[row],)
        return Hypothesis(
            (*self.tokens, token),
            (*self.probabilities, probability),
            self.attention + looked,
            self.log_probability + math.log(probability),
            self.heads + (() if step.heads is None else (step.heads[row],)),
        )

    def score(self, length_penalty: float) -> float:
        """Every word lowers the log-probability, so without a penalty short answers win."""
        return self.log_probability / math.pow(len(self.tokens), length_penalty)


@dataclass
class Trace:
    """What a search saw on its way, for drawing it."""

    options: dict[Tokens, Floats] = field(default_factory=dict)  # the probabilities after each
    tried: list[Hypothesis] = field(default_factory=list)  # those kept, and those that nearly were


@dataclass
class Search:
    """The hunt for one answer."""

    strategy: Strategy
    rules: Rules
    trace: Trace | None = None
    live: list[Hypothesis] = field(default_factory=lambda: [Hypothesis()])
    finished: list[Hypothesis] = field(default_factory=list)

    def grow(self, step: Step, first_row: int) -> list[int]:
        """Add one token. Returns the row of `step` that each hypothesis now live grew from."""
        parents, self.live, rows = self.live, [], []
        for row, token in self._choose(parents, step, first_row):
            child = parents[row].extended(token, step, first_row + row)
            if self.rules.is_complete(child.tokens):
                self.finished.append(child)
            else:
                self.live.append(child)
                rows.append(first_row + row)
        return rows

    def _choose(self, live: list[Hypothesis], step: Step, first_row: int) -> list[tuple[int, int]]:
        probabilities = step.probabilities[first_row : first_row + len(live)]
        # The probability of each longer answer [rows, V], scaled so that it does not round to zero.
        highest = max(hypothesis.log_probability for hypothesis in live)
        so_far = [[math.exp(hypothesis.log_probability - highest)] for hypothesis in live]
        joint = probabilities * np.array(so_far, np.float32)
        for row, hypothesis in zip(joint, live, strict=True):
            row[self.rules.forbidden(hypothesis.tokens)] = 0

        forced = self.rules.forced[len(live[0].tokens) :]
        chosen = [(0, forced[0])] if forced else self.strategy.choose(joint, len(self.finished))
        if self.trace:
            near = [] if forced else Beam(len(chosen) + RUNNERS_UP).choose(joint, 0)
            self.trace.options.update(zip((h.tokens for h in live), probabilities, strict=True))
            self.trace.tried += [
                live[row].extended(token, step, first_row + row)
                for row, token in dict.fromkeys(chosen + near)
            ]
        return chosen

    def ranked(self, length_penalty: float = 1.0) -> list[Hypothesis]:
        return sorted(self.finished, key=lambda hypothesis: -hypothesis.score(length_penalty))


def decode(advance: Callable[[Ids, State], Step], step: Step, searches: Sequence[Search]) -> None:
    """Go on from `step`, which has a row for each search, until every hypothesis is complete."""
    width = 1  # the rows that each search has in `step`
    while True:
        parents = [search.grow(step, place * width) for place, search in enumerate(searches)]
        going_on = [place for place, search in enumerate(searches) if search.live]
        if not going_on:
            return
        state = step.state if len(going_on) == len(searches) else step.state.of_sources(going_on)
        width, rows, tokens = max(map(len, parents)), [], []
        for place in going_on:  # a narrower beam is padded with rows that nobody reads
            rows += _padded(parents[place], width)
            tokens += _padded([hypothesis.tokens[-1] for hypothesis in searches[place].live], width)
        searches = [searches[place] for place in going_on]
        step = advance(column(tokens), state.of_rows(rows))


def _padded(values: list[int], width: int) -> list[int]:
    return values + values[:1] * (width - len(values))
