"""Time calls, and print tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import TypeVar

Input = TypeVar("Input")


def median_seconds(call: Callable[[Input], object], inputs: Iterable[Input]) -> float:
    def seconds(given: Input) -> float:
        started = time.perf_counter()
        call(given)
        return time.perf_counter() - started

    return median(map(seconds, inputs))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
