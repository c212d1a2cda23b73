"""The command and the HTTP API."""

import http.client
import json
import signal
import subprocess
import sys
from dataclasses import asdict

import pytest
from conftest import ROOT, json_lines, serving, write_csv
from gradio_client import Client

from core import limits
from seqlab import extract

REQUESTS = {
    "summarize": "The tea is stale and tastes of cardboard.",
    "translate": "나는 학생입니다.",
    "next": "how to",
    "generate": "how to",
    "score": "how to make tea",
    "extract": "The shop sells cake. Green tea suits cake. The shop brews green tea.",
}


@pytest.fixture(scope="module")
def client(server):
    return Client(server, verbose=False, analytics_enabled=False)


def run_apart(*arguments, stdin=b"", options=()):
    command = [sys.executable, *options, "-m", "seqlab", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=300)


def test_the_api_has_an_endpoint_for_each_task(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {
        f"/{n}" for n in REQUESTS
    }


@pytest.mark.parametrize("name", REQUESTS)
def test_the_api_and_the_command_give_the_same_object(client, seqlab, name):
    code, out, _ = seqlab(name, REQUESTS[name], "--json")
    printed = json.loads(out)
    assert code == 0 and isinstance(printed["output"], str) and printed["output"]
    assert client.predict(REQUESTS[name], api_name=f"/{name}") == printed


@pytest.mark.parametrize("name", REQUESTS)
def test_both_refuse_in_the_same_words(client, seqlab, name):
    code, out, message = seqlab(name, "!!! ...", "--json")
    assert code == 1 and "no words" in message
    assert (
        client.predict("!!! ...", api_name=f"/{name}")
        == json.loads(out)
        == {"error": message.strip()}
    )


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("next", {"text": "a" * 2001}, "2,000 characters"),
        ("next", {"top": "three"}, "whole number"),
        ("next", {"model": str(ROOT / "weights" / "headlines-gru")}, "no such model"),
        ("generate", {"words": 10**9}, "from 1 to 500"),
        ("generate", {"temperature": -1}, "temperature"),
        ("generate", {"temperature": 1, "beam": 3}, "Beam search draws nothing"),
        ("summarize", {"model": "ko-en"}, "'ko-en' translates"),
        ("translate", {"beam": 11}, "from 1 to 10"),
    ],
)
def test_the_server_enforces_its_limits(client, name, settings, message):
    answer = client.predict(**{"text": REQUESTS[name]} | settings, api_name=f"/{name}")
    assert message in answer["error"]


def post(server, body, length):
    connection = http.client.HTTPConnection(server.removeprefix("http://"))
    headers = {"Content-Type": "application/json", "Content-Length": str(length)}
    connection.request("POST", "/gradio_api/run/next", body, headers)
    return connection.getresponse()


def test_a_lone_surrogate_gets_an_answer_over_plain_http(server):
    body = json.dumps({"data": ["how \ud800to\0", "headlines-lstm", 3]})
    answer = json.load(post(server, body, len(body)))["data"][0]
    assert [word["text"] for word in answer["input"]] == ["how", "to"]


def test_a_huge_request_is_refused_before_it_is_read(server):
    assert post(server, "", limits.REQUEST_BYTES + 1).status == 413


def test_a_failed_row_keeps_its_place(seqlab, tmp_path):
    table = write_csv(tmp_path / "a.csv", [["id", "Start"], [1, "how to"], [2, ""], [3, "the new"]])
    code, out, messages = seqlab("next", "--file", table, "--column", "start", "--json", "--top", 2)
    first, second, third = json_lines(out)
    assert code == 1 and "Row 3" in messages and set(second) == {"error"}
    assert [set(word) for word in first["candidates"] + third["candidates"]] == [
        {"token", "probability"}
    ] * 4
    assert (
        seqlab("generate", "--file", table, "--column", "start", "--words", 40)[1].count("\n") == 3
    )


def test_extract_takes_a_text_file_as_one_document(seqlab, tmp_path):
    (tmp_path / "a.txt").write_text(REQUESTS["extract"].replace(". ", ".\n"))
    out = seqlab("extract", "--file", tmp_path / "a.txt", "--sentences", 2, "--ranking", "classic")[
        1
    ]
    assert out == "Green tea suits cake.\nThe shop brews green tea.\n"


def test_standard_input_is_read_by_line_and_java_lets_the_process_end():
    done = run_apart(
        "generate", "--model", "lyrics-gru", "--json", stdin="나\r\n나 추억\r\n".encode("cp949")
    )
    assert done.returncode == 0
    assert [result["input"][-1]["text"] for result in json_lines(done.stdout)] == ["나", "추억"]


@pytest.mark.parametrize("arguments", [["--help"], ["models"], ["extract", REQUESTS["extract"]]])
def test_light_commands_load_no_heavy_library(arguments):
    done = run_apart(*arguments, options=["-X", "importtime"])
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert done.returncode == 0 and "typer" in imported
    assert not imported & {"tensorflow", "keras", "gradio", "jpype"}


def test_steering_gives_the_same_object_by_both_routes(client, seqlab):
    text = REQUESTS["summarize"]
    options = ["--begin", "stale", "--beam", 3, "--length-penalty", 2, "--verdict", "mixed"]
    printed = json.loads(seqlab("summarize", text, *options, "--explain", "--json")[1])
    assert printed["output"].startswith("Stale") and printed["passages"][0]["explanation"]["tree"]
    settings = {"begin": "stale", "beam": 3, "length_penalty": 2, "verdict": "mixed"}
    assert client.predict(text, **settings, explain=True, api_name="/summarize") == printed


def test_a_book_gets_the_same_answer_from_its_own_process(client):
    book = " ".join(f"The whale dived {n} times that day." for n in range(3000))
    assert client.predict(book, sentences=2, api_name="/extract") == asdict(
        extract(book, sentences=2)
    )


def test_weights_go_to_the_device_that_is_asked_for_and_answer_alike(library):
    lines = run_apart("check", "--device", "CPU:1").stdout.decode().splitlines()
    networks = [about for about in library.manifests()[0].values() if not about.is_counted]
    assert len(lines) == len(networks) and all(
        "same words" in line and "; CPU:1 " in line for line in lines
    )


def test_the_check_says_when_there_is_no_such_device(seqlab):
    code, _, message = seqlab("check", "--device", "GPU:9")
    assert code == 1 and "sees no GPU:9" in message


def test_a_broken_model_spares_the_others_and_ctrl_c_exits(tmp_path):
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews" / "model.json").write_text("{")
    with serving("--models", tmp_path) as (address, process):
        client = Client(address, verbose=False, analytics_enabled=False)
        assert "model.json" in client.predict("good tea", api_name="/summarize")["error"]
        assert client.predict("나", "lyrics-gru", api_name="/next")["candidates"]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_the_front_matter_suits_the_spaces_builder():
    lines = (ROOT / "README.md").read_text("utf-8").split("---\n")[1].splitlines()
    space = dict(line.split(": ", 1) for line in lines)
    requirements = (ROOT / "requirements.txt").read_text().splitlines()
    assert f"gradio=={space['sdk_version']}" in requirements
    assert not [line for line in requirements if line.startswith((".", "-"))]
    assert space["python_version"][0] == '"' and len(space["short_description"]) <= 60
