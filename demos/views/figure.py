"""What a figure is, and the frame that shows any of them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from core.files.results import never_a_formula
from demos.locales import Locale
from demos.views.render import render

NARROW = 600  # px; below this, a figure is laid out for a phone
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # a saved SVG would not open


@dataclass(frozen=True)
class Panel:
    """Where a figure is drawn: its size in px, and the step that the visitor asks for."""

    width: int = 880
    height: int = 400  # on a phone only a wish, as the page grows with the figure
    step: int | None = None

    @property
    def is_narrow(self) -> bool:
        return self.width < NARROW

    @property
    def word_size(self) -> int:
        """In px, of text with the class `word`."""
        return 20 if self.is_narrow else 26

    def step_among(self, steps: int, default: int = 0) -> int:
        """From 0. An old link may ask for a step that this figure no longer has."""
        return max(0, min(default if self.step is None else self.step, steps - 1))


@dataclass(frozen=True)
class Figure:
    drawing: str  # SVG elements, from a template
    caption: str  # one sentence, with the live numbers
    rows: Iterable[Sequence[object]]  # the numbers drawn, under a row of headings
    python: str  # on the public API; it prints those numbers
    equation: str = ""
    step: int = 0
    steps: int = 0
    height: float = 0  # if the drawing is not as high as its panel
    controls: str = ""  # HTML from a template, shown beside the caption


def sentence(words: str, /, **values: object) -> Markup:
    """A caption with its blanks filled. Only values that are `Markup` are taken as such."""
    return Markup.escape(words).format(**values)


def bold(text: object) -> Markup:
    return Markup("<b>{}</b>").format(text)


def framed(figure: Figure, panel: Panel, locale: Locale) -> dict[str, str]:
    """The slots of the page that show a figure."""
    return {
        part: NOT_IN_XML.sub("", render(f"frame/{part}", locale, figure=figure, panel=panel))
        for part in ("drawing", "caption")
    } | {"python": Markup.escape(figure.python.strip()), "csv": Markup.escape(as_csv(figure.rows))}


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> object:
        if isinstance(value, str):
            return never_a_formula(value)
        return f"{value:.6g}" if isinstance(value, float) else value

    csv.writer(file := io.StringIO()).writerows(map(cell, row) for row in rows)
    return file.getvalue()
