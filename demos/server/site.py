"""What one running server has: its processes, its jobs, and a folder that ends with it."""

import contextlib
import os
import shutil
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from importlib import import_module
from pathlib import Path

from core.engines import runtime
from core.errors import Refusal
from demos.server import inside, tagger
from demos.server.jobs import Jobs, Line
from demos.server.pretrained import LargeModels
from demos.server.workers import Departure, Lane, Result, Worker
from demos.tabs.host import Status, Work
from demos.tabs.links import is_local
from demos.tabs.page import Page

SHORT, MIDDLING = 100, 2000  # milliseconds, as `costs` reckons them


class Site(inside.Shelf):
    def __init__(
        self,
        models: Path | None = None,
        with_training: bool = True,
        pretrained: Path | bool = False,
    ) -> None:
        super().__init__(models, Path())
        for fault in self.faults:
            print(fault, file=sys.stderr)
        self.root = Path(tempfile.mkdtemp(prefix="seqlab-"))  # readable by this user alone
        self.page, self.jobs = Page(self, with_training), Jobs(self.root)
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ.setdefault(name, "1")  # the processes already share out the cores

        prepare = partial(inside.prepare, models, self.root, with_training)
        patient, cores = partial(Worker, self.root, False, prepare), min(max(2, runtime.cores()), 4)
        urgent = [Worker(self.root, True, prepare) for _ in range(cores)]
        self.short = Lane(urgent, room=500, interrupts=False)
        self.middling = Lane([patient() for _ in range(cores)], room=200, interrupts=True)
        self.long = Lane([patient()], room=120, interrupts=True)
        self.lines = {
            "training": Line(patient(), at_once=1, room=120),
            "shared": Line(patient(), at_once=1, room=120),
            "table": Line(patient(), at_once=16, room=120),
            "large table": Line(patient(), at_once=1, room=8),
        }
        self.java, self._is_open = Worker(self.root, True, int), True
        self._resting = [*self.middling.workers, *self.long.workers]
        self._resting += [line.worker for line in self.lines.values()]
        self.large = LargeModels(self.root, pretrained) if pretrained else None
        self._resting += self.large.workers if self.large else []

    def warm_up(self) -> None:
        """Each short worker answers the examples, so that no visitor waits for a first load."""
        for worker in self.short.workers:
            for part in self.page.tabs:
                worker.submit(inside.respond, part, "answer", {}, None, False)

    def keep_java_running(self) -> None:
        def serve_again_and_again() -> None:
            while self._is_open:
                with contextlib.suppress(BrokenProcessPool, Refusal):
                    self.java.submit(tagger.serve, self.root).result()

        threading.Thread(target=serve_again_and_again, daemon=True).start()

    async def run(self, cost: float, work: Callable[[], Result], departure: Departure) -> Result:
        lane = self.short if cost <= SHORT else self.middling if cost <= MIDDLING else self.long
        return await lane.run(cost, work, departure)

    def expect_training(self) -> None:
        self.lines["training"].worker.submit(_import_the_trainer)

    def start(self, kind: str, work: Work) -> str:
        return self.jobs.start(self.lines[kind], work)

    def share(self, handle: str, work: Work) -> Status:
        return self.jobs.share(self.lines["shared"], work, handle)

    def status(self, handle: str, stop: bool = False) -> Status:
        return self.jobs.status(handle, stop)

    def tidy(self) -> None:
        self.jobs.expire()
        for worker in self._resting:
            worker.rest()

    def close(self) -> None:
        self._is_open = False
        for line in self.lines.values():
            line.threads.shutdown(wait=False, cancel_futures=True)
        for worker in [self.java, *self.short.workers, *self._resting]:
            worker.end(for_good=True)
        shutil.rmtree(self.root, ignore_errors=True)


def _import_the_trainer() -> None:
    import_module("core.training.quick")


def address_for_others(host: str, port: int) -> str | None:
    if host in ("0.0.0.0", "::", "[::]"):
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # sends nothing, but picks the outward interface
            host = probe.getsockname()[0]
    return None if is_local(address := f"http://{host}:{port}") else address
