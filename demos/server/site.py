"""What one running server has: its models, its workers and its jobs."""

import contextlib
import socket
import sys
from collections import OrderedDict
from typing import Literal

from core import limits
from core.engines import runtime
from core.errors import Refusal, attempt
from core.models.library import Library
from core.models.model import Model
from core.text import okt
from demos.server.jobs import Jobs
from demos.server.workers import Lane, Workers
from demos.tabs.host import OWN_MODEL, Status, Work
from demos.tabs.links import is_local

OWN_MODELS_IN_MEMORY = 120  # a whole class
OWN_WORDS_IN_MEMORY = 120_000  # of their vocabularies, with which their weights grow
LONG_TEXT_BYTES = 60_000  # TextRank takes some tens of milliseconds up to here


class Site:
    kind: Literal["server", "browser"] = "server"

    def __init__(self, library: Library) -> None:
        self.library = library
        self.manifests, faults = library.manifests()
        for fault in faults:
            print(fault, file=sys.stderr)
        self.address: str | None = None  # where other devices reach this server
        self.short_calls = Workers(min(runtime.cores(), 4), room=500)
        # A book never waits behind a table, nor a short table behind a long one.
        self.books, self.training = Lane(room=120), Lane(room=120)
        self.short_tables, self.long_tables = Lane(room=120), Lane(room=8)
        self.jobs = Jobs()
        self._own_models: OrderedDict[str, Model] = OrderedDict()

    def workers_for(self, text: object) -> Workers:
        is_long = isinstance(text, str) and len(text.encode(errors="ignore")) > LONG_TEXT_BYTES
        return self.books if is_long else self.short_calls

    def expect_training(self) -> None:
        self.training.prepare(_get_ready)

    def start(self, kind: Literal["training", "table"], work: Work) -> str:
        lane = self.training if kind == "training" else self.short_tables
        return self.jobs.start(lane, work, self.library)

    def status(self, handle: str, stop: bool = False) -> Status:
        return self.jobs.status(handle, stop)

    def own_model(self, handle: str) -> Model:
        folder = self.jobs.finished(handle)
        if folder is None or not (folder.path / OWN_MODEL).is_dir():
            raise Refusal(
                "Your model has expired: the server keeps it for {minutes} minutes, or until it "
                "restarts. Train it again on the Train tab.",
                minutes=limits.KEPT_MINUTES,
            )
        with self.library.loading:
            kept = self._own_models
            model = kept.pop(handle, None) or Model.load(folder.path / OWN_MODEL)
            kept[handle] = model  # the latest to be used comes last
            while (
                len(kept) > OWN_MODELS_IN_MEMORY
                or sum(len(other.vocabulary) for other in kept.values()) > OWN_WORDS_IN_MEMORY
            ):
                kept.popitem(last=False)
        return model

    def tidy(self) -> None:
        self.jobs.expire()
        with self.library.loading:
            for handle in [h for h in self._own_models if not self.jobs.finished(h)]:
                del self._own_models[handle]
        for lane in (self.books, self.training, self.short_tables, self.long_tables):
            lane.rest()


def _get_ready() -> None:
    attempt(okt.tag, "안녕")


def address_for_others(host: str, port: int) -> str | None:
    if host in ("0.0.0.0", "::", "[::]"):
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # sends nothing, but picks the outward interface
            host = probe.getsockname()[0]
    return None if is_local(address := f"http://{host}:{port}") else address
