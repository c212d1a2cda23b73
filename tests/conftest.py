import codecs
import csv
import html
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from file_server import FileServer
from hypothesis import settings

from core.models.library import Library
from seqlab import Model
from seqlab import command as cli

ROOT = Path(__file__).parent.parent
OWN_LESSON = ROOT / "tests" / "own-lesson.toml"
HOSTS = ("server", "static")
# The first is the quickest, since it draws no window round each visitor's page.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PATIENCE = 120_000  # milliseconds. Only a failure waits so long, or a very busy machine.
# As a lesson opens its step: what the values leave out goes back to its default.
OPEN_LINK = """async ([tab, language, values]) => {
  const { files } = JSON.parse(document.getElementById("about").textContent);
  const script = files.page.find((path) => path.endsWith("/visit.js"));
  const visit = await import(new URL(script, location));
  await new Promise((done) => {
    addEventListener("seqlab-form", ({ detail }) => detail === tab && done());
    visit.openLink(tab, values);
    visit.switchLanguage(language);
  });
}"""
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def library():
    return Library()


@pytest.fixture
def seqlab(capsys):
    """Run the command in this process. Returns its exit code, output and messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            cli.main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        code = stop.value.code
        return (1, out, err + code) if isinstance(code, str) else (code, out, err)

    return run


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@contextmanager
def serving(*arguments):
    """The real server in a process of its own, with no system Java in sight."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {"PATH": str(Path(sys.executable).parent), "JAVA_HOME": ""}
    command = [sys.executable, "-m", "seqlab", "--port", str(port), *arguments]
    process = subprocess.Popen(command, env=environment)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(1200):
            assert process.poll() is None, "the server stopped"
            try:
                urllib.request.urlopen(address).close()
                break
            except OSError:
                time.sleep(0.1)
        yield address, process
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait()


@pytest.fixture(scope="session")
def server():
    with serving("--lesson", OWN_LESSON) as (address, _):
        yield address


def lacking(reason):
    (pytest.fail if os.environ.get("SEQLAB_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The folder that `seqlab export` writes."""
    from demos.browser.export import export
    from demos.browser.runtime import Unreachable

    try:
        export(folder := tmp_path_factory.mktemp("site"), lessons=[OWN_LESSON])
    except Unreachable as refusal:
        lacking(str(refusal))
    return folder


@pytest.fixture(scope="session")
def static_site(exported):
    with FileServer(exported) as files:
        yield files.address


def pytest_generate_tests(metafunc):
    """A test of the page runs on both hosts, unless it is marked for one."""
    if "host" in metafunc.fixturenames:
        marked = [h for h in HOSTS if metafunc.definition.get_closest_marker(f"{h}_only")]
        metafunc.parametrize("host", marked or HOSTS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n`, one process gets all tests of the static site, so that it is exported once."""
    for item in items:
        if "exported" in item.fixturenames or item.name.endswith("[static]"):
            item.add_marker(pytest.mark.xdist_group("static"))


@pytest.fixture
def address(request, host):
    """Of the page, on this host."""
    return request.getfixturevalue({"server": "server", "static": "static_site"}[host])


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("SEQLAB_BROWSER", ""), *CHROMIUMS]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        lacking("no Chromium on PATH; install it or set SEQLAB_BROWSER")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=[
                "--host-resolver-rules=MAP class.test 127.0.0.1",
                "--no-proxy-server",
                # Optimize only Pyodide's hottest loops, or that takes a third of a short visit.
                "--js-flags=--wasm-tiering-budget=1000000000",
            ],
        )


@contextmanager
def visitors(browser, address):
    """Opens the page as a new visitor. There must be no error, and no request to another host."""
    contexts, faults = [], []

    def open_page(address=address, size=(1280, 720), options=(), **query):
        viewport = dict(zip(("width", "height"), size, strict=True))
        contexts.append(browser.new_context(viewport=viewport, **dict(options)))
        contexts[-1].set_default_timeout(PATIENCE)
        page, own = contexts[-1].new_page(), (re.split("/?[?#]", address)[0], "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(f"{address}/?{urlencode(query)}" if query else address)
        return page

    yield open_page, faults
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(browser, address):
    with visitors(browser, address) as (open_page, _):
        yield open_page


@pytest.fixture(scope="session")
def running_site(browser, static_site):
    with visitors(browser, static_site) as (open_page, faults):
        yield open_page(), faults


@pytest.fixture
def open_tab(request, host):
    """For a test of one tab. Python is slow to start in a browser, so these share a static page."""
    if host == "server":
        yield lambda tab, **values: request.getfixturevalue("visit")(tab=tab, **values)
        return
    page, faults = request.getfixturevalue("running_site")
    faults.clear()

    def open_afresh(tab, lang="en", **values):
        page.evaluate(OPEN_LINK, [tab, lang, values])
        return page

    yield open_afresh
    assert not faults


def settled(page, tab):
    """The tab's form, once its answer is in."""
    form = page.locator(f"#{tab}-lab form[aria-busy=false]")
    form.wait_for()
    return form


def unfold(form, fold):
    form.locator(f"[data-fold={fold}] > summary").click()
    return form.locator(f"[data-fold={fold}]")


def open_share(form):
    form.page.locator("[data-share]").click()
    return form.locator("dialog[data-name=share]")


def choose(form, name, value):
    form.locator(f"label:has([name={name}][value='{value}'])").click()


def read_csv(path):
    assert path.read_bytes().startswith(codecs.BOM_UTF8)  # Excel needs it for Korean
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def rewrite(model, text, **options):
    return getattr(Model(model), model.spec.task)(text, **options)


def next_words(model, text, top=3):
    return Model(model).next(text, top=top)


def generate(model, text, words=10, **options):
    return Model(model).generate(text, words=words, **options)


def numbers(form):
    """The rows of the figure's CSV."""
    return list(csv.reader(form.locator("[data-slot=csv]").text_content().splitlines()))


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """The page's Python, with no server and no browser."""
    from demos.server.inside import Shelf
    from demos.tabs.page import Page

    return Page(Shelf(None, tmp_path_factory.mktemp("jobs")))


@pytest.fixture
def ask(lab):
    """The slots of a tab's answer. "csv" is parsed into rows, and "python" is plain text."""

    def answer(tab, size=(880, 400), language="en", **values):
        sent = {"values": values, "width": size[0], "height": size[1], "language": language}
        reply = lab.respond(tab, "answer", sent)
        assert "refusal" not in reply, reply["refusal"]
        rows, python = (html.unescape(reply["slots"].get(name, "")) for name in ("csv", "python"))
        return reply["slots"] | {"csv": list(csv.reader(rows.splitlines())), "python": python}

    return answer
