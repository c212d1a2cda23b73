"""Find where a pair's English says one of its Korean nouns, names or numbers."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from core.text.dictionary import numbers
from core.text.dictionary.analysis import Part, is_number
from core.text.dictionary.inflection import inflect

Role = Literal["person", "place", "name", "noun", "plural", "number"]
# Example sentences are about the same few people.
STOCK_PEOPLE = ("tom", "mary", "john", "jane", "bob", "mike", "alice", "ken")
BEFORE_PERSON, BEFORE_PLACE = ("mr", "ms", "mrs"), ("in", "to", "from", "at", "visit", "visited")


class Link(NamedTuple):
    role: Role
    part: int  # its place in the Korean
    start: int  # and its span in the English
    end: int


def align(parts: Sequence[Part], english: Sequence[str]) -> list[Link]:
    """Only sure links: the English has the gloss once, and no other Korean word claims it."""
    lower = [word.lower() for word in english]
    links = []
    for place, part in enumerate(parts):
        spans = [
            Link(role, place, start, start + len(words))
            for role, words in dict.fromkeys(_spellings(part))
            if words[0] in lower
            for start in range(len(lower))
            if tuple(lower[start : start + len(words)]) == words
        ]
        if len({span.start for span in spans}) == 1:
            links.append(_refined(max(spans, key=lambda span: span.end), lower))
    links = _introduced(parts, lower) or links
    claimed = [word for link in links for word in range(link.start, link.end)]
    return [k for k in links if all(claimed.count(word) == 1 for word in range(k.start, k.end))]


def _spellings(part: Part) -> Iterator[tuple[Role, tuple[str, ...]]]:
    for kind, gloss in part.glosses:
        words = tuple(gloss.lower().split())
        if kind == "noun":
            yield "noun", words
            yield "plural", (*words[:-1], inflect(words[-1], "-s"))
        elif kind == "name":
            yield "name", words
        elif kind == "number":
            yield "number", words
    if is_number(part) and (value := numbers.value_of(part.stem)):
        spelt = [str(value), f"{value:,}"]
        for unit, name in ((1, ""), (100, "hundred"), (1000, "thousand")):
            if value % unit == 0 and value // unit < 100:
                words_ = f"{numbers.in_words(value // unit)} {name}"
                spelt += [words_, words_.replace("-", " ")]
        yield from (("number", tuple(number.split())) for number in spelt)


def _refined(link: Link, lower: list[str]) -> Link:
    """A name's neighbours tell whether it is a person's or a place's."""
    if link.role != "name":
        return link
    before = [word for word in lower[: link.start] if word != "."][-1:] or [""]
    if lower[link.start] in STOCK_PEOPLE or before[0] in BEFORE_PERSON:
        return link._replace(role="person")
    return link._replace(role="place") if before[0] in BEFORE_PLACE else link


def _introduced(parts: Sequence[Part], lower: list[str]) -> list[Link]:
    """What follows `name is` is a name, however the two sides spell it."""
    korean = [place + 1 for place, part in enumerate(parts[:-1]) if part.text == "이름은"]
    english = [s for s in range(2, len(lower) - 1) if lower[s - 2 : s] == ["name", "is"]]
    if not (len(korean) == len(english) == 1 and parts[korean[0]].ending):
        return []
    is_one_word = lower[english[0] + 1] in (".", ",", "!", "and")
    return [Link("person", korean[0], english[0], english[0] + 1)] if is_one_word else []
