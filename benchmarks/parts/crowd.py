"""A hundred visitors at once, and what one visitor's long job does to the others."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.samples import inputs_by_tab, verse
from benchmarks.servers import RELEASE, Server, both_trees, running
from benchmarks.timing import Line, faster, ms
from core.files.reading import read_text
from core.models.library import Library

VISITORS, ROUNDS = 100, 5
TABS = ["summarize", "extract", "next", "translate"]
Visit = tuple[str, dict[str, str]]  # a tab, and the values of its form
Ask = Callable[[str, dict[str, str]], Awaitable[None]]


def visits(data: Path) -> list[Visit]:
    """The four tabs that take a text, in turn. Half of the prompts are Korean."""
    texts, lines, made = inputs_by_tab(data), verse(data), []
    for number in range(VISITORS * (ROUNDS + 1) // 4):
        for tab in TABS:
            made.append((tab, {"text": texts[tab][number]}))
        if number % 2:
            made[-2] = "next", {"text": lines[number], "model": "lyrics-lstm"}
    return made


async def direct(server: Server, tab: str, values: dict[str, str]) -> None:
    answer = await server.call(tab, values=values)
    assert "try again" not in answer.get("refusal", ""), answer


async def timed(ask: Ask, visit: Visit) -> float:
    started = time.perf_counter()
    await ask(*visit)
    return time.perf_counter() - started


async def rush(ask: Ask, everyone: list[Visit]) -> float:
    """The median, over the rounds, of the 95th percentile. A first round warms the server."""
    percentiles = []
    for start in range(0, len(everyone), VISITORS):
        waits = await asyncio.gather(*(timed(ask, v) for v in everyone[start : start + VISITORS]))
        percentiles.append(quantiles(waits, n=20)[-1])
    return median(percentiles[1:])


async def job(server: Server, tab: str, seen: str, **request: object) -> tuple[str, float]:
    """Start a job, and wait until its view shows `seen`. Returns its handle and the seconds."""
    started, status = time.perf_counter(), await server.call(tab, "start", **request)
    while seen not in status.get("html", ""):
        assert "refusal" not in status, status
        await asyncio.sleep(0.1)
        status = await server.call(tab, "watch", job=status["job"])
    return status["job"], time.perf_counter() - started


async def beside_long_jobs(server: Server, data: Path, everyone: list[Visit]) -> list[Line]:
    async def usual_wait() -> float:
        return median([await timed(partial(direct, server), visit) for visit in everyone[:200]])

    async def books() -> None:
        book = read_text(data / "textrank/moby_dick.txt")
        while True:
            await direct(server, "extract", {"text": book})

    alone, waits = await usual_wait(), {}
    table = base64.b64encode((data / "reviews/test.csv.gz").read_bytes()).decode()
    for name, tab, request in (
        ("training", "train", {"values": {"text": "\n".join(verse(data) * 4), "size": "large"}}),
        ("a whole file", "summarize", {"file": {"name": "a.csv.gz", "base64": table}}),
    ):
        handle, _ = await job(server, tab, "<progress", **request)
        waits[name] = await usual_wait()
        assert not (await server.call(tab, "watch", job=handle, stop=True))["done"]
        await asyncio.sleep(3)
    reading = asyncio.create_task(books())
    waits["one book after another"] = await usual_wait()
    reading.cancel()
    return [
        Line(
            f"An answer during {name}", ms(s), f"alone, {ms(alone)}", f"{s / alone:.2f} of it", "2"
        )
        for name, s in waits.items()
    ]


def measure(data: Path) -> Iterator[Line]:
    everyone, song = visits(data), {"text": "\n".join(verse(data)[:40])}
    crowds, songs, memory, beside = [], [], [], []
    with both_trees() as trees:
        for tree in trees:
            with running(tree) as server:
                server.wait_until_quiet()
                crowds.append(asyncio.run(rush(partial(direct, server), everyone)))
                for name, manifest in Library().manifests()[0].items():
                    asyncio.run(server.call(manifest.model.task, values={"model": name}))
                memory.append(server.megabytes())
                songs.append(asyncio.run(job(server, "train", "data-own-model", values=song))[1])
                if tree is trees[0]:
                    beside = asyncio.run(beside_long_jobs(server, data, everyone))
    yield faster("100 visitors at once, 95th percentile", crowds[0], RELEASE, crowds[1], "1.5x")
    ours, theirs = f"{memory[0]:,} MB", f"{RELEASE}, {memory[1]:,} MB"
    yield Line("Memory with every model loaded", ours, theirs, target="900 MB")
    yield faster("One song of 40 lines, with no trainer started", songs[0], RELEASE, songs[1], "3x")
    yield from beside
