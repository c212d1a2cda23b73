"""The bar that leads through a lesson, and a lecturer's own lesson file."""

import io
import re

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from conftest import OWN_LESSON, settled
from PIL import Image
from playwright.sync_api import expect

from core.errors import Refusal
from demos.course.lesson import LESSONS, read_lesson
from demos.tabs.page import Page

GOOD_STEP = '[[step]]\ntitle = "a"\nask = "b"\nreveal = "c"\npage = { tab = "next" }\n'
FITS = """(form) => {
  const bottom = (part) => part.getBoundingClientRect().bottom;
  const canvas = form.querySelector(".canvas");
  return bottom(form.querySelector(".panel")) <= document.querySelector(".lesson-bar").offsetTop
    && canvas.scrollHeight <= canvas.clientHeight + 1 && scrollY === 0;
}"""


def saying(page):
    return page.locator(".lesson-bar [data-stage]:not([hidden]) span")


def opened(page, step):
    expect(saying(page)).to_have_text(step.ask.en)
    form = page.locator(f"#{step.page['tab']}-lab form")
    for name in step.page.keys() & {"text", "step"}:
        expect(form.locator(f"[name={name}]")).to_have_value(step.page[name])
    expect(form.locator(".cover")).to_be_visible(visible="guess" in step.page)
    return settled(page, step.page["tab"])


def test_a_clicker_walks_through_a_lesson(visit):
    page, steps = visit(), read_lesson(LESSONS / "week-2.toml").steps
    page.locator("[data-course]").click()
    page.locator(".primary[data-lesson=week-2]").click()
    for number, step in enumerate(steps, 1):
        form = opened(page, step)
        assert page.url.endswith(f"?lesson=week-2&at={number}")
        for wording in filter(None, (step.reveal, step.task)):
            page.keyboard.press("PageDown")
            expect(saying(page)).to_have_text(wording.en)
        expect(form.locator(".drawing")).to_be_visible()
        page.wait_for_function(FITS, arg=form.element_handle(), timeout=30_000)
        page.keyboard.press("ArrowRight")
    expect(page.locator("dialog[data-name=menu]")).to_be_visible()
    faults = Axe().run(page, ".course").response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == []


@pytest.mark.server_only
def test_a_step_shares_the_keys_and_outlasts_a_reload(visit, address):
    here, after = read_lesson(LESSONS / "week-2.toml").steps[2:4]
    page = visit(address.replace("127.0.0.1", "class.test"), lesson="week-2", at=3)
    form = opened(page, here)
    form.locator(".cover").click()
    expect(saying(page)).to_have_text(here.reveal.en)

    expect(page.locator(".lesson-bar")).to_be_focused()
    form.locator(".canvas").focus()  # the arrows are now the figure's
    page.keyboard.press("ArrowRight")
    expect(form.locator("[name=step]")).to_have_value("2")
    form.locator("[name=text]").fill("좋아요.")
    page.keyboard.press("ArrowLeft")
    page.reload()
    expect(saying(page)).to_have_text(here.reveal.en)
    expect(settled(page, "translate").locator("[name=text]")).to_have_value("좋아요.")

    page.locator("[data-dialog=link]").click()
    picture = Image.open(io.BytesIO(page.locator(".course .code").screenshot()))
    assert zxingcpp.read_barcode(picture).text == page.url
    form.page.keyboard.press("PageDown")  # which only puts the code away
    form.locator("[name=text]").focus()
    for _ in range(3):  # without waiting, as a clicker does not
        page.keyboard.press("PageDown")
    expect(saying(page)).to_have_text(after.reveal.en)
    expect(form.locator("[name=view][value=attention]")).to_be_checked()
    expect(form.locator(".drawing")).to_be_visible()
    page.go_back()
    opened(page, here)
    page.locator("[data-language=ko]").click()
    expect(saying(page)).to_have_text(here.ask.ko)
    page.locator("[data-leave]").click()
    expect(page.locator(".lesson-bar")).to_have_count(0)
    assert "lesson" not in page.url


def test_a_lecturers_own_lesson_is_offered_and_its_text_stays_text(visit):
    page = visit(size=(360, 740), lesson=OWN_LESSON.stem)
    expect(saying(page)).to_have_text("<img src=x onerror=alert(1)> {동사}는 어디에?")
    page.locator(".lesson-bar .primary").click()
    expect(saying(page)).to_have_text("맨 끝 & 그다음")
    expect(settled(page, "translate").locator(".drawing")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("[data-course]").click()
    expect(page.locator(".course h3").first).to_have_text("우리 반 <i>수업</i>")


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("ask =", "aks =", "'aks' is not a key"),
        ('ask = "b"', "", "'ask' is missing"),
        ('"b"', '" "', "'ask' is wrong: it is empty"),
        ("ask =", "ask.fr =", "'ask.fr' is not a key"),
        ("ask =", 'minutes = "ten"\nask =', "'minutes' is wrong"),
        ('{ tab = "next" }', "3", "'page' is wrong"),
        ('{ tab = "next" }', '"next"', "'page.tab' must be one of: next, translate"),
        (" }", ', model = "ko-en" }', "'page.model' must be one of: headlines-"),
        (" }", ', view = "ribbons" }', "'page.view' must be one of: network"),
        (" }", ', txet = "a" }', "the tab 'next' has no 'txet'"),
        ('"next" }', '"models", family = "x" }', "family is not one of those that are offered"),
        (" }", ", temperature = 9 }", ".*[Tt]emperature"),
    ],
)
def test_a_mistake_in_a_lesson_file_is_told_with_its_step(lab, tmp_path, good, bad, message):
    path = tmp_path / "mine.toml"
    path.write_text(f'title = "t"\n{GOOD_STEP}{GOOD_STEP.replace(good, bad)}')
    with pytest.raises(Refusal, match=f"^mine.toml, step 2: {message}"):
        lab.course.add(path)


@pytest.mark.parametrize(
    ("written", "message"), [("title = ", "line 1"), ('title = "t"', "'step' is missing")]
)
def test_an_export_refuses_a_bad_lesson_at_once(seqlab, tmp_path, written, message):
    (path := tmp_path / "mine.toml").write_text(f"{written}\n")
    code, _, said = seqlab("export", tmp_path / "site", "--lesson", path)
    assert code == 1 and re.match(f"mine.toml.*{message}", said)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("place", [("week-9", "1"), ("week-1", "0"), ("week-1", "x")])
def test_a_link_to_no_step_gets_the_menu_and_a_notice(lab, place):
    values = dict(zip(("lesson", "at"), place, strict=True))
    reply = lab.respond("masthead", "lesson", {"values": values})
    assert reply["page"] is None and "does not have" in reply["html"]


def test_a_step_whose_tab_is_turned_off_says_so(lab):
    tabs = [step.page["tab"] for step in lab.course.lessons["week-1"].steps]
    sent = {"values": {"lesson": "week-1", "at": tabs.index("train") + 1}}
    reply = Page(lab.host, with_training=False).respond("masthead", "lesson", sent)
    assert reply["page"] is None and "a tab that this site does not have" in reply["html"]
