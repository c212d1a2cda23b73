"""Time calls, and print tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple, TypeVar

Input = TypeVar("Input")


class Line(NamedTuple):
    """One row of the table: SeqLab beside what it is measured against."""

    work: str
    ours: str
    against: str = ""
    ratio: str = ""
    target: str = ""


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{int(seconds < 0.1)}f} ms"


def faster(work: str, ours: float, against: str, theirs: float, target: str) -> Line:
    return Line(work, ms(ours), f"{against}, {ms(theirs)}", f"{theirs / ours:.1f}x", target)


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
