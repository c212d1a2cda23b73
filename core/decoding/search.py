"""The one decoding loop. A strategy only chooses tokens; the rules only forbid some."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
State = Sequence[NDArray[Any]]  # each [B, ...], one row for each hypothesis


class Step(NamedTuple):
    """What a network says after reading one more token."""

    probabilities: Floats  # [B, V]
    state: State
    attention: Floats | None = None  # [B, S]


Advance = Callable[[Sequence[int], State], Step]


@dataclass(frozen=True)
class Hypothesis:
    """An answer in the making. Its probabilities are the network's own, whatever was forbidden."""

    tokens: tuple[int, ...] = ()
    probabilities: tuple[float, ...] = ()
    attention: tuple[Floats, ...] = ()
    log_probability: float = 0.0

    def extended(self, token: int, step: Step, row: int) -> "Hypothesis":
        probability = float(step.probabilities[row, token])
        looked = () if step.attention is None else (step.attention[row],)
        return Hypothesis(
            (*self.tokens, token),
            (*self.probabilities, probability),
            self.attention + looked,
            self.log_probability + float(safe_log(step.probabilities[row, token])),
        )


@dataclass(frozen=True)
class Rules:
    """Which tokens may come next, and when an answer is complete."""

    end: int
    max_words: int
    min_words: int = 1  # in each line
    banned: Sequence[int] = ()
    no_repeat: int = 0  # no run of this many tokens comes twice, nor a token twice running
    many_lines: bool = False  # `end` then breaks a line, and the answer goes on
    prefix: tuple[int, ...] = ()  # the start of the first line, already written

    def forbidden(self, tokens: tuple[int, ...], vocabulary_size: int) -> list[int]:
        tokens = self.prefix + tokens
        never = list(self.banned)
        if len(tokens) < self.min_words or self.end in tokens[-self.min_words :]:
            never.append(self.end)
        if not self.no_repeat:
            return never
        lead = self.no_repeat - 1
        latest = tokens[len(tokens) - lead :]
        repeats = {tokens[i] for i in range(lead, len(tokens)) if tokens[i - lead : i] == latest}
        repeats.update(tokens[-1:])
        # A tiny vocabulary can run out of fresh words, and must then repeat one.
        return [*never, *repeats] if len(never) + len(repeats) < vocabulary_size else never

    def is_complete(self, tokens: tuple[int, ...]) -> bool:
        words = len(tokens) - tokens.count(self.end)
        return words == self.max_words or (tokens[-1] == self.end and not self.many_lines)


class Strategy(Protocol):
    def choose(self, scores: Floats, finished: int) -> list[tuple[int, int]]:
        """Pick (row, token) pairs by the log-probability [B, V] that each longer answer has."""


def decode(
    advance: Advance, step: Step, strategy: Strategy, rules: Rules, length_penalty: float = 1.0
) -> list[Hypothesis]:
    """Go on from `step` until every hypothesis is complete. The best comes first."""
    live = [Hypothesis()]
    finished: list[Hypothesis] = []
    while True:
        scores = safe_log(step.probabilities)
        for row, hypothesis in enumerate(live):
            scores[row, rules.forbidden(hypothesis.tokens, scores.shape[1])] = -np.inf
            scores[row] += hypothesis.log_probability

        parents, children = [], []
        for row, token in strategy.choose(scores, len(finished)):
            child = live[row].extended(token, step, row)
            if rules.is_complete(child.tokens):
                finished.append(child)
            else:
                parents.append(row)
                children.append(child)
        if not children:
            return sorted(
                finished, key=lambda h: -h.log_probability / len(h.tokens) ** length_penalty
            )

        live = children
        step = advance([h.tokens[-1] for h in live], [part[parents] for part in step.state])


def safe_log(probabilities: Any) -> Floats:
    """A probability that rounded to zero stays choosable, unlike a forbidden token."""
    logs: Floats = np.log(np.maximum(probabilities, np.float32(1e-30)))
    return logs
