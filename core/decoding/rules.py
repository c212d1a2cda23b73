"""Which tokens may not come next. Each rule is a function from the tokens so far to those."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from core.decoding.steps import Tokens

Rule = Callable[[Tokens], Collection[int]]


def never(banned: Collection[int]) -> Rule:
    return lambda tokens: banned


def no_short_line(end: int, min_words: int) -> Rule:
    return lambda tokens: [end] if len(last_line(tokens, end)) < min_words else []


def no_repeat(run: int, choices: int) -> Rule:
    """No run of this many tokens comes twice, nor any token twice running."""

    def forbidden(tokens: Tokens) -> Collection[int]:
        lead = run - 1
        latest = tokens[len(tokens) - lead :]
        repeats = {tokens[i] for i in range(lead, len(tokens)) if tokens[i - lead : i] == latest}
        repeats.update(tokens[-1:])
        return repeats if len(repeats) < choices else []  # a tiny vocabulary can run out of words

    return forbidden


def once_in_a_line(first_rare: int, end: int) -> Rule:
    """Only common words, which have the lowest ids, may come twice in one line."""
    return lambda tokens: [token for token in last_line(tokens, end) if token >= first_rare]


def last_line(tokens: Tokens, end: int) -> Tokens:
    return tokens[len(tokens) - tokens[::-1].index(end) :] if end in tokens else tokens


@dataclass(frozen=True)
class Rules:
    """What one answer must be like."""

    end: int
    max_words: int
    rules: Sequence[Rule] = ()
    max_lines: int | None = 1  # until then, `end` only breaks a line
    prefix: Tokens = ()  # the start of the first line, already written
    forced: Tokens = ()  # the answer begins with these, whatever the network thinks

    def forbidden(self, tokens: Tokens) -> list[int]:
        return [token for rule in self.rules for token in rule(self.prefix + tokens)]

    def is_complete(self, tokens: Tokens) -> bool:
        lines = tokens.count(self.end)
        return len(tokens) - lines == self.max_words or lines == self.max_lines
