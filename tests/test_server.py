"""Workers, jobs, uploads and links, without a browser."""

import base64
import gzip
import os
import re
import threading
import time
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from core import limits
from core.errors import Refusal
from demos.server.site import Site, address_for_others
from demos.server.workers import Lane, Workers
from demos.tabs import links
from demos.tabs.next_word import NextWordForm
from demos.tabs.request import Upload


@pytest.fixture
def site(library):
    site = Site(library)
    yield site
    site.jobs.close()


def upload(name, content):
    return Upload(name=name, base64=base64.b64encode(content).decode())


def test_overload_gets_a_polite_refusal_and_then_passes():
    workers, go = Workers(1, room=2), threading.Event()
    waiting = [workers.submit(go.wait) for _ in range(2)]
    with pytest.raises(Refusal, match="Please try again"):
        workers.submit(go.wait)
    go.set()
    assert all(future.result() for future in waiting)
    assert workers.submit(len, "abc").result() == 3


def test_a_lane_works_in_another_process_and_outlives_its_crash():
    lane = Lane(room=3)
    first = lane.submit(os.getpid).result()
    with pytest.raises(Refusal, match="broke off"):
        lane.submit(os._exit, 1).result()
    assert len({os.getpid(), first, lane.submit(os.getpid).result()}) == 3


def test_a_job_waits_its_turn_can_be_stopped_and_expires(site, monkeypatch):
    lane, go = Workers(1, room=5), threading.Event()
    first, second = (
        site.jobs.start(lane, lambda desk: [go.wait()], site.library) for _ in range(2)
    )
    third = site.jobs.start(lane, lambda desk: [{"done": 1}], site.library)
    assert (site.jobs.status(third).state, site.jobs.status(third).ahead) == ("waiting", 2)
    with pytest.raises(Refusal, match="stopped before it began"):
        site.jobs.status(second, stop=True)
    go.set()
    lane.submit(time.time).result()
    assert site.jobs.status(third).progress == {"done": 1}

    folder = site.jobs.finished(first).path
    site.tidy()
    assert folder.exists()
    monkeypatch.setattr(limits, "KEPT_MINUTES", -1)
    site.tidy()
    assert not folder.exists() and site.jobs.download(first) is None
    for ask in (site.jobs.status, site.own_model):
        with pytest.raises(Refusal, match="has expired"):
            ask(first)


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
