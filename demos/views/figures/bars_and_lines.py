"""Columns of bars with their intervals, and lines on a grid, for the Models tab's figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.models import folder
from demos.views.chart import Chart, ticks
from demos.views.drawing import text_width


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Bar:
    value: float | None  # None draws no bar, and the text says why
    text: str
    interval: tuple[float, float] | None = None
    extra: float = 0  # drawn pale, after the value
    colour: str = "neutral"

    @classmethod
    def of(cls, figure: folder.Figure, colour: str) -> "Bar":
        return cls(figure.value, f"{figure.value:.1f}", figure.interval, colour=colour)


@dataclass(frozen=True)
class Column:
    title: str
    note: str
    bars: Sequence[Bar]

    @property
    def indent(self) -> float:
        """The room that its numbers take, before the bars."""
        numbers = [bar.text for bar in self.bars if bar.value is not None]
        return 14 + max((text_width(number, 18) for number in numbers), default=0)

    def scale(self, width: float) -> float:
        """In px for each unit. Bars start from zero."""
        ends = [
            bar.interval[1] if bar.interval else (bar.value or 0) + bar.extra for bar in self.bars
        ]
        return (width - self.indent - 2) / (max(ends) or 1)


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    values: Sequence[float]
    intervals: Sequence[tuple[float, float] | None] = ()


@dataclass(frozen=True)
class LineChart:
    title: str
    note: str
    lines: Sequence[Line]
    places: dict[int, str]  # the labels along the foot, by the place of a line's value
    area: Area

    @cached_property
    def grid(self) -> Chart:
        """It leaves room above for the title and a legend, and for the labels of its axes."""
        values = [value for line in self.lines for value in line.values]
        values += [end for line in self.lines for ends in line.intervals for end in ends or ()]
        margin = 0.1 * (max(values) - min(values)) or 1
        upward = max(0, min(values) - margin), max(values) + margin
        across = -0.5, max(len(line.values) for line in self.lines) - 0.5
        x, y, width, height = self.area
        top = y + 56 + 22 * len(self.lines)
        return Chart(x + 40, top, x + width - 4, y + height - 28, across, upward)

    @property
    def ticks(self) -> list[float]:
        return ticks(*self.grid.y_range, most=6)
