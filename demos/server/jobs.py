"""Long work that a visitor watches and can stop. Each job has a folder, and a secret handle."""

import json
import secrets
import shutil
import tempfile
import time
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from core import limits
from core.errors import Refusal
from core.models.folder import replace_text
from core.models.library import Library
from demos.server.workers import Lane
from demos.tabs.host import Desk, Download, Status, Work
from demos.tabs.request import Json


@dataclass(frozen=True)
class JobFolder:
    """All that the server and a working process share."""

    path: Path

    @property
    def downloads(self) -> Path:
        return self.path / "download"

    def tell(self, progress: Json) -> None:
        replace_text(self.path / "progress.json", json.dumps(progress))

    def progress(self) -> Json | None:
        told = self.path / "progress.json"
        return json.loads(told.read_bytes()) if told.exists() else None

    def stop(self) -> None:
        (self.path / "stop").touch()

    def is_stopped(self) -> bool:
        return (self.path / "stop").exists()


@dataclass
class Job:
    handle: str
    folder: JobFolder
    lane: Lane
    future: Future[None]
    ended: float | None = None


class Jobs:
    def __init__(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="seqlab-"))  # readable by this user alone
        self._jobs: dict[str, Job] = {}

    def start(self, lane: Lane, work: Work, library: Library) -> str:
        handle = secrets.token_hex(16)
        folder = JobFolder(self._root / handle)
        job = Job(handle, folder, lane, lane.submit(_in_folder, folder, work, library.folders))
        job.future.add_done_callback(lambda _: setattr(job, "ended", time.monotonic()))
        self._jobs[handle] = job
        return handle

    def status(self, handle: str, stop: bool = False) -> Status:
        """Raises the job's own refusal, if it ended with one."""
        if (job := self._jobs.get(handle)) is None:
            raise Refusal(
                "It has expired: the server keeps it for {minutes} minutes, or until it restarts. "
                "Make it again.",
                minutes=limits.KEPT_MINUTES,
            )
        if stop and not job.future.cancel() and not job.future.done():
            job.folder.downloads.mkdir(parents=True, exist_ok=True)
            job.folder.stop()
        if job.future.cancelled():
            raise Refusal("It was stopped before it began.")
        if job.future.done():
            job.future.result()
            path = self.download(handle)
            download = Download(path.name, f"seqlab/results/{handle}") if path else None
            return Status(
                handle, "done", job.folder.progress(), 0, job.folder.is_stopped(), download
            )
        line = [j for j in list(self._jobs.values()) if j.lane is job.lane and not j.future.done()]
        ahead = next((place for place, other in enumerate(line) if other is job), 0)
        state: Literal["waiting", "running"] = "waiting" if ahead else "running"
        return Status(handle, state, job.folder.progress(), ahead, job.folder.is_stopped())

    def finished(self, handle: str) -> JobFolder | None:
        job = self._jobs.get(handle)
        is_done = job and job.future.done() and not job.future.cancelled()
        return job.folder if job and is_done and not job.future.exception() else None

    def download(self, handle: str) -> Path | None:
        folder = self.finished(handle)
        return next(folder.downloads.iterdir(), None) if folder else None

    def expire(self) -> None:
        for job in list(self._jobs.values()):
            if job.ended and time.monotonic() - job.ended > 60 * limits.KEPT_MINUTES:
                del self._jobs[job.handle]
                shutil.rmtree(job.folder.path, ignore_errors=True)

    def close(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)


def _in_folder(folder: JobFolder, work: Work, models: dict[str, Path]) -> None:
    folder.downloads.mkdir(parents=True, exist_ok=True)
    library = Library()
    library.folders = models
    for progress in work(Desk(folder.path, library, folder.is_stopped)):
        folder.tell(progress)
