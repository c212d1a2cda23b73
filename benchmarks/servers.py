"""Start a server, and call it as its page does. The client is bare, to leave it the cores."""

import asyncio
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).parent.parent
SEQLAB = [sys.executable, "-m", "seqlab"]
RELEASE, RELEASE_COMMIT = "0.3.0", "0ba2db3"
SESSIONS = itertools.cycle(f"visitor-{number}" for number in range(100))
# Importing core sets TensorFlow's options. What is compared with it must start without them.
PLAIN = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}


@dataclass(frozen=True)
class Tree:
    """A copy of the source, and the command that runs it."""

    folder: Path
    command: list[str]


HERE = Tree(ROOT, SEQLAB)


@contextmanager
def both_trees() -> Iterator[tuple[Tree, Tree]]:
    """This one, and the last release."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sources = [folder, *(str(ROOT / name) for name in ("core", "demos", "seqlab"))]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *sources], check=True)
        yield HERE, Tree(Path(folder), [sys.executable, "cli.py"])


@dataclass
class Server:
    port: int
    process: psutil.Process
    started: float
    tree: Tree

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @cached_property
    def components(self) -> dict[str, int]:
        config = json.load(urllib.request.urlopen(f"{self.address}/config"))
        return {part["props"].get("elem_id"): part["id"] for part in config["components"]}

    async def http(self, path: str, sent: object = None) -> bytes:
        body = b"" if sent is None else json.dumps(sent).encode()
        head = (
            f"{'POST' if body else 'GET'} /{path} HTTP/1.0\r\nHost: 127.0.0.1\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**26)
        writer.write(head.encode() + body)
        assert (status := (await reader.readuntil(b"\r\n\r\n")).split()[1]) == b"200", status
        answer = await reader.read()
        writer.close()
        return answer

    async def call(self, tab: str, function: str = "answer", **request: Any) -> dict[str, Any]:
        if self.tree is HERE:
            return dict(json.loads(await self.http(f"seqlab/calls/{tab}/{function}", request)))
        sent = {"data": request, "fn_name": function, "session_hash": next(SESSIONS)}
        sent["component_id"] = self.components[f"{tab}-lab"]  # type: ignore[assignment]
        return dict(json.loads(await self.http("gradio_api/component_server/", sent)))

    @property
    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def megabytes(self) -> int:
        """Of all its processes. A page of memory that they share counts once."""
        return int(sum(process.memory_full_info().pss for process in self.processes) // 10**6)

    def wait_until_quiet(self) -> None:
        """Until it has loaded every model."""
        before = -1.0
        while (used := sum(sum(p.cpu_times()[:2]) for p in self.processes)) - before > 0.1:
            before = used
            time.sleep(1)


@contextmanager
def running(tree: Tree = HERE) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = PLAIN | {"GRADIO_SERVER_PORT": str(port), "GRADIO_ANALYTICS_ENABLED": "False"}
    started = time.perf_counter()
    with subprocess.Popen(
        tree.command, cwd=tree.folder, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(port, psutil.Process(process.pid), started, tree)
        finally:
            process.terminate()
