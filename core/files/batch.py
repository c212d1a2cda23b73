"""Answer every row of a table, in order, holding only a few batches at a time."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from core.errors import Refusal, attempt
from core.files.tables import Row, Table

Answer = Any  # a task's result, or a Refusal
FORMULA = re.compile(r"\s*(?!-\d+(?:\.\d+)?\Z)[=+\-@]")  # a negative number is none


@dataclass(frozen=True)
class Answerer:
    task: str
    answer_all: Callable[[Sequence[str]], Sequence[Answer]]
    batch_size: int = 256
    threads: int = 1

    @classmethod
    def one_by_one(cls, task: str, answer: Callable[[str], Answer]) -> Self:
        return cls(task, lambda texts: [attempt(answer, text) for text in texts], 1)


class Run:
    """Iterate for each row and its answer. The counts and scores grow on the way."""

    def __init__(self, table: Table, answerer: Answerer) -> None:
        self.table, self.answerer = table, answerer
        self.total, self.done, self.failed = table.shape[0], 0, 0
        self._tally = None
        if "reference" in table.places:
            from core.tasks.metrics import RunningBleu, RunningRouge  # slow to import

            self._tally = RunningBleu() if answerer.task == "translate" else RunningRouge()

    def __iter__(self) -> Iterator[tuple[Row, Answer]]:
        for row, answer in self._answered():
            failed = isinstance(answer, Refusal)
            self.done, self.failed = self.done + 1, self.failed + failed
            if self._tally:
                reference = attempt(self.table.cell, row, "reference")
                if isinstance(reference, str) and reference.strip():
                    self._tally.add("" if failed else answer.output, reference)
            yield row, answer

    def scores(self) -> dict[str, float]:
        """Against the reference column, in percent. A refusal counts as an empty answer."""
        return self._tally.scores() if self._tally else {}

    def _answered(self) -> Iterator[tuple[Row, Answer]]:
        rows, threads = iter(self.table), self.answerer.threads
        waiting: deque[Future[list[tuple[Row, Answer]]]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            while batch := list(itertools.islice(rows, self.answerer.batch_size)):
                waiting.append(pool.submit(self._answer, batch))
                if len(waiting) > threads:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()

    def _answer(self, rows: list[Row]) -> list[tuple[Row, Answer]]:
        texts = [attempt(self.table.cell, row, "text") for row in rows]
        answers = iter(self.answerer.answer_all([t for t in texts if isinstance(t, str)]))
        return [
            (row, next(answers) if isinstance(text, str) else text)
            for row, text in zip(rows, texts, strict=True)
        ]


@contextmanager
def results_file(path: Path, table: Table) -> Iterator[Callable[[Row, str, str], None]]:
    """Write each row with its result and its problem, as a CSV that Excel opens as it is."""
    width, partial = table.shape[1], path.with_name(f"{path.name}.partial")
    added = ["result", "problem"]
    while set(added) & set(map(str.lower, table.header)):
        added = [f"new {name}" for name in added]
    with partial.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)

        def write(row: Row, result: str, problem: str) -> None:
            cells = [*(row + [""] * width)[:width], result, problem]
            writer.writerow("'" + cell if FORMULA.match(cell) else cell for cell in cells)

        write(table.header, *added)
        yield write
    partial.replace(path)
