"""Answer every row of a table, in order, holding only a few batches at a time."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from core.errors import Refusal, attempt
from core.files.rows import Row, Table

Answer = Any  # a task's result, or a Refusal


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
        self.total, self.done, self.failed, self.unsure = table.shape[0], 0, 0, 0
        self._tally = None
        if "reference" in table.column_names:
            from core.tasks.scores import RunningBleu, RunningRouge  # slow to import

            self._tally = RunningBleu() if answerer.task == "translate" else RunningRouge()

    def __iter__(self) -> Iterator[tuple[Row, Answer]]:
        for row, answer in itertools.chain.from_iterable(self._answered_batches()):
            failed = isinstance(answer, Refusal)
            self.done, self.failed = self.done + 1, self.failed + failed
            self.unsure += getattr(answer, "unsure", False)
            if self._tally and not row.fault and row.values.get("reference", "").strip():
                self._tally.add("" if failed else answer.output, row.values["reference"])
            yield row, answer

    def scores(self) -> dict[str, float]:
        """Against the reference column, in percent. A refusal counts as an empty answer."""
        return self._tally.scores() if self._tally else {}

    def _answered_batches(self) -> Iterator[list[tuple[Row, Answer]]]:
        rows, size, threads = iter(self.table), self.answerer.batch_size, self.answerer.threads
        batches = iter(lambda: list(itertools.islice(rows, size)), [])
        if threads == 1 or self.total <= size:  # a browser has no threads
            yield from map(self._answer, batches)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            started = (pool.submit(self._answer, batch) for batch in batches)
            waiting = deque(itertools.islice(started, threads))
            while waiting:
                waiting.extend(itertools.islice(started, 1))
                yield waiting.popleft().result()

    def _answer(self, rows: list[Row]) -> list[tuple[Row, Answer]]:
        answers = iter(self.answerer.answer_all([r.values["text"] for r in rows if not r.fault]))
        return [(row, row.fault or next(answers)) for row in rows]
