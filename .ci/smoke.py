"""Start a command that serves SeqLab, ask every tab, and train a model. Standard library only.

python smoke.py COMMAND...
"""

import json
import subprocess
import sys
import time
import urllib.request
from typing import Any

ADDRESS = "http://127.0.0.1:7860"


def fetch(path: str, sent: object = None) -> bytes:
    body = None if sent is None else json.dumps(sent).encode()
    request = urllib.request.Request(ADDRESS + path, body, {"Content-Type": "application/json"})
    return bytes(urllib.request.urlopen(request).read())


def check(server: "subprocess.Popen[bytes]") -> None:
    while True:
        assert server.poll() is None, "the server stopped"
        try:
            fetch("/config")
            break
        except OSError:
            time.sleep(0.5)

    def call(tab: str, function: str, **request: Any) -> Any:
        answer = json.loads(fetch(f"/seqlab/calls/{tab}/{function}", request))
        assert "refusal" not in answer, answer
        return answer

    assert b"mount" in fetch("/seqlab/scripts/tab.js")
    assert fetch("/seqlab/fonts/inter.woff2").startswith(b"wOF2")
    assert call("masthead", "lesson", values={"lesson": "week-1"})["page"]
    for tab in ("summarize", "extract", "next", "translate", "models"):
        assert "<form" in call(tab, "controls", language="ko")["html"]
        for opened in ("share", "network", "compare"):
            assert "<svg" in call(tab, "answer", values={"open": opened})["slots"]["drawing"]
    job = call("train", "start")
    while not (job := call("train", "watch", job=job["job"]))["done"]:
        time.sleep(0.5)
    own = call("next", "answer", own_model=job["job"], values={"model": "my-model", "text": "나"})
    assert "역겨워" in own["slots"]["answer"]
    assert fetch(f"/seqlab/results/{job['job']}").startswith(b"PK")
    print("Every tab answered, and a model was trained and downloaded.")


if __name__ == "__main__":
    with subprocess.Popen(sys.argv[1:]) as process:
        try:
            check(process)
        finally:
            process.terminate()
