"""Between Python and the browser."""

from collections.abc import Awaitable, Callable
from typing import Protocol


class Browser(Protocol):
    """What only JavaScript can do. site/worker.js provides it."""

    def fetch_model(self, name: str) -> Awaitable[str]:
        """Fills the model's folder. Gives "", or what went wrong: "cut" or "replaced"."""

    def drop_model(self, name: str) -> None:
        """Frees the memory that those files take. Their model.json stays."""

    def mark_running(self, handle: str, is_running: bool) -> None:
        """Another tab of this browser waits to `recall` a job until it has ended here."""

    def keep(self, handle: str, kind: str, path: str) -> Awaitable[None]:
        """Stores a file for later visits."""

    def recall(self, handle: str, path: str) -> Awaitable[bool]:
        """Puts a stored file back, if it is still there."""

    def forget(self, handle: str) -> Awaitable[None]: ...

    def address_of(self, path: str) -> str:
        """A link that downloads the file."""


class NotHereYet(Exception):
    """The tabs cannot wait for a download. So they break off, and are called again after it."""

    def __init__(self, bring: Callable[[], Awaitable[None]]) -> None:
        self.bring = bring
