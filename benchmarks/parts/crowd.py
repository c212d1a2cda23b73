"""A hundred visitors at once, and what one visitor's long job does to the others."""

import asyncio
import base64
import json
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.samples import inputs_by_tab, verse
from benchmarks.servers import SESSIONS, Server, running
from benchmarks.timing import Line, faster, ms
from core.files.reading import read_text

VISITORS, ROUNDS = 100, 5
QUEUED_TABS = ["summarize", "extract", "next", "translate"]  # in the order of their endpoints
Visit = tuple[str, dict[str, str]]  # a tab, and the values of its form
Ask = Callable[[str, dict[str, str]], Awaitable[None]]


def visits(data: Path) -> list[Visit]:
    """The four tabs that take a text, in turn. Half of the prompts are Korean."""
    texts, lines, made = inputs_by_tab(data), verse(data), []
    for number in range(VISITORS * (ROUNDS + 1) // 4):
        for tab in QUEUED_TABS:
            made.append((tab, {"text": texts[tab][number]}))
        if number % 2:
            made[-2] = "next", {"text": lines[number], "model": "lyrics-lstm"}
    return made


async def direct(server: Server, tab: str, values: dict[str, str]) -> None:
    answer = await server.call(tab, values=values)
    assert "try again" not in answer.get("refusal", ""), answer


async def queued(server: Server, tab: str, values: dict[str, str]) -> None:
    session = next(SESSIONS)
    sent = {"data": [{"values": values}], "fn_index": QUEUED_TABS.index(tab)}
    await server.http("queue/join", sent | {"session_hash": session})
    rest = await server.http(f"queue/data?session_hash={session}", until=b'"process_completed",')
    assert json.loads(b"{" + rest)["success"]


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


async def beside_long_jobs(server: Server, data: Path, everyone: list[Visit]) -> list[Line]:
    async def usual_wait() -> float:
        return median([await timed(partial(direct, server), visit) for visit in everyone[:200]])

    async def job(tab: str, seen: str, **request: object) -> tuple[str, float]:
        started, status = time.perf_counter(), await server.call(tab, "start", **request)
        while seen not in status["html"]:
            await asyncio.sleep(0.2)
            status = await server.call(tab, "watch", job=status["job"])
        return status["job"], time.perf_counter() - started

    async def books() -> None:
        book = read_text(data / "textrank/moby_dick.txt")
        while True:
            await direct(server, "extract", {"text": book})

    song = {"text": "\n".join(verse(data)[:40])}
    seconds = (await job("train", "data-own-model", values=song))[1]
    lines = [Line("One song of 40 lines, from a cold start", ms(seconds), target="30 s")]
    alone, waits = await usual_wait(), {}
    table = base64.b64encode((data / "reviews/test.csv.gz").read_bytes()).decode()
    for name, tab, request in (
        ("training", "train", {"values": {"text": "\n".join(verse(data) * 4), "size": "large"}}),
        ("a whole file", "summarize", {"file": {"name": "a.csv.gz", "base64": table}}),
    ):
        handle, _ = await job(tab, "<progress", **request)
        waits[name] = await usual_wait()
        assert not (await server.call(tab, "watch", job=handle, stop=True))["done"]
        await asyncio.sleep(3)
    reading = asyncio.create_task(books())
    waits["one book after another"] = await usual_wait()
    reading.cancel()
    return lines + [
        Line(
            f"An answer during {name}", ms(s), f"alone, {ms(alone)}", f"{s / alone:.2f} of it", "2"
        )
        for name, s in waits.items()
    ]


def measure(data: Path) -> Iterator[Line]:
    everyone = visits(data)
    with running([sys.executable, "-m", "benchmarks.queued"]) as server:
        theirs = asyncio.run(rush(partial(queued, server), everyone))
    with running() as server:
        server.wait_until_quiet()
        ours = asyncio.run(rush(partial(direct, server), everyone))
        work = "100 visitors at once, 95th percentile"
        yield faster(work, ours, "Gradio's default queue", theirs, "3x")
        yield from asyncio.run(beside_long_jobs(server, data, everyone))
