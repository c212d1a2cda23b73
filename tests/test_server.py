"""Workers, jobs, uploads, links and the server's promises, without a browser."""

import asyncio
import base64
import contextlib
import gzip
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
import psutil
import pytest
from conftest import ROOT, serving

import app
from core import limits
from core.errors import Refusal
from demos.server import costs, inside
from demos.server.page import launch_options
from demos.server.site import SHORT, Site, address_for_others
from demos.server.workers import Lane
from demos.tabs import links
from demos.tabs.next_word import NextWordForm
from demos.tabs.page import Page
from demos.tabs.request import Upload

SECRET = "zebracorn"
VERSE = "\n".join(f"we saw {SECRET} number {n}" for n in range(8))
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


def upload(name, content):
    return Upload(name=name, base64=base64.b64encode(content).decode())


def eventually(check):
    for _ in range(1200):
        if found := check():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def run_apart(coroutine):
    """Playwright may already have an event loop on this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def stays():
    await asyncio.Event().wait()


async def leaves():
    pass


def wait_for(path):
    eventually(path.exists)


def counting(until, desk):
    """A job that holds a visitor's text on disk until a file appears, or it is stopped."""
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "text").write_text(SECRET)
        while not until.exists() and not desk.is_stopped():
            yield {"process": os.getpid()}
    (desk.downloads / "result").touch()


def holding_the_secret(folder):
    return [p for p in folder.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]


def test_the_cheapest_call_goes_first_and_overload_gets_a_refusal(site, tmp_path):
    async def crowd():
        lane = Lane(site.short.workers[:1], room=3, interrupts=False)
        calls = [lane.run(1, partial(wait_for, tmp_path / "go"), stays)]
        calls += [lane.run(cost, time.monotonic, stays) for cost in (30, 10, 20, 5)]
        answers = asyncio.gather(*calls, return_exceptions=True)
        await asyncio.sleep(0)
        (tmp_path / "go").touch()
        return await answers

    _, dear, cheap, middling, one_too_many = run_apart(crowd())
    assert cheap < middling < dear and "Please try again" in str(one_too_many)


def test_abandoned_work_is_dropped_whether_it_waits_or_runs(site, tmp_path):
    async def hang_up():
        never, unwanted = partial(time.sleep, 3600), (tmp_path / "done").touch
        running = asyncio.create_task(site.long.run(1, never, stays))
        await asyncio.sleep(0)
        with pytest.raises(Refusal):
            await site.long.run(1, unwanted, leaves)
        running.cancel()
        return await site.long.run(1, partial(len, "abc"), stays)

    assert run_apart(hang_up()) == 3 and not (tmp_path / "done").exists()


def test_a_lane_outlives_a_crash(site):
    async def crash():
        first = await site.long.run(1, os.getpid, stays)
        with pytest.raises(Refusal, match="broke off"):
            await site.long.run(1, partial(os._exit, 1), stays)
        return {os.getpid(), first, await site.long.run(1, os.getpid, stays)}

    assert len(run_apart(crash())) == 3


@pytest.mark.parametrize(
    ("task", "given"),
    [
        ("generate", {"words": 500, "beam": 10}),
        ("generate", {"words": 500}),
        ("generate", {"begin": "the " * 2000}),
        ("translate", {"text": "저는 학생입니다. " * 50}),
        ("summarize", {"text": "good tea " * 5000}),
        ("extract", {"text": "고래가 헤엄친다. " * 2000}),
        ("extract", {"stop_words": "a, " * 30_000}),
    ],
)
def test_dear_work_is_never_taken_for_short(task, given):
    assert costs.of_task(task, {"text": "how to"} | given) > SHORT


def test_each_tab_as_it_opens_is_short_and_nonsense_has_a_cost_too(site):
    for name, tab in site.page.tabs.items():
        values = {key: str(value) for key, value in tab.form_type().model_dump().items()}
        assert costs.of_call(name, "answer", {"values": values}) <= SHORT
    for sent in (None, {"values": 3}, {"values": {"text": 5, "beam": "nan", "words": 10**400}}):
        assert costs.of_call("next", "answer", sent) >= 0


def test_a_table_is_large_by_what_it_unpacks_to(site, monkeypatch):
    kinds = []
    monkeypatch.setattr(site, "start", lambda kind, work: kinds.append(kind) or "gone")
    for rows in (10, 100_000):
        file = upload("a.csv.gz", gzip.compress(b"text\n" + b"good tea\n" * rows))
        site.page.respond("summarize", "start", {"file": file.model_dump()})
    assert kinds == ["table", "large table"]


def test_a_small_table_does_not_wait_for_a_slow_one(site, tmp_path):
    slow, quick = (
        site.start("table", partial(counting, end)) for end in (tmp_path / "no", tmp_path)
    )
    eventually(lambda: site.status(quick).download)
    assert site.status(slow).state == "running"


def test_a_job_waits_its_turn_can_be_stopped_and_expires(site, tmp_path, monkeypatch):
    first, second = (site.start("training", partial(counting, tmp_path / "no")) for _ in range(2))
    third = site.start("training", partial(counting, tmp_path))
    eventually(lambda: site.status(first).progress)
    assert (site.status(third).state, site.status(third).ahead) == ("waiting", 2)
    with pytest.raises(Refusal, match="stopped before it began"):
        site.status(second, stop=True)
    site.status(first, stop=True)
    eventually(lambda: site.status(third).download)
    assert site.status(first).was_stopped and not holding_the_secret(site.root)

    result = site.jobs.download(first)
    site.tidy()
    assert result.exists()
    monkeypatch.setattr(limits, "KEPT_MINUTES", -1)
    site.tidy()
    assert not result.exists() and site.jobs.download(first) is None
    for ask in (site.status, site.own_model):
        with pytest.raises(Refusal, match="has expired"):
            ask(first)


def test_a_killed_worker_leaves_no_text_behind(site, tmp_path):
    job = site.start("training", partial(counting, tmp_path / "no"))
    worker = eventually(lambda: site.status(job).progress)["process"]
    assert holding_the_secret(site.root)
    psutil.Process(worker).kill()
    with pytest.raises(Refusal, match="broke off"):
        eventually(lambda: site.status(job).state == "done")
    eventually(lambda: not holding_the_secret(site.root))


def test_korean_is_answered_again_after_javas_process_dies(site):
    site.keep_java_running()
    sent = {"values": {"model": "lyrics-gru", "text": "나는 너를"}}
    ask = partial(site.short.workers[0].submit, inside.respond, "next", "answer", sent, None, False)
    before = ask().result()
    site.java.end()
    assert ask().result() == before and b"candidate" in before


def test_a_served_model_may_have_the_name_of_a_visitors_own(tmp_path):
    shutil.copytree(ROOT / "weights" / "headlines-classic", tmp_path / "my-model")
    page = Page(inside.Shelf(tmp_path / "my-model", tmp_path))
    sent = {"values": {"model": "my-model", "open": "share"}, "own_model": "expired"}
    slots = page.respond("next", "answer", sent | {"address": "http://class.example/"})["slots"]
    assert "candidate" in slots["bars"] and "model=my-model" in slots["share"]


def call(client, tab, function, **request):
    return client.post(f"/seqlab/calls/{tab}/{function}", json=request).json()


def trained(client):
    job = call(client, "train", "start", values={"text": VERSE, "size": "small"})["job"]
    eventually(lambda: call(client, "train", "watch", job=job)["done"])
    return job


@posix_only
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_nothing_is_left_on_disk_or_running(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving() as (address, process), httpx.Client(base_url=address, timeout=60) as client:
        client.post(
            "/gradio_api/run/next",
            json={"data": [SECRET, "headlines-lstm", 3], "session_hash": "a"},
        )
        assert client.get("/gradio_api/deep_link?session_hash=a").status_code == 404
        trained(client)
        assert holding_the_secret(tmp_path)
        children = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, ending))
        process.wait()
        eventually(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]


FAKE_TUNNEL = """
import app, gradio.networking, gradio.tunneling as tunneling, sys

def open_tunnel(*_, **__):
    return tunneling.Tunnel("", 0, "", 0, "", None)._start_tunnel(sys.argv[1])

gradio.networking.setup_tunnel = open_tunnel
app.serve(share=True)
"""


@posix_only
def test_the_tunnel_ends_with_the_server(tmp_path):
    (client := tmp_path / "frpc").write_text(
        f"#!/bin/sh\necho $$ > {tmp_path}/id\n"
        "echo 'start proxy success: http://127.0.0.1:9'\nexec sleep 600\n"
    )
    client.chmod(0o700)
    command = [sys.executable, "-u", "-c", FAKE_TUNNEL, client]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Others can open" in line for line in process.stdout)
            tunnel = psutil.Process(int((tmp_path / "id").read_text()))
        finally:
            process.terminate()
        process.wait()
    eventually(lambda: not tunnel.is_running() or tunnel.status() == "zombie")


def test_the_password_covers_downloads_and_a_zero_leaves_training_on(monkeypatch):
    monkeypatch.setenv("SEQLAB_NO_TRAIN", "0")
    with (
        serving("--password", "open") as (address, _),
        httpx.Client(base_url=address, timeout=60) as client,
    ):
        assert client.post("/login", data={"username": "", "password": "shut"}).status_code == 400
        assert client.post("/login", data={"username": "", "password": "open"}).status_code == 200
        result = f"{address}/seqlab/results/{trained(client)}"
        assert (client.get(result).status_code, httpx.get(result).status_code) == (200, 401)


def test_calls_through_the_queue_do_not_wait_in_single_file(server):
    def join(words, beam):
        data = ["how to", "headlines-lstm", words, None, None, None, None, beam, "", False]
        joined = client.post("/gradio_api/call/generate", json={"data": data})
        return f"/gradio_api/call/generate/{joined.json()['event_id']}"

    with httpx.Client(base_url=server, timeout=120) as client, ThreadPoolExecutor() as pool:
        long_calls = [pool.submit(client.get, join(500, 10)) for _ in range(3)]
        assert "event: complete" in client.get(join(3, 1)).text
        assert not all(answer.done() for answer in long_calls)


@pytest.mark.parametrize("name", ["../../a.txt", "/a.txt", "..", "C:\\a\0.txt", "가" * 300])
def test_an_upload_stays_in_its_folder_whatever_its_name(tmp_path, name):
    path = upload(name, b"tea").save(tmp_path)
    assert path.parent == tmp_path / "upload" and path.read_bytes() == b"tea"


def test_an_upload_that_unpacks_past_the_limit_is_refused(tmp_path):
    with pytest.raises(Refusal, match="limit is 1 MB"):
        upload("a.csv.gz", gzip.compress(b"a" * 1_000_001)).save(tmp_path, 1_000_000)


def test_a_link_reads_back_as_the_form_that_made_it():
    form = NextWordForm(text="나는 & 너를 #1", strategy="top_p", top_p=0.5, seed=7, open="tree")
    link = links.link_to("next", form, "https://class.example/lab/", None)
    values = dict(parse_qsl(urlsplit(link.url).query))
    assert link.url.startswith("https://class.example/lab/?") and link.code
    assert values.pop("tab") == "next" and NextWordForm.read(values) == (form, [])


@pytest.mark.parametrize("own", ["http://127.0.0.1:7860", "http://localhost:1", "http://[::1]:1"])
def test_a_loopback_address_gives_way_to_the_networks_or_gets_no_code(own):
    shared = links.link_to("next", NextWordForm(), own, "http://192.0.2.7:7860")
    alone = links.link_to("next", NextWordForm(), own, address_for_others("127.0.0.1", 1))
    assert shared.url.startswith("http://192.0.2.7:7860/?") and shared.code
    assert alone.is_local and alone.code is None


def test_the_pages_files_come_compressed_or_plain_and_no_others(server):
    script = re.search(r"/assets/index[^\"]*\.js", httpx.get(server).text)[0]
    small, plain = (
        httpx.get(server + script, headers={"Accept-Encoding": kind}) for kind in ("gzip", "")
    )
    assert small.content == plain.content and "immutable" in small.headers["Cache-Control"]
    assert small.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    assert httpx.get(f"{server}/seqlab/scripts/..%2Frender.py").status_code == 404


@pytest.mark.parametrize("route", ["run", "call"])
def test_a_caller_who_hangs_up_frees_the_server(route, site):
    with contextlib.closing(app.build(site)) as blocks:
        blocks.launch(prevent_thread_lock=True, quiet=True, **launch_options(site))
        busy = site.long.workers[0].submit(time.sleep, 3600)  # ends only with its process
        sent = {
            "data": ["how to", "headlines-lstm", 500, None, None, None, None, 10, "a " * 999, False]
        }
        url = f"{blocks.local_url}gradio_api/{route}/generate"
        with pytest.raises(httpx.ReadTimeout):
            joined = httpx.post(url, json=sent, timeout=2).json()
            httpx.get(f"{url}/{joined['event_id']}", timeout=2)
        eventually(busy.done)


def test_a_plain_call_may_leave_out_its_last_values(server):
    for data in (["고마워요"], ["고마워요", "ko-en", None, None, "", False]):
        reply = httpx.post(f"{server}/gradio_api/run/translate", json={"data": data}, timeout=60)
        assert "Thank" in reply.json()["data"][0]["output"]


def test_a_tab_without_models_answers_alike_whatever_its_worker_has_loaded(tmp_path):
    page = Page(inside.Shelf(None, tmp_path))
    before = page.respond("extract", "answer", {})
    assert "CPU" in page.respond("next", "answer", {})["slots"]["device"]
    assert page.respond("extract", "answer", {}) == before
