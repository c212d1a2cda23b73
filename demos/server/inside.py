"""What a working process holds, and the calls that it answers."""

import contextlib
import gzip
import json
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import seqlab
from core import limits
from core.errors import Refusal
from core.models.library import Library
from core.models.model import Model
from core.models.spec import Task
from core.text import okt
from demos.server.tagger import Tagger
from demos.tabs.host import OWN_MODEL, Status, Work
from demos.tabs.page import Page
from demos.tabs.request import Json

PROGRESS = "progress.json"  # in a job's folder


class Shelf:
    """The models, which every process reads for itself. `Site` adds the jobs."""

    kind: Literal["server", "browser"] = "server"

    def __init__(self, models: Path | None, root: Path) -> None:
        self.library, self.root = Library(models), root
        self.manifests, self.faults = self.library.manifests()
        self.address: str | None = None

    def own_model(self, handle: str) -> Model:
        if (
            not handle.isalnum()
            or len(handle) > 64
            or not (self.root / handle / OWN_MODEL).is_dir()
        ):
            raise Refusal(
                "Your model has expired: the server keeps it for {minutes} minutes, or until it "
                "restarts. Train it again on the Train tab.",
                minutes=limits.KEPT_MINUTES,
            )
        return Model.load(self.root / handle / OWN_MODEL)

    def progress(self, handle: str) -> Json | None:
        with contextlib.suppress(OSError):  # it has not begun, or has expired
            if handle.isalnum():
                return dict(json.loads((self.root / handle / PROGRESS).read_text()))
        return None

    def share(self, handle: str, work: Work) -> Status:
        raise NotImplementedError

    def start(self, kind: str, work: Work) -> str:
        raise NotImplementedError

    def status(self, handle: str, stop: bool = False) -> Status:
        raise NotImplementedError


_page: Page


def prepare(models: Path | None, root: Path, with_training: bool) -> None:
    global _page
    okt.delegate(Tagger(root))
    _page = Page(Shelf(models, root), with_training)


def page() -> Page:
    return _page


def respond(part: str, call: str, sent: object, address: str | None, compresses: bool) -> bytes:
    """The body of the reply, ready to send: a book's would keep the server busy for too long."""
    _page.host.address = address
    body = json.dumps(_page.respond(part, call, sent), ensure_ascii=False).encode(errors="ignore")
    return gzip.compress(body, 3) if compresses else body


def answer(endpoint: str, task: Task | None, given: Json) -> Json:
    """A list in place of the text is refused, as one request is one text."""
    asked = seqlab.Model(_page.host.library.load(given.pop("model"), task)) if task else seqlab
    [result] = getattr(asked, endpoint).each([given.pop("text")], **given)
    if isinstance(result, Refusal):
        raise result
    return asdict(result)
