"""The processes that do the work, so that none of it holds up the server or another visitor."""

import asyncio
import ctypes
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from core.errors import Refusal

Result = TypeVar("Result")
Departure = Callable[[], Coroutine[None, None, None]]  # returns once the caller has left
IDLE_SECONDS = 600
WINDOWS_BELOW_NORMAL = 0x4000


class Worker:
    """One process. It starts when needed, and again if it has died."""

    def __init__(self, root: Path, is_urgent: bool, prepare: Callable[[], object]) -> None:
        self._root, self._settings = root, (is_urgent, prepare)
        self._pool: ProcessPoolExecutor | None = None
        self._latest: Future[Any]
        self._lock, self._is_closed = threading.RLock(), False

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        with self._lock:
            try:
                future = self.start().submit(function, *arguments)
            except BrokenProcessPool:
                self.end()
                future = self.start().submit(function, *arguments)
            self._latest, self._last_used, scratch = future, time.monotonic(), self._scratch
        future.add_done_callback(lambda _: _clear_if_broken(future, scratch))
        return future

    def start(self) -> ProcessPoolExecutor:
        with self._lock:
            if self._is_closed:
                raise too_busy()
            if self._pool is None:
                self._scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._root))
                spawning = multiprocessing.get_context("spawn")  # a fork would copy the threads
                settings = (self._scratch, *self._settings)
                self._pool = ProcessPoolExecutor(1, spawning, _begin, settings)
                self._latest, self._last_used = self._pool.submit(int), time.monotonic()
            return self._pool

    def rest(self) -> None:
        """End the process if it has long had nothing to do."""
        with self._lock:
            if (
                self._pool
                and self._latest.done()
                and time.monotonic() - self._last_used > IDLE_SECONDS
            ):
                self.end()

    def end(self, for_good: bool = False) -> None:
        with self._lock:
            pool, self._pool, self._is_closed = self._pool, None, for_good or self._is_closed
            if pool:
                for process in list(pool._processes.values()):  # `kill_workers`, from Python 3.14
                    process.kill()
                    process.join()
                pool.shutdown(wait=False)
                shutil.rmtree(self._scratch, ignore_errors=True)


@dataclass(eq=False)
class Ticket:
    cost: float
    work: Callable[[], Any]
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    worker: Worker | None = None


class Lane:
    """The cheapest call goes first. Past `room` waiting calls, the next is refused."""

    def __init__(self, workers: list[Worker], room: int, interrupts: bool) -> None:
        self.workers, self._room, self._interrupts = workers, room, interrupts
        self._idle, self._waiting = list(workers), list[Ticket]()

    async def run(self, cost: float, work: Callable[[], Result], departure: Departure) -> Result:
        if len(self._waiting) >= self._room:
            raise too_busy()
        self._waiting.append(ticket := Ticket(cost, work))
        leaving = asyncio.create_task(departure())
        try:
            self._hand_out()
            await asyncio.wait([ticket.answer, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not ticket.answer.done():
                leaving.result()
                raise Refusal("It was stopped before it began.")
            with explaining_a_crash():
                result: Result = ticket.answer.result().result()
            return result
        finally:
            leaving.cancel()
            if ticket in self._waiting:
                self._waiting.remove(ticket)
            elif ticket.worker and self._interrupts and not ticket.answer.done():
                ticket.worker.end()

    def _hand_out(self) -> None:
        if self._idle and self._waiting:
            self._waiting.remove(ticket := min(self._waiting, key=lambda ticket: ticket.cost))
            ticket.worker, loop = self._idle.pop(), asyncio.get_running_loop()
            running = ticket.worker.submit(ticket.work)
            running.add_done_callback(
                lambda _: loop.call_soon_threadsafe(self._end, ticket, running)
            )

    def _end(self, ticket: Ticket, done: Future[Any]) -> None:
        assert ticket.worker
        self._idle.append(ticket.worker)
        ticket.answer.set_result(done)
        self._hand_out()


def too_busy() -> Refusal:
    return Refusal("Many people are asking at once. Please try again in a moment.")


@contextmanager
def explaining_a_crash() -> Iterator[None]:
    try:
        yield
    except (BrokenProcessPool, ConnectionError, EOFError) as error:
        raise Refusal("The work broke off on the server. Please try again.") from error


def _clear_if_broken(future: Future[Any], scratch: Path) -> None:
    """A process that was killed leaves its temporary files, with a visitor's text in them."""
    if isinstance(future.exception(), BrokenProcessPool):
        shutil.rmtree(scratch, ignore_errors=True)


def _begin(scratch: Path, is_urgent: bool, prepare: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends us
    tempfile.tempdir = str(scratch)
    threading.Thread(target=_end_with_the_server, args=[scratch.parent], daemon=True).start()
    if not is_urgent and sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), WINDOWS_BELOW_NORMAL)
    elif not is_urgent:
        os.nice(10)
    with suppress(Refusal):  # the call that needs it will say what is wrong
        prepare()


def _end_with_the_server(root: Path) -> None:
    """A server that was killed cannot clear up after itself."""
    if server := multiprocessing.parent_process():
        server.join()
        shutil.rmtree(root, ignore_errors=True)
        os._exit(0)
