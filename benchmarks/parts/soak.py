"""Ten thousand mixed requests, fifty at a time: the same answers as alone, in steady memory."""

import asyncio
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.parts.crowd import Visit, visits
from benchmarks.servers import Server, running
from benchmarks.timing import Line
from core.models.library import Library
from demos.tabs.page import TABS

REQUESTS, AT_ONCE = 10_000, 50
BAD = [{"text": t} for t in ("", "!!!", "ㅠ" * 300, "a " * 30_000, "\ud800\0")]
BAD += [{"model": "none"}, {"beam": "99"}, {"begin": "qzxv"}]


def varied(data: Path) -> list[Visit]:
    rng, made = random.Random(0), []
    manifests, views = Library().manifests()[0], {tab.name: list(tab.views) for tab in TABS}
    for tab, values in visits(data):
        extra = {"view": rng.choice(views[tab])}
        if names := [name for name, manifest in manifests.items() if manifest.model.task == tab]:
            extra["model"] = rng.choice(names)  # some will be in the wrong language
        if tab == "next":
            extra["strategy"] = rng.choice(["greedy", "temperature", "top_k", "top_p", "beam"])
        made.append((tab, values | extra | (rng.choice(BAD) if rng.random() < 0.1 else {})))
    return made


async def soak(server: Server, distinct: list[Visit]) -> list[Line]:
    alone = [await server.call(tab, values=values) for tab, values in distinct]
    order = iter(enumerate(random.Random(1).choices(range(len(distinct)), k=REQUESTS), 1))
    megabytes, same = [], []

    async def visitor() -> None:
        for count, place in order:
            tab, values = distinct[place]
            same.append(await server.call(tab, values=values) == alone[place])
            if count % (REQUESTS // 5) == 0:
                megabytes.append(server.megabytes())

    await asyncio.gather(*(visitor() for _ in range(AT_ONCE)))
    refused = sum("refusal" in answer for answer in alone) / len(alone)
    memory = "; ".join(f"{size:,}" for size in megabytes) + " MB"
    return [
        Line(
            f"Answers as when alone ({refused:.0%} are refusals)", f"{sum(same):,} of {len(same):,}"
        ),
        Line("Memory after each 2,000, every model loaded", memory),
    ]


def measure(data: Path) -> Iterator[Line]:
    with running() as server:
        server.wait_until_quiet()
        yield from asyncio.run(soak(server, varied(data)))
