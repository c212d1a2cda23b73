"""One step's equation, with a picture and a live number under each term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from core.decoding.steps import Floats
from demos.locales import Locale
from demos.views.drawing import size_to_fit, text_width
from demos.views.figure import Panel
from demos.views.figures.network.walk import TITLES, Walk
from demos.views.render import render, signed_number

UNITS = 12  # of each vector, the first so many are drawn
TITLE_WIDTH, WIDEST_TERM = 215, 136


class Term(NamedTuple):
    operator: str  # which stands before it
    symbol: str  # `c_t` has a subscript
    units: Floats | None = None
    kind: Literal["signed", "gate", "probability", "attention"] = "signed"
    number: str = ""
    share: float | None = None  # drawn as a bar, in place of units
    is_word: bool = False
    gloss: str = ""  # stands where there is no picture


@dataclass(frozen=True)
class Working:
    """A step, worked out."""

    caption: str
    terms: Sequence[Term]
    equation: str = ""  # if the terms do not spell it out
    closing: str = ""
    note: str = ""  # says what the numbers are
    unit: int | None = None  # the one that they are of
    is_arithmetic: bool = False  # the operators hold between the numbers too


def worked(
    caption: str, terms: Sequence[Term], _: Locale, equation: str = "", closing: str = ""
) -> Working:
    """With the numbers of one unit: of those drawn, the one in which every term counts most."""
    vectors = [term.units for term in terms if term.units is not None]
    unit = int(np.sqrt(np.abs([vector[:UNITS] for vector in vectors]).clip(max=1)).sum(0).argmax())
    numbered = [
        term if term.units is None else term._replace(number=signed_number(term.units[unit]))
        for term in terms
    ]
    note = _("unit {unit} of {units}", unit=unit + 1, units=len(vectors[0]))
    return Working(caption, numbered, equation, closing, note, unit, is_arithmetic=True)


def shades(vector: Floats) -> list[float]:
    """The units that are drawn, squeezed into -1 to 1, so that small and large ones both show."""
    shown = vector[:UNITS]
    return list((shown / (abs(shown) + 0.3)).tolist())


def lens_height(panel: Panel) -> int:
    """A low panel has room for the symbols and the numbers only."""
    return 150 if panel.is_narrow else 108 if panel.height >= 335 else 64


def terms_that_fit(panel: Panel) -> int:
    """Of those that are words."""
    return 3 if panel.is_narrow else 5


def lens(working: Working, walk: Walk, top: float, panel: Panel, _: Locale) -> str:
    size, left = (19, 0) if panel.is_narrow else (24, TITLE_WIDTH)
    padding = 3 if panel.is_narrow else 14
    gaps = [0.85 * text_width(term.operator, size) + padding for term in working.terms]
    room = panel.width - left - sum(gaps) - text_width(working.closing, size) - padding
    width = min(WIDEST_TERM, room / len(gaps))
    lefts = left + (room - width * len(gaps)) / 2 + np.cumsum(gaps) + width * np.arange(len(gaps))
    return render(
        "figures/network/lens",
        _,
        working=working,
        placed=list(zip(working.terms, lefts.tolist(), gaps, strict=True)),
        width=width,
        size=size,
        top=top,
        walk=walk,
        titles=TITLES,
        shades=shades,
        units=UNITS,
        has_pictures=lens_height(panel) > 100,
        size_to_fit=size_to_fit,
        panel=panel,
    )
