"""Whole files: batches beside one call for each row, and the memory of a long file."""

import itertools
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks.samples import inputs_by_tab
from benchmarks.servers import PLAIN, SEQLAB
from benchmarks.timing import Line
from core.engines import runtime
from core.errors import attempt
from core.files.batch import Answerer, Run
from core.files.tables import Table
from core.models.library import DEFAULTS, Library
from core.tasks.rewrite import rewrite, rewrite_all

ROWS = 1536


def rate_and_outputs(answers: Iterator[object]) -> tuple[float, list[str]]:
    started, outputs = time.perf_counter(), [getattr(answer, "output", "") for answer in answers]
    return len(outputs) / (time.perf_counter() - started), outputs


def peak_megabytes(sentences: list[str], rows: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        lines = itertools.islice(itertools.cycle(sentences), rows)
        (file := Path(folder) / "in.txt").write_text("\n".join(lines), "utf-8")
        command = [*SEQLAB, "translate", "--file", str(file), "--out", f"{folder}/out.csv"]
        process, peak = psutil.Popen(command, env=PLAIN, stderr=subprocess.DEVNULL), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    return peak // 10**6


def measure(data: Path) -> Iterator[Line]:
    texts = inputs_by_tab(data)
    for task in ("summarize", "translate"):
        model = Library().load(DEFAULTS[task], None)
        rows = list(itertools.islice(itertools.cycle(texts[task]), ROWS))
        answerer = Answerer(task, partial(rewrite_all, model), threads=runtime.cores())
        run = Run(Table.of_texts("", rows.copy), answerer)
        rate, together = rate_and_outputs(answer for _, answer in run)
        single, alone = rate_and_outputs(attempt(rewrite, model, text) for text in rows)
        same = sum(a == b for a, b in zip(together, alone, strict=True))
        work = f"{model.name}, rows a second ({same:,} of {ROWS:,} outputs the same)"
        yield Line(work, f"{rate:.0f}", f"one by one, {single:.0f}", f"{rate / single:.1f}x", "5x")
    long, short = (peak_megabytes(texts["translate"], rows) for rows in (100_000, 10_000))
    yield Line("Peak memory, translating 100,000 rows", f"{long} MB", f"10,000 rows, {short} MB")
