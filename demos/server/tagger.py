"""Okt for all the server's processes. Java is slow to start and large, so one of them runs it."""

import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from core.errors import Refusal, attempt
from core.text import okt

PATIENCE = 60  # seconds, for Java's process to start


def serve(root: Path) -> None:
    """Answers for ever, each caller on a thread of its own."""
    (root / "okt").unlink(missing_ok=True)
    with Listener(_address(root), backlog=16) as listener:
        attempt(okt.tag, "안녕")
        while True:
            threading.Thread(target=_answer, args=[listener.accept()], daemon=True).start()


class Tagger:
    """Stands for `okt.tag` in the other processes."""

    def __init__(self, root: Path) -> None:
        self._address, self._lock = _address(root), threading.Lock()
        self._connection: Connection | None = None

    def __call__(self, text: str, stem: bool) -> list[tuple[str, str]]:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                with self._lock:
                    self._connection = self._connection or Client(self._address)
                    self._connection.send((text, stem))
                    tags: list[tuple[str, str]] | Refusal = self._connection.recv()
            except (OSError, EOFError):
                self._connection = None
                time.sleep(0.05)
                continue
            if isinstance(tags, Refusal):
                raise tags
            return tags
        raise ConnectionError(self._address)


def _answer(connection: Connection) -> None:
    with connection, suppress(OSError, EOFError):
        while True:
            connection.send(attempt(okt.tag, *connection.recv()))


def _address(root: Path) -> str:
    """Only this user can reach it."""
    return rf"\\.\pipe\{root.name}" if sys.platform == "win32" else str(root / "okt")
