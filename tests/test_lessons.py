"""Every step of the shipped lessons shows what it says, and the printed plans are current.

A step's `claims` are about the page that it opens, or with `given`, that page with other values:

    shows, lacks   a regular expression, in the answer's text; or in one `slot`, or one `row`
    rising         numbers and cells, each less than the next
    grows, times   a cell is at least so many times what it is on the `given` page
    same           a slot is just as it is on the `given` page

Rows and cells are those of the figure's CSV. "a, b: c" is column c of the last row that begins
with a and b.
"""

import csv
import html
import re
from itertools import pairwise

import pytest

from demos.course.lesson import LESSONS, read_lesson
from demos.course.plans import DOCS, plans
from demos.server.inside import Shelf
from demos.tabs.host import Desk, Download, Status
from demos.tabs.page import Page

WEEKS = {path.stem: read_lesson(path) for path in sorted(LESSONS.glob("*.toml"))}
STEPS = {f"{week}-{n}": s for week in WEEKS for n, s in enumerate(WEEKS[week].steps, 1)}


class PromptHost(Shelf):
    """Runs a job to its end as soon as it is started."""

    def __init__(self, root):
        super().__init__(None, root)
        self.done = {}

    def share(self, handle, work):
        if handle not in self.done:
            desk = Desk(self.root / handle, self.library, is_stopped=lambda: False)
            desk.downloads.mkdir(parents=True)
            *_, self.done[handle] = work(desk)
        return self.status(handle)

    def start(self, kind, work):
        return self.share(kind, work).handle

    def status(self, handle, stop=False):
        return Status(handle, "done", self.done[handle], download=Download(handle, ""))

    def progress(self, handle):
        return self.done.get(handle)


class Shown:
    def __init__(self, page, values):
        tab, sent = values.pop("tab"), {"values": values, "width": 880, "height": 350}
        if tab == "train":
            call = "experiment" if values["view"] == "memory" else "start"
            sent["job"] = page.respond(tab, call, sent)["job"]
        reply = page.respond(tab, "answer", sent)
        assert "refusal" not in reply, reply["refusal"]
        self.slots = {
            name: " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
            for name, markup in reply["slots"].items()
            if name != "python"
        }
        self.columns, *self.table = csv.reader(html.unescape(reply["slots"]["csv"]).splitlines())

    def rows(self, beginning):
        keys = beginning.split(", ", 1)
        rows = [row for row in self.table if row[: len(keys)] == keys]
        assert rows, f"no row begins with {keys}"
        return rows

    def number(self, cell):
        if not isinstance(cell, str):
            return cell
        beginning, column = cell.split(": ")
        row = dict(zip(self.columns, self.rows(beginning)[-1], strict=False))
        return float(row[column])

    def text(self, slot=None, row=None):
        if row:
            return " ".join(cell for cells in self.rows(row) for cell in cells)
        return self.slots[slot] if slot else " ".join(self.slots.values())


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return Page(PromptHost(tmp_path_factory.mktemp("jobs")))


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_shows_what_it_says(page, step):
    opened = Shown(page, dict(step.page))
    assert step.claims
    for claim in map(dict, step.claims):
        shown = Shown(page, step.page | claim.pop("given")) if "given" in claim else opened
        match claim:
            case {"shows": pattern, **where}:
                assert re.search(pattern, shown.text(**where))
            case {"lacks": pattern, **where}:
                assert not re.search(pattern, shown.text(**where))
            case {"rising": cells}:
                assert all(a < b for a, b in pairwise(map(shown.number, cells))), cells
            case {"grows": cell, "times": times}:
                assert opened.number(cell) > times * shown.number(cell)
            case _:
                assert opened.text(claim["same"]) == shown.text(claim["same"])


@pytest.mark.parametrize("week", WEEKS)
def test_a_lesson_takes_90_minutes_in_both_languages_and_fits_the_bar(page, week):
    page.course.add(LESSONS / f"{week}.toml")  # which checks it as it would a lecturer's
    assert WEEKS[week].minutes == 90
    for step in WEEKS[week].steps:
        for wording in filter(None, (step.title, step.ask, step.reveal, step.task, step.notes)):
            assert wording.en and re.search("[가-힣]", wording.ko)
            assert wording is step.notes or (len(wording.en) <= 140 and len(wording.ko) <= 85)


def test_the_printed_plans_are_current():
    written = {path: path.read_text("utf-8") for path in DOCS.iterdir()}
    assert written == plans(), "run: python -m demos.course.plans"
