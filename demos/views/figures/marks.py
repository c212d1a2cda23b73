"""What the figures of words share: marks on words, their legend, and curves between words."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from core.errors import Phrase
from core.text.tokenizer import Word
from demos.locales import Locale
from demos.views.drawing import flow, text_width

Point = tuple[float, float]
MEANINGS = {
    "glossed": Phrase("from the dictionary"),
    "unknown": Phrase("unknown word"),
    "dropped": Phrase("stop word, dropped"),
    "unread": Phrase("more than it reads"),
    "positive": Phrase("most in favour"),
    "negative": Phrase("most against"),
    "forced": Phrase("chosen by you"),
    "memorized": Phrase("learnt by heart"),
}
LEGEND_LINE = 24  # px
ICON = 19  # px, with the space after it
LONGEST_IDLE_RUN, KEPT_OF_A_RUN = 8, 4  # of words that the network never gets


class Key(NamedTuple):
    mark: str
    text: str
    left: float
    y: float


class Legend(NamedTuple):
    keys: list[Key]
    height: float


def legend_of(marks: Collection[str], width: float, _: Locale) -> Legend:
    used = {mark: _(meaning) for mark, meaning in MEANINGS.items() if mark in marks}
    widths = [text_width(text) + ICON * (mark == "glossed") for mark, text in used.items()]
    places = flow(widths, width - 12, gap=24)
    keys = [
        Key(mark, text, 6 + left, LEGEND_LINE * (line + 0.5))
        for (mark, text), (left, line) in zip(used.items(), places, strict=True)
    ]
    return Legend(keys, keys[-1].y + LEGEND_LINE / 2 if keys else 0)


def abridged(words: Sequence[Word], _: Locale) -> list[Word]:
    """A long run of words without ids is counted, and not listed."""
    shown: list[Word] = []
    for has_ids, group in groupby(words, lambda word: bool(word.ids)):
        run = list(group)
        if not has_ids and len(run) > LONGEST_IDLE_RUN:
            more = _("and {count:,} more", count=len(run) - KEPT_OF_A_RUN)
            run = [*run[:KEPT_OF_A_RUN], Word(f"… {more}", "unread", [])]
        shown += run
    return shown


def whole_percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def curve(start: Point, stop: Point, is_across: bool) -> str:
    """An S-shaped path, which leaves and arrives level or else upright."""
    (x1, y1), (x2, y2) = start, stop
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    bends = (x, y1, x, y2) if is_across else (x1, y, x2, y)
    return "M{:.1f} {:.1f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *bends, *stop)
