"""Where sentences begin and end, by the lines and the punctuation."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from core.text.korean_ends import korean_ends
from core.text.lines import DAY_LINE, LIST_ITEM, MESSAGE, unwrap
from core.text.stops import FOOTNOTE, LOOSE_NOTE, marked_ends

FOOTNOTES = re.compile(rf"""(?<=[.!?,;"')])(?:{FOOTNOTE}+|{LOOSE_NOTE})| ?\[\d[\d, –-]*\]""")
FOOTNOTE_START = re.compile(r"[\[⁰¹²³⁴-⁹†‡]")


class Span(NamedTuple):
    start: int
    end: int
    starts_paragraph: bool


def split_sentences(text: str, language: str, after_quote: bool = True) -> list[Span]:
    """Each sentence, in order. `language` is a code such as `en`."""
    return split_unwrapped(unwrap(text), language, after_quote)


def split_unwrapped(text: str, language: str, after_quote: bool) -> list[Span]:
    """Unless `after_quote`, no sentence ends at a closing double quote within a paragraph."""
    ends = list(marked_ends(text, language))
    if language == "ko":
        ends = korean_ends(text, ends)
    ends = [end for end in ends if after_quote or text[end - 1] != '"']

    spans: list[Span] = []
    for block in re.finditer(r"[^\n]+", text):  # a paragraph, a heading, an item or a message
        first, last = block.span()
        marker = LIST_ITEM.match(text, first)
        within = ends[
            bisect_right(ends, marker.end() if marker else first) : bisect_left(ends, last)
        ]
        cuts = [first, *([] if MESSAGE.match(text, first) else within), last]
        for start, end in pairwise(cuts):
            sentence = text[start:end]
            if stripped := sentence.strip():
                begin = start + sentence.index(stripped[0])
                spans.append(Span(begin, begin + len(stripped), start == first))
    return spans


def wording(sentence: str) -> str:
    """What a sentence says, without its footnote marks or a message's time and sender."""
    if DAY_LINE.fullmatch(sentence):  # says nothing, but is no copy of another day
        return re.sub(r"\D", "", sentence) or sentence
    if stamp := MESSAGE.match(sentence):
        sentence = sentence[stamp.end() :]
    bare = FOOTNOTES.sub("", sentence) if FOOTNOTE_START.search(sentence) else sentence
    return bare or sentence
