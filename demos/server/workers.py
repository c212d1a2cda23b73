"""Who does the work: threads for short calls, and processes of their own for long ones."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from core.errors import Refusal

Result = TypeVar("Result")
TASKS_PER_PROCESS = 25  # TensorFlow gives back little of what a training run takes
IDLE_SECONDS = 600


class Workers:
    """First come, first served. Past `room` calls, the next gets a refusal and not a long wait."""

    def __init__(self, threads: int, room: int) -> None:
        self._threads = ThreadPoolExecutor(threads)
        self._room = threading.Semaphore(room)

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if not self._room.acquire(blocking=False):
            raise Refusal("Many people are asking at once. Please try again in a moment.")
        future = self._threads.submit(self._call, function, arguments)
        future.add_done_callback(lambda _: self._room.release())
        return future

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self.submit(function, *arguments))

    def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        return function(*arguments)


class Lane(Workers):
    """One process, at low priority, so that it holds up nobody's answer. It starts when needed."""

    def __init__(self, room: int) -> None:
        super().__init__(1, room)
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._tasks, self._last_used, self._is_starting = 0, 0.0, False

    def prepare(self, get_ready: Callable[[], None]) -> None:
        """Start the process ahead of its first task."""
        if self._worker is None and not self._is_starting:
            self._is_starting = True
            started = self._threads.submit(self._call, get_ready, ())
            started.add_done_callback(lambda _: setattr(self, "_is_starting", False))

    def rest(self) -> None:
        """End the process if it has long had nothing to do."""
        self._threads.submit(lambda: self._end(time.monotonic() - self._last_used > IDLE_SECONDS))

    def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        self._end(self._worker is not None and not self._worker[0].is_alive())
        if self._worker is None:
            context = multiprocessing.get_context("spawn")  # Java does not survive a fork
            ours, theirs = context.Pipe()
            self._worker = context.Process(target=_work, args=[theirs], daemon=True), ours
            self._worker[0].start()
            theirs.close()
        try:
            self._worker[1].send((function, arguments))
            result: Result | Refusal = self._worker[1].recv()
        except (EOFError, OSError) as error:
            self._end(True)
            raise _broken() from error
        self._tasks, self._last_used = self._tasks + 1, time.monotonic()
        self._end(self._tasks >= TASKS_PER_PROCESS)
        if isinstance(result, Refusal):
            raise result
        return result

    def _end(self, is_due: bool) -> None:
        if self._worker and is_due:
            (process, pipe), self._worker, self._tasks = self._worker, None, 0
            process.kill()
            process.join()
            pipe.close()


def _broken() -> Refusal:
    return Refusal("The work broke off on the server. Please try again.")


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    while True:
        try:
            function, arguments = pipe.recv()
        except EOFError:
            os._exit(0)
        try:
            pipe.send(function(*arguments))
        except Refusal as refusal:
            pipe.send(refusal)
        except Exception:
            traceback.print_exc()
            pipe.send(_broken())


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
