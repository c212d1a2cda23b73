"""The dictionary's file: sorted lines, searched where they lie, so that opening it costs little.

A line holds a stem, how it joins its ending, its cost and its glosses, with tabs between them:

    우산  noun        10.4  noun:umbrella
    추워  infinitive   9.1  adjective:cold
    -을   noun+        2.3

A line that starts with a hyphen is an ending; the plus says that it follows a consonant.
A cost is minus the logarithm of a probability, so the likeliest reading has the least sum.
"""

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from core.text.dictionary.hangul import final_of

KINDS = ("noun", "verb", "adjective", "name", "number", "other")


class Gloss(NamedTuple):
    kind: str
    english: str


class Entry(NamedTuple):
    stem: str
    joint: str  # noun or bare; for a verb, stem (먹), infinitive (먹어) or short (사 of 살다)
    cost: float
    glosses: tuple[Gloss, ...] = ()

    def line(self) -> str:
        glosses = "|".join(map(":".join, self.glosses))
        return f"{self.stem}\t{self.joint}\t{self.cost:.1f}\t{glosses}"

    @classmethod
    def parse(cls, line: str) -> Self:
        stem, joint, cost, listed = line.split("\t")
        glosses = tuple(Gloss(*gloss.split(":", 1)) for gloss in listed.split("|") if gloss)
        return cls(stem, joint, float(cost), glosses)


def joint_after(stem: str, joint: str) -> str:
    return joint + "+" * bool(final_of(stem))


class Entries:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        return cls(sorted({entry.line() for entry in entries}))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(path.read_bytes().decode().split("\n"))

    def save(self, path: Path) -> None:
        path.write_bytes("\n".join(self.lines).encode())

    def find(self, stem: str) -> list[Entry]:
        first = bisect_left(self.lines, stem + "\t")
        found = []
        while first < len(self.lines) and self.lines[first].startswith(stem + "\t"):
            found.append(Entry.parse(self.lines[first]))
            first += 1
        return found
