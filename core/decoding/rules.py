"""Which tokens may come next, and when an answer is complete."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Rules:
    end: int
    max_words: int
    min_words: int = 1  # in each line
    banned: Sequence[int] = ()
    no_repeat: int = 0  # no run of this many tokens comes twice, nor a token twice running
    many_lines: bool = False  # `end` then breaks a line, and the answer goes on
    prefix: Tokens = ()  # the start of the first line, already written
    forced: Tokens = ()  # the answer begins with these, whatever the network thinks
    groups: frozenset[int] = frozenset()  # once a line has one of these, `hostile` is banned in it
    hostile: Sequence[int] = ()

    def forbidden(self, tokens: Tokens, vocabulary_size: int) -> list[int]:
        tokens = self.prefix + tokens
        never = list(self.banned)
        if len(tokens) < self.min_words or self.end in tokens[-self.min_words :]:
            never.append(self.end)
        if not self.groups.isdisjoint(takewhile(self.end.__ne__, reversed(tokens))):
            never += self.hostile
        if not self.no_repeat:
            return never
        lead = self.no_repeat - 1
        latest = tokens[len(tokens) - lead :]
        repeats = {tokens[i] for i in range(lead, len(tokens)) if tokens[i - lead : i] == latest}
        repeats.update(tokens[-1:])
        # A tiny vocabulary can run out of fresh words, and must then repeat one.
        return [*never, *repeats] if len(never) + len(repeats) < vocabulary_size else never

    def is_complete(self, tokens: Tokens) -> bool:
        words = len(tokens) - tokens.count(self.end)
        return words == self.max_words or (tokens[-1] == self.end and not self.many_lines)
