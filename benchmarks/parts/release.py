"""Beside release 0.3.0, taken from git: the command, one answer, whole files, and training."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.samples import inputs_by_tab
from benchmarks.servers import PLAIN, RELEASE, Tree, both_trees
from benchmarks.timing import Line, faster

ROUNDS, INPUTS = 3, 40
# Each defines `one(name, text)` in its own tree.
SETUPS = (
    """
import functools, seqlab
load = functools.cache(seqlab.load)
tasks = {"headlines-lstm": "generate", "reviews": "summarize", "ko-en": "translate"}
one = lambda name, text: getattr(load(name), tasks[name]).each([text])
""",
    """
from core.errors import attempt
from core.library import Library
from core.tasks.next_word import generate
from core.tasks.rewrite import rewrite
load = Library().load
one = lambda name, text: attempt(generate if "head" in name else rewrite, load(name, None), text)
""",
)
TIMING = """
import json, statistics, sys, time
def timed(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started
inputs = json.load(sys.stdin)
for name, texts in inputs.items():
    one(name, texts[0])
    print(statistics.median(timed(one, name, text) for text in texts))
"""
WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True)
assert b"Traceback" not in done.stderr, done.stderr.decode()
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""
SHORT_RUN = """
extends = "{}"
[data]
first_rows = {}
hold_out = {{}}
variants = 1
test = "none"
[training]
stages = [{{ epochs = 2 }}]
word_vectors = false
"""


def in_turns(trees: Sequence[Tree], run: Callable[[Tree], list[float]]) -> list[tuple[float, ...]]:
    """For each figure, the median on either side."""
    rounds = [[run(tree) for tree in trees] for _ in range(ROUNDS)]
    sides = [map(median, zip(*side, strict=True)) for side in zip(*rounds, strict=True)]
    return list(zip(*sides, strict=True))


def whole_process(tree: Tree, *arguments: object) -> list[float]:
    """Seconds, and the peak megabytes."""
    command = [sys.executable, "-c", WATCHER, *tree.command, *map(str, arguments)]
    return list(map(float, subprocess.check_output(command, cwd=tree.folder, env=PLAIN).split()))


def measure(data: Path) -> Iterator[Line]:
    texts = inputs_by_tab(data)
    with both_trees() as trees, tempfile.TemporaryDirectory() as scratch:
        seconds, memory = in_turns(
            trees, lambda t: whole_process(t, "translate", texts["translate"][0])
        )
        yield faster("`seqlab translate`, whole process", seconds[0], RELEASE, seconds[1], "10x")
        yield Line(
            "Its peak memory", f"{memory[0]:.0f} MB", f"{RELEASE}, {memory[1]:.0f} MB", "", "200 MB"
        )

        tabs = {"headlines-lstm": "next", "reviews": "summarize", "ko-en": "translate"}
        inputs = json.dumps({name: texts[tab][:INPUTS] for name, tab in tabs.items()}).encode()

        def in_process(tree: Tree) -> list[float]:
            script = [sys.executable, "-c", SETUPS[trees.index(tree)] + TIMING]
            printed = subprocess.check_output(script, input=inputs, cwd=tree.folder, env=PLAIN)
            return list(map(float, printed.split()))

        works = {"Ten headline words": "2x", "One title": "1x", "One translation": "1x"}
        for (work, target), (ours, theirs) in zip(
            works.items(), in_turns(trees, in_process), strict=True
        ):
            yield faster(work, ours, RELEASE, theirs, target)

        for task, rows in (("summarize", 3000), ("translate", 6000)):
            lines = (" ".join(text.split()) for text in (texts[task] * 10)[:rows])
            (file := Path(scratch, "in.txt")).write_text("\n".join(lines), "utf-8")
            arguments = task, "--file", file, "--out", Path(scratch, "out.csv"), "--overwrite"
            ours, theirs = (whole_process(tree, *arguments)[0] for tree in trees)
            yield faster(f"A whole file: {task} {rows:,} rows", ours, RELEASE, theirs, "1x")

        for name, folder, rows in (
            ("headlines-lstm", "headlines", 12_000),
            ("reviews", "reviews", 3000),
        ):
            (recipe := Path(scratch, "short.toml")).write_text(SHORT_RUN.format(name, rows))
            epochs = []
            for place, tree in enumerate(trees):
                out = Path(scratch, f"{name}-{place}")
                whole_process(tree, "train", recipe, "--data", data / folder, "--out", out)
                epochs.append(json.loads((out / "model.json").read_bytes())["run"]["history"][1])
            work = f"`seqlab train {name}`, an epoch of {rows:,} rows"
            yield faster(work, epochs[0]["seconds"], RELEASE, epochs[1]["seconds"], "1x")
