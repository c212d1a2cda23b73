"""Start a server, and call it as its page does. The client is bare, to leave it the cores."""

import asyncio
import itertools
import json
import os
import socket
import subprocess
import sys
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
SEQLAB = [sys.executable, str("-m", "seqlab")]
SESSIONS = itertools.cycle(f"visitor-{number}" for number in range(100))
# Importing core sets TensorFlow's options. What is compared with it must start without them.
PLAIN = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}


@dataclass
class Server:
    port: int
    process: psutil.Process
    started: float

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @cached_property
    def components(self) -> dict[str, int]:
        config = json.load(urllib.request.urlopen(f"{self.address}/config"))
        return {part["props"].get("elem_id"): part["id"] for part in config["components"]}

    async def http(self, path: str, sent: object = None, until: bytes | None = None) -> bytes:
        body = b"" if sent is None else json.dumps(sent).encode()
        head = (
            f"{'POST' if body else 'GET'} /gradio_api/{path} HTTP/1.0\r\nHost: 127.0.0.1\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**26)
        writer.write(head.encode() + body)
        assert (status := (await reader.readuntil(b"\r\n\r\n")).split()[1]) == b"200", status
        if until:
            await reader.readuntil(until)
        answer = await (reader.readline() if until else reader.read())
        writer.close()
        return answer

    async def call(self, tab: str, function: str = "answer", **request: Any) -> dict[str, Any]:
        sent = {"data": request, "fn_name": function, "session_hash": next(SESSIONS)}
        sent["component_id"] = self.components[f"{tab}-lab"]  # type: ignore[assignment]
        return dict(json.loads(await self.http("component_server/", sent)))

    def wait_until_quiet(self) -> None:
        """Until it has loaded every model."""
        while self.process.cpu_percent(1) > 10:
            pass


@contextmanager
def running(command: list[str] = SEQLAB) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = PLAIN | {"GRADIO_SERVER_PORT": str(port), "GRADIO_ANALYTICS_ENABLED": "False"}
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(port, psutil.Process(process.pid), started)
        finally:
            process.terminate()
