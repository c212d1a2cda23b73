"""What all figures need: how wide a text is, where things go, and what a tap does."""

import functools
import json
import unicodedata
from collections.abc import Sequence

from markupsafe import Markup

SMALL = 15  # px; no text is smaller
# The widths of Inter's letters, in ems.
_WIDTHS = {
    0.25: "ijl",
    0.3: " !',.:I",
    0.4: "()/1[\\]frt;`|",
    0.5: '"-^_{}',
    0.55: "*?ksxz",
    0.6: "57EFJLacehnouvy",
    0.75: "ACDGHKNOQUVXY",
    0.9: "%@MWmw",
}
_USUAL = 0.65


@functools.lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":  # Hangul is square
        return 1
    return next((ems for ems, letters in _WIDTHS.items() if letter in letters), _USUAL)


def text_width(text: str, size: float = SMALL) -> float:
    """In px, at this font size."""
    return size * sum(map(_ems, text))


def shortened(text: str, width: float, size: float = SMALL) -> str:
    """As much of it as fits."""
    if text_width(text, size) <= width:
        return text
    used = size  # by the ellipsis
    for place, letter in enumerate(text):
        if (used := used + size * _ems(letter)) > width:
            return text[: max(1, place)].rstrip() + "…"
    return text


def size_to_fit(texts: Sequence[str], width: float, largest: float) -> int:
    """The largest font size at which each of the texts fits the width, but never below SMALL."""
    widest = max((text_width(text, 1) for text in texts), default=0) or 1
    return int(max(SMALL, min(largest, width / widest)))


def flow(widths: Sequence[float], room: float, gap: float) -> list[tuple[float, int]]:
    """Sets boxes as words are set in a paragraph. Gives each one's left edge and its line."""
    places, x, line = [], 0.0, 0
    for width in widths:
        if x and x + width > room:
            x, line = 0, line + 1
        places.append((x, line))
        x += width + gap
    return places


def wrapped(text: str, width: float, size: float = SMALL) -> list[str]:
    """Its lines, broken at spaces."""
    words = [shortened(word, width, size) for word in text.split()]
    lines: dict[int, list[str]] = {}
    places = flow([text_width(word, size) for word in words], width, text_width(" ", size))
    for word, (_, line) in zip(words, places, strict=True):
        lines.setdefault(line, []).append(word)
    return [" ".join(line) for line in lines.values()]


def tap(label: str, **changes: object) -> Markup:
    """The attributes that make a part of a drawing a button, which sets fields of the form.

    A screen reader names it by the text that it shows, numbers and all, or else by `label`.
    """
    attributes = Markup('role="button" tabindex="0" title="{}" data-set="{}"')
    return attributes.format(label, json.dumps(changes, ensure_ascii=False))


def signed(value: float) -> Markup:
    """The attributes that shade a shape by a value from -1 to 1."""
    kind = "positive" if value >= 0 else "negative"
    return Markup(f'class="{kind}" fill-opacity="{0.06 + 0.94 * min(1, abs(value)):.2f}"')
