"""Where sentences begin and end. sentencex reads the punctuation; this module reads the lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import sentencex

LIST_ITEM = re.compile(r"\s*(?:[-*+•·▪‣–>|]|#{1,6}|\d{1,2}[.)]|\(?[a-z]\))\s")
OWN_LINE = re.compile(r"\s*(?:#{1,6}\s|[-=*_]{3,}\s*$)")  # a Markdown heading or rule
# No sentence or heading ends in these, so the line after must go on with it.
LOOSE_ENDS = (
    *(f" {word}" for word in ("the", "a", "an", "of", "to", "and", "or", "with", "my", "his")),
    *("은", "는", "을", "를", "에", "에서", "에게", "으로", "하고", "하며", "지만", "면서"),
    *(",", ";", "Mr.", "Mrs.", "Dr.", "Prof."),
)
FULL_LINE = 0.85  # of the usual width of wrapped lines
ENCLOSERS = re.compile(r"""["()\[\]]|'(?<!\w')|'(?!\w)""")
CLOSERS = re.compile(r"""["')\]]*""")
# sentencex takes these for Maine, Illinois, article and so on; they far more often end a sentence.
PLAIN_WORD_STOP = re.compile(
    r"( (?:me|[Nn]o|ok|OK|may|ill|art|fed|miss|con|fig|mm))\.(?= +[^\W\d])"
)
# What follows a mark that ends no sentence: `"Why?" he asked`, `"왜?"라고`, `at 2 p.m. Sunday`.
GOES_ON = re.compile(
    r"""(?<=["')\]])(?:[가-힣,;:]|\s*(?:[a-z]|(?:라고|하고|라며|하며)\s))"""
    r"""|(?<=[?!]") +[A-Z]\w+ (?:ask(?:s|ed)|says|said|repli(?:es|ed)|crie[sd])\b"""
    r"|(?<=[ap]\.m\.) +(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}T)\b"
)


class Span(NamedTuple):
    start: int
    end: int
    starts_paragraph: bool


def split_sentences(text: str, language: str, after_quote: bool = True) -> list[Span]:
    """Each sentence, in order. `language` is a code such as `en`.

    Unless `after_quote`, no sentence ends at a closing double quote in the middle of a paragraph.
    """
    spans: list[Span] = []
    for offset, block in _blocks(text):
        marker = LIST_ITEM.match(block)
        ends = _sentence_ends(block, marker.end() if marker else 0, language)
        cuts = [0, *(end for end in ends if after_quote or block[end - 1] != '"'), len(block)]
        for start, end in pairwise(cuts):
            sentence = block[start:end]
            if stripped := sentence.strip():
                first = offset + start + sentence.index(stripped[0])
                spans.append(Span(first, first + len(stripped), start == 0))
    return spans


def _sentence_ends(block: str, start: int, language: str) -> Iterator[int]:
    # sentencex never splits inside quotes, so one stray quote mark would hide many sentences.
    bare = PLAIN_WORD_STOP.sub(r"\1!", ENCLOSERS.sub(" ", block[start:]))
    for found in sentencex.get_sentence_boundaries(language, bare)[:-1]:
        closers = CLOSERS.match(block, start + found["start_index"] + len(found["text"].rstrip()))
        if closers and not GOES_ON.match(block, closers.end()):
            yield closers.end()


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Paragraphs, headings and list items, each unwrapped to one line of the same length."""
    lines = text.split("\n")
    wraps = [_is_wrap(line, following) for line, following in pairwise(lines)]
    widths = [len(line) for line, wrap in zip(lines, wraps, strict=False) if wrap]
    width = median(widths) if widths else None

    offset, first = 0, 0
    for index, wrap in enumerate([*wraps, False]):
        if wrap is None and width is not None:  # then a full line wraps, and a short one ends
            length, next_word = len(lines[index]), lines[index + 1].split(maxsplit=1)[0]
            wrap = length + len(next_word) >= FULL_LINE * width and length <= width / FULL_LINE + 8
        if not wrap:
            block = " ".join(lines[first : index + 1])
            if block.strip():
                yield offset, block
            offset, first = offset + len(block) + 1, index + 1


def _is_wrap(line: str, following: str) -> bool | None:
    """Whether the break between two lines is only wrapping. None when the words cannot tell."""
    line, start = line.rstrip(), following.lstrip()[:1]
    if not line or not start or OWN_LINE.match(line):
        return False
    if LIST_ITEM.match(following) or OWN_LINE.match(following):
        return False
    return (
        True if line.endswith(LOOSE_ENDS) or (start.islower() and line[-1] not in ".!?") else None
    )
