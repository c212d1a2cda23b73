"""All that the tabs ask of whoever runs them: the Gradio server, or a worker in the browser."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from core.models.folder import Manifest
from core.models.library import Library
from core.models.model import Model
from demos.tabs.request import Json

OWN_MODEL = "my-model"  # the folder in which a training job leaves the visitor's model


@dataclass(frozen=True)
class Desk:
    """Where one job works. The host keeps `model` and the one file in `downloads`."""

    folder: Path  # empty at first
    library: Library
    is_stopped: Callable[[], bool]

    @property
    def model(self) -> Path:
        return self.folder / OWN_MODEL

    @property
    def downloads(self) -> Path:
        return self.folder / "download"


# A long job yields its progress often, so that a host with one thread can answer in between.
# Once the desk says that it is stopped, it saves what it has, and ends.
Work = Callable[[Desk], Iterator[Json]]


@dataclass(frozen=True)
class Download:
    name: str
    address: str


@dataclass(frozen=True)
class Status:
    handle: str
    state: Literal["waiting", "running", "done"]
    progress: Json | None  # the latest that the job has yielded
    ahead: int = 0  # jobs before it
    was_stopped: bool = False
    download: Download | None = None

    def reply(self, html: str) -> Json:
        """For the tab's script."""
        flags = {"done": self.state == "done", "waiting": self.state == "waiting"}
        return {"job": self.handle, "html": html} | flags


class Host(Protocol):
    kind: Literal["server", "browser"]  # for the notes that differ
    library: Library
    manifests: dict[str, Manifest]
    address: str | None  # where other devices reach a page that was opened on localhost

    def start(self, kind: Literal["training", "table", "large table"], work: Work) -> str:
        """Returns the job's secret handle at once. `work` can be pickled."""

    def share(self, handle: str, work: Work) -> Status:
        """Starts work that holds nothing of a visitor's, unless it is under way or done already.

        Its handle is no secret, and names what it does. Ask again until it is done: a host may
        drop what nobody waits for.
        """

    def progress(self, handle: str) -> Json | None:
        """The latest that a job has yielded. Unlike `status`, it can be had in any answer."""

    def status(self, handle: str, stop: bool = False) -> Status:
        """Raises the job's own refusal, if it ended with one."""

    def own_model(self, handle: str) -> Model:
        """The model that a finished job left. Refuses if it is gone."""
