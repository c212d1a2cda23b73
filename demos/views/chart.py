"""A rectangle with two axes, in which values are plotted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Chart:
    left: float
    top: float
    right: float
    bottom: float
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * _share(value, *self.x_range)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * _share(value, *self.y_range)

    def points(self, values: Iterable[tuple[float, float]]) -> str:
        """For a polyline or a polygon."""
        return " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in values)


def ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers from low to high, with at most that many gaps between them."""
    rough = (high - low) / max(most, 1) or 1
    unit = 10.0 ** math.floor(math.log10(rough))
    gap = next(times * unit for times in (1, 2, 5, 10) if times * unit >= rough)
    return [round(n * gap, 9) for n in range(math.ceil(low / gap), math.floor(high / gap) + 1)]


def _share(value: float, low: float, high: float) -> float:
    """From 0 to 1. A value beyond an axis is drawn at its end."""
    return min(1, max(0, (value - low) / (high - low or 1)))
