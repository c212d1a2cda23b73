"""The large models' queues. Each model has a process to itself, started when it is first asked."""

import asyncio
import os
from dataclasses import asdict
from functools import partial
from pathlib import Path

from core.engines import runtime
from core.errors import Refusal
from core.pretrained import answering
from core.pretrained.catalog import MODELS, Answer, Question
from demos.server.workers import Departure, Lane, Worker
from demos.tabs.request import Json, Request

ROOM = {"next": 120, "summarize": 120, "extract": 20}  # different questions that may wait


class LargeModels:
    def __init__(self, root: Path, source: Path | bool) -> None:
        self._folder = source if isinstance(source, Path) else None
        self._lanes = {
            task: Lane([Worker(root, False, _prepare)], ROOM[task], interrupts=False)
            for task in MODELS
        }
        self.workers = [worker for lane in self._lanes.values() for worker in lane.workers]
        self._open: dict[Question, tuple[asyncio.Task[Answer], list[Departure]]] = {}

    async def respond(self, sent: object, departure: Departure) -> Json:
        request = Request()
        try:
            request = Request.read(sent)
            if not (request.pretrained and (question := request.pretrained.question)):
                raise Refusal("The page is out of date. Reload it.")
            return {"answer": asdict(await self._ask(question, departure))}
        except Refusal as refusal:
            return {"refusal": request.locale.message(refusal)}

    async def _ask(self, question: Question, departure: Departure) -> Answer:
        """A class that asks the very same thing at once takes one place in the queue."""
        if question not in self._open:
            askers = list[Departure]()
            work = partial(answering.answer, question, self._folder)
            run = self._lanes[question.task].run(0, work, partial(_all_have_left, askers))
            self._open[question] = (task := asyncio.create_task(run)), askers
            task.add_done_callback(lambda _: self._open.pop(question))
        task, askers = self._open[question]
        askers.append(departure)
        return await asyncio.shield(task)


async def _all_have_left(askers: list[Departure]) -> None:
    while askers:
        await askers.pop()()


def _prepare() -> None:
    os.environ["OMP_NUM_THREADS"] = str(max(1, runtime.cores() // 2))  # the rest are for visitors
