"""Long work that a visitor watches and can stop. Each job has a folder, and a secret handle."""

import json
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from core import limits
from core.errors import Refusal
from demos.server import inside
from demos.server.workers import Worker, explaining_a_crash, too_busy
from demos.tabs.host import Desk, Download, Status, Work
from demos.tabs.request import Json

TURN_SECONDS = 0.1
FORSAKEN_SECONDS = 5  # after which a shared job that nobody asks for loses its place in line


class Line:
    """One process, in which the first `at_once` jobs take turns while the others wait."""

    def __init__(self, worker: Worker, at_once: int, room: int) -> None:
        self.worker, self.room = worker, room
        self.threads = ThreadPoolExecutor(at_once)


@dataclass(eq=False)
class Job:
    folder: Path
    line: Line
    future: Future[None] = field(default_factory=Future)
    progress: Json | None = None
    is_stopped: bool = False
    ended: float | None = None
    is_shared: bool = False  # then no one visitor may stop it
    last_asked: float = field(default_factory=time.monotonic)

    def run(self, work: Work) -> None:
        submit = self.line.worker.submit
        try:
            with explaining_a_crash():
                submit(_open, self.folder, work).result()
                is_over = False
                while not is_over:
                    progress, is_over = submit(_take_turn, self.folder, self.is_stopped).result()
                    self.progress = progress or self.progress
        except BaseException:
            self.progress = None
            shutil.rmtree(self.folder, ignore_errors=True)
            raise

    @property
    def download(self) -> Path | None:
        return next(self.folder.glob("download/*"), None) if self.future.done() else None


class Jobs:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._jobs: dict[str, Job] = {}
        self._sharing = threading.Lock()

    def share(self, line: Line, work: Work, handle: str) -> Status:
        with self._sharing:
            for other in self._unfinished(line):
                is_forsaken = time.monotonic() - other.last_asked > FORSAKEN_SECONDS
                if is_forsaken and other.folder.name != handle and other.future.cancel():
                    del self._jobs[other.folder.name]
            if handle not in self._jobs:
                self.start(line, work, handle)
            self._jobs[handle].last_asked = time.monotonic()
            try:
                return self.status(handle)
            except Exception:
                self._jobs.pop(handle, None)  # so that the next to ask begins it afresh
                raise

    def start(self, line: Line, work: Work, shared_handle: str = "") -> str:
        if len(self._unfinished(line)) >= line.room:
            raise too_busy()
        handle = shared_handle or secrets.token_hex(16)
        job = Job(self._root / handle, line, is_shared=bool(shared_handle))
        job.future = line.threads.submit(job.run, work)
        job.future.add_done_callback(lambda _: setattr(job, "ended", time.monotonic()))
        self._jobs[handle] = job
        return handle

    def status(self, handle: str, stop: bool = False) -> Status:
        if (job := self._jobs.get(handle)) is None:
            raise Refusal(
                "It has expired: the server keeps it for {minutes} minutes, or until it restarts. "
                "Make it again.",
                minutes=limits.KEPT_MINUTES,
            )
        if stop and not job.is_shared and not job.future.cancel() and not job.future.done():
            job.is_stopped = True
        if job.future.cancelled():
            raise Refusal("It was stopped before it began.")
        if job.future.done():
            job.future.result()
            path = job.download
            download = Download(path.name, f"seqlab/results/{handle}") if path else None
            return Status(handle, "done", job.progress, 0, job.is_stopped, download)
        line = self._unfinished(job.line)
        ahead = line.index(job) if job in line and not job.future.running() else 0
        return Status(handle, "waiting" if ahead else "running", job.progress, ahead)

    def download(self, handle: str) -> Path | None:
        return job.download if (job := self._jobs.get(handle)) else None

    def expire(self) -> None:
        for handle, job in list(self._jobs.items()):
            if job.ended and time.monotonic() - job.ended > 60 * limits.KEPT_MINUTES:
                self._jobs.pop(handle, None)
                shutil.rmtree(job.folder, ignore_errors=True)

    def _unfinished(self, line: Line) -> list[Job]:
        return [j for j in list(self._jobs.values()) if j.line is line and not j.future.done()]


# The rest runs in a line's process.
_open_jobs: dict[Path, Iterator[Json]] = {}
_stopped: set[Path] = set()


def _open(folder: Path, work: Work) -> None:
    desk = Desk(folder, inside.page().host.library, lambda: folder in _stopped)
    desk.downloads.mkdir(parents=True)
    _open_jobs[folder] = work(desk)


def _take_turn(folder: Path, is_stopped: bool) -> tuple[Json | None, bool]:
    """The latest progress, and whether the job is over."""
    if (steps := _open_jobs.pop(folder, None)) is None:
        raise EOFError  # it was opened in a process that has since died
    _stopped.clear()
    _stopped.update([folder] if is_stopped else [])
    progress, deadline = None, time.monotonic() + TURN_SECONDS
    for latest in steps:
        progress = latest
        if time.monotonic() > deadline:
            _open_jobs[folder] = steps
            break
    if progress:  # for the processes that draw it, which must never read half a file
        (draft := folder / "draft").write_text(json.dumps(progress))
        draft.replace(folder / inside.PROGRESS)
    return progress, folder not in _open_jobs
