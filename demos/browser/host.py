"""The tabs' host inside a browser: one thread, one visitor, and models that come when needed."""

import asyncio
import json
import pickle
import secrets
import shutil
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from core.errors import Refusal
from core.models.library import Library
from core.models.model import Model
from demos.browser.bridge import Browser, NotHereYet
from demos.browser.library import FetchingLibrary
from demos.tabs.host import OWN_MODEL, Desk, Download, Status, Work
from demos.tabs.page import Page
from demos.tabs.request import Json, Request

TURN_SECONDS = 0.03  # a job works for this long, then lets the visitor's taps be answered
STATUS, ORDER = "status.json", "order.pickle"
MOST_TRIES = 3  # of a job whose page was closed, for it may be the job that crashes the page


@dataclass(frozen=True)
class Order:
    """Stored while its job runs, so that the job begins again after a reload."""

    kind: str
    work: Work
    tries: int = 1


@dataclass
class Job:
    status: Status
    refusal: Refusal | None = None
    model: Model | None = None
    task: asyncio.Task[None] | None = field(default=None, repr=False)  # or it could be collected


class BrowserHost:
    kind: Literal["server", "browser"] = "browser"
    address: str | None = None

    def __init__(self, browser: Browser, jobs_folder: Path, extra: Path | None = None) -> None:
        self.browser, self.jobs_folder = browser, jobs_folder
        self._fetching = FetchingLibrary(extra, browser)
        self.library: Library = self._fetching
        self.manifests, _ = self.library.manifests()
        self.page = Page(self)
        self._jobs: dict[str, Job | None] = {}  # None for one that this browser no longer has
        self._shared: dict[str, Job] = {}  # these are not stored: they are soon made again
        jobs_folder.mkdir(exist_ok=True)

    async def respond(self, part: str, call: str, sent: str) -> str:
        """JSON in, and JSON out."""
        request = json.loads(sent)
        try:
            return json.dumps(await self.with_downloads(self.page.respond, part, call, request))
        except Exception as error:
            return json.dumps({"refusal": Request.read(request).locale.message(_told(error))})

    async def with_downloads(self, task: Callable[..., Json], *arguments: object) -> Json:
        with self._fetching.keeping_what_is_used():
            while True:
                try:
                    return task(*arguments)
                except NotHereYet as missing:
                    await missing.bring()

    def start(self, kind: str, work: Work) -> str:
        self._begin(handle := secrets.token_hex(16), Order(kind, work))
        return handle

    def share(self, handle: str, work: Work) -> Status:
        if handle not in self._shared:
            for other, job in list(self._shared.items()):
                if job.task and job.task.cancel():  # the one visitor has moved on
                    del self._shared[other]
            job = self._shared[handle] = Job(Status(handle, "running", None))
            job.task = asyncio.create_task(self._run_shared(job, work))
        if refusal := self._shared[handle].refusal:
            del self._shared[handle]
            raise refusal
        return self._shared[handle].status

    def progress(self, handle: str) -> Json | None:
        job = self._shared.get(handle) or self._jobs.get(handle)
        return job.status.progress if job else None

    def status(self, handle: str, stop: bool = False) -> Status:
        if (job := self._job(handle)) is None:
            raise Refusal("This browser no longer has it. Make it again.")
        if job.refusal:
            raise job.refusal
        if stop and job.status.state == "running":
            job.status = replace(job.status, was_stopped=True)
        return job.status

    def own_model(self, handle: str) -> Model:
        job, folder = self._job(handle), self.jobs_folder / handle / OWN_MODEL
        if job is None or job.status.state != "done" or not folder.is_dir():
            raise Refusal("This browser no longer has your model. Train it again on the Train tab.")
        job.model = job.model or Model.load(folder)
        return job.model

    def _job(self, handle: str) -> Job | None:
        if handle not in self._jobs:
            raise NotHereYet(partial(self._recall, handle))
        return self._jobs[handle]

    def _begin(self, handle: str, order: Order) -> None:
        self.browser.mark_running(handle, True)
        job = self._jobs[handle] = Job(Status(handle, "running", None))
        job.task = asyncio.create_task(self._run(handle, job, order))

    async def _run(self, handle: str, job: Job, order: Order) -> None:
        folder = self.jobs_folder / handle
        try:
            await self._keep(handle, "unfinished", ORDER, pickle.dumps(order))
            desk = Desk(folder, self.library, lambda: job.status.was_stopped)
            await self._work(job, order.work, desk)
            ending = {"progress": job.status.progress, "was_stopped": job.status.was_stopped}
            await self._keep(handle, order.kind, STATUS, json.dumps(ending).encode())
            job.status = self._finished(handle)
        except Exception as error:
            job.refusal = _told(error)
            shutil.rmtree(folder, ignore_errors=True)
            await self.browser.forget(handle)
        self.browser.mark_running(handle, False)

    async def _run_shared(self, job: Job, work: Work) -> None:
        try:
            await self._work(job, work, Desk(self.jobs_folder / "shared", self.library, bool))
            job.status = replace(job.status, state="done")
        except Exception as error:
            job.status, job.refusal = replace(job.status, progress=None), _told(error)

    async def _keep(self, handle: str, kind: str, name: str, content: bytes) -> None:
        """Stores the job's folder, with one more file in it."""
        (folder := self.jobs_folder / handle).mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
        archive = Path(shutil.make_archive(str(folder), "tar", folder))
        await self.browser.keep(handle, kind, str(archive))
        archive.unlink()

    async def _work(self, job: Job, work: Work, desk: Desk) -> None:
        while True:
            shutil.rmtree(desk.folder, ignore_errors=True)
            desk.downloads.mkdir(parents=True)
            try:
                turn_began = time.monotonic()
                for progress in work(desk):
                    job.status = replace(job.status, progress=progress)
                    if time.monotonic() - turn_began > TURN_SECONDS:
                        await asyncio.sleep(0.001)
                        turn_began = time.monotonic()
                return
            except NotHereYet as missing:
                await missing.bring()

    async def _recall(self, handle: str) -> None:
        """A job from an earlier visit, or from another tab of this browser."""
        archive = self.jobs_folder / f"{secrets.token_hex(8)}.tar"
        is_found = await self.browser.recall(handle, str(archive))
        if handle not in self._jobs:  # another call may have been quicker
            self._jobs[handle] = None
            if is_found:
                self._take_up(handle, archive)
        archive.unlink(missing_ok=True)

    def _take_up(self, handle: str, archive: Path) -> None:
        shutil.unpack_archive(archive, folder := self.jobs_folder / handle, filter="data")
        if (folder / STATUS).exists():
            self._jobs[handle] = Job(self._finished(handle))
        elif (order := pickle.loads((folder / ORDER).read_bytes())).tries < MOST_TRIES:
            self._begin(handle, replace(order, tries=order.tries + 1))

    def _finished(self, handle: str) -> Status:
        desk = Desk(self.jobs_folder / handle, self.library, bool)
        file = next(desk.downloads.iterdir(), None)
        download = Download(file.name, self.browser.address_of(str(file))) if file else None
        kept: Json = json.loads((desk.folder / STATUS).read_text())
        return Status(handle, "done", download=download, **kept)


def _told(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MemoryError):
        return Refusal("This device does not have the memory for that. Try a shorter text.")
    traceback.print_exception(error)
    return Refusal("The work broke off on this device. Please try again.")
