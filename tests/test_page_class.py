"""What a class needs of the page: links, two languages, phones, keyboards and a password."""

import io
import re

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from conftest import choose, serving, settled, unfold
from gradio_client import Client
from PIL import Image
from playwright.sync_api import expect

TABS = ["summarize", "extract", "next", "translate", "train", "models"]
EVERY_FOLD = "settings attention tree saw cell compare file share"
KOREAN = {"locale": "ko-KR"}


def test_a_link_gives_everyone_the_same_result_after_guessing(visit, address):
    # Chromium is told to find this name on the test's own server, so it is not a loopback address.
    named = address.replace("127.0.0.1", "class.test")
    form = settled(visit(named, tab="next", open="settings"), "next")
    choose(form, "model", "lyrics-gru"), choose(form, "strategy", "top_k")
    form.get_by_role("button", name="draw again").click()
    share = unfold(form, "share")
    share.get_by_label("Cover the answer").check()
    expect(share.locator(".link")).to_have_value(re.compile("seed=2.*guess=1|guess=1.*seed=2"))
    link, answer = share.locator(".link").input_value(), form.locator(".answer").text_content()
    expect(form.locator(".answer")).to_be_hidden()  # the sharer's screen is the projector
    assert (
        zxingcpp.read_barcode(Image.open(io.BytesIO(share.locator(".code").screenshot()))).text
        == link
    )

    students = settled(visit(link, size=(360, 740), options=KOREAN), "next")
    expect(students.locator(".answer")).to_be_hidden()
    students.locator(".cover").click()
    expect(students.locator(".answer")).to_be_visible()
    expect(students.locator(".answer")).to_have_text(answer)


def test_a_long_text_gets_a_link_without_a_code(visit, address):
    form = settled(visit(address.replace("127.0.0.1", "class.test"), tab="extract"), "extract")
    text = " ".join(f"고래가 {n}번 물속으로 들어갔다." for n in range(900))
    form.locator("textarea").fill(text)
    share = unfold(form, "share")
    expect(share).to_contain_text("too long for a QR code")
    link = share.locator(".link").input_value()
    expect(settled(visit(link), "extract").locator("textarea")).to_have_value(text)


def test_on_loopback_there_is_advice_and_no_code(visit, host):
    share = unfold(settled(visit(), "summarize"), "share")
    expect(share).to_contain_text("--host 0.0.0.0" if host == "server" else "Publish the site")
    expect(share.locator(".code")).to_have_count(0)


def test_bad_parameters_give_defaults_and_a_notice(visit):
    form = settled(visit(tab="next", text="the", model="gone", top=99, colour="red"), "next")
    expect(form.locator(".message").first).to_contain_text("model, top, colour")
    expect(form.locator(".candidate")).to_have_count(3)
    page = visit(tab="gone")
    expect(page.locator("#masthead-lab")).to_contain_text("does not have")
    expect(settled(page, "summarize").locator(".answer")).to_be_visible()


def test_the_language_follows_the_browser_and_the_switch_keeps_the_work(visit):
    page = visit(options=KOREAN)
    form = settled(page, "summarize")
    expect(page.get_by_role("tab").first).to_have_text("리뷰 요약")
    form.locator("textarea").fill("정말 맛있어요")
    expect(form.get_by_role("alert")).to_contain_text("번역 탭")
    page.get_by_role("button", name="English").click()
    expect(form.get_by_role("alert")).to_contain_text("Translation tab")
    expect(form.locator("textarea")).to_have_value("정말 맛있어요")
    page.get_by_role("tab", name="Models").click()
    expect(settled(page, "models")).to_contain_text("Typical failures")
    page.reload()
    expect(settled(page, "models")).to_contain_text("Typical failures")


def test_an_answer_does_not_interrupt_hangul_in_the_making(visit):
    page = visit(tab="translate")
    form, keyboard = settled(page, "translate"), page.context.new_cdp_session(page)
    before = form.locator(".answer").inner_text()
    form.locator("textarea").fill("고마")
    form.evaluate("(form) => { form.addEventListener('compositionend', () => window.cut = true) }")
    keyboard.send("Input.imeSetComposition", {"text": "우", "selectionStart": 1, "selectionEnd": 1})
    expect(form.locator("[data-slot=answer]")).not_to_contain_text(before)
    assert page.evaluate("window.cut") is None
    keyboard.send("Input.imeSetComposition", {"text": "워", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.insertText", {"text": "워"})
    expect(form.locator("textarea")).to_have_value("고마워")
    expect(form.locator(".answer")).to_contain_text("Thank")


def test_it_works_by_keyboard(visit):
    page = visit()
    settled(page, "summarize")

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("(css) => document.activeElement.matches(css)", selector):
                return page.keyboard.press("Enter")
        pytest.fail(f"the Tab key never reaches {selector}")

    tab_to("#next-button")
    form = settled(page, "next")
    first = form.locator(".candidate .label").first.inner_text()
    tab_to(".candidate")
    expect(form.locator("textarea")).to_have_value(f"how to {first}")
    expect(settled(page, "next").locator(".candidate").first).to_be_focused()
    tab_to("[data-pick]"), tab_to(".alternatives button")
    expect(form.locator(".forced")).to_have_count(1)
    tab_to("[data-fold=cell] summary")
    expect(form.locator(".gate").first).to_be_visible()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_on_a_projector_the_answer_and_its_picture_need_no_scrolling(visit, language):
    page = visit(lang=language)
    for tab in TABS:
        page.locator(f"#{tab}-button").click()
        box = settled(page, tab).locator(".answering").bounding_box()
        assert box["y"] + box["height"] <= 720, tab


@pytest.mark.parametrize("tab", TABS)
def test_with_every_fold_open_a_tab_fits_a_phone_and_passes_axe(visit, tab):
    page = visit(size=(360, 740), tab=tab, open=EVERY_FOLD)
    settled(page, tab)
    page.add_style_tag(content="* { transition: none !important }")
    for name in TABS:
        expect(page.locator(f"#{name}-button")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for is_dark in (False, True):
        page.evaluate("(isDark) => document.body.classList.toggle('dark', isDark)", is_dark)
        found = Axe().run(page).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert not [(v["id"], node["html"]) for v in serious for node in v["nodes"]]


@pytest.mark.server_only
def test_a_host_can_ask_for_a_password_and_turn_training_off(browser):
    with serving("--password", "열려라", "--no-train") as (address, _), browser.new_page() as page:
        with pytest.raises(ValueError, match=r"(?i)login|credentials"):
            Client(address, verbose=False, analytics_enabled=False)
        assert page.request.post(f"{address}/seqlab/calls/masthead/heading", data={}).status == 401
        page.goto(f"{address}/?tab=extract")
        page.locator("input[type=password]").fill("열려라")
        page.get_by_role("button").click()
        expect(page.locator("#extract-lab .summary")).to_be_visible()
        expect(page.get_by_role("tab")).to_have_count(5)


@pytest.mark.server_only
def test_a_forgotten_login_is_asked_for_again_and_the_text_stays(browser):
    def log_in():
        page.locator("input[type=password]").fill("open")
        page.get_by_role("button").click()

    with serving("--password", "open") as (address, _), browser.new_page() as page:
        page.goto(f"{address}/?tab=next")
        log_in()
        form = settled(page, "next")
        page.context.clear_cookies()  # as a restart does
        form.locator("textarea").fill("my own words")
        log_in()
        expect(settled(page, "next").locator("textarea")).to_have_value("my own words")
