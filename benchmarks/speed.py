"""Every speed figure, each beside its baseline in one run. Name parts to run those alone.

python -m benchmarks.speed DATA [PART ...]

The parts are release, crowd, start, routes, browser, inference, training and soak.
"""

import importlib
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.timing import Line, print_table

PARTS = ("release", "crowd", "start", "routes", "browser", "inference", "training", "soak")


def measure(part: str, data: Path) -> list[Line]:
    return list(importlib.import_module(f"benchmarks.parts.{part}").measure(data))


def main(data: Path, parts: list[str]) -> None:
    for part in parts or PARTS:
        # A fresh process each, so that no part's threads or memory slow the next.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            lines = process.submit(measure, part, data).result()
        print_table(part.capitalize(), ["Work", "SeqLab", "Against", "Ratio", "Target"], lines)


if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(PARTS):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
