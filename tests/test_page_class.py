"""What a class needs of the page: links, two languages, phones, keyboards and a password."""

import io
import re

import pytest
import zxingcpp
from conftest import choose, open_share, serving, settled
from gradio_client import Client
from PIL import Image
from playwright.sync_api import expect

KOREAN = {"locale": "ko-KR"}


def test_a_link_gives_everyone_the_same_result_after_guessing(visit, address):
    # Chromium is told to find this name on the test's own server, so it is not a loopback address.
    named = address.replace("127.0.0.1", "class.test")
    form = settled(visit(named), "next")
    form.get_by_role("button", name="Korean verse").click()
    choose(form, "model", "lyrics-gru"), choose(form, "view", "sampling")
    form.locator("[name=strategy]").select_option("top_k")
    settled(form.page, "next").get_by_role("button", name="Step on").click()
    settled(form.page, "next").get_by_role("button", name="Draw again").click()
    share = open_share(form)
    share.get_by_label("Cover the answer").check()
    expect(share.locator(".link")).to_have_value(re.compile("seed=2.*guess=1|guess=1.*seed=2"))
    link, answer = share.locator(".link").input_value(), form.locator(".answer").text_content()
    expect(form.locator(".answer")).to_be_hidden()  # the sharer's screen is the projector
    assert (
        zxingcpp.read_barcode(Image.open(io.BytesIO(share.locator(".code").screenshot()))).text
        == link
    )

    students = settled(visit(link, size=(360, 740), options=KOREAN), "next")
    for part in (".answer", ".drawing", ".sentence", ".candidate"):
        expect(students.locator(part).first).to_be_hidden()
    students.locator(".cover").click()
    expect(students.locator(".answer")).to_be_visible()
    expect(students.locator(".answer")).to_have_text(answer)
    expect(students.locator(".equation")).to_contain_text("≥ p")  # the same view and step


@pytest.mark.server_only
def test_a_long_text_gets_a_link_without_a_code(visit, address):
    form = settled(visit(address.replace("127.0.0.1", "class.test"), tab="extract"), "extract")
    text = " ".join(f"고래가 {n}번 물속으로 들어갔다." for n in range(900))
    form.locator("textarea").fill(text)
    share = open_share(form)
    expect(share).to_contain_text("too long for a QR code")
    link = share.locator(".link").input_value()
    expect(settled(visit(link), "extract").locator("textarea")).to_have_value(text)


def test_bad_parameters_give_defaults_and_a_notice(visit, host):
    form = settled(
        visit(tab="next", text="the", model="gone", top=99, colour="red", view="x"), "next"
    )
    expect(form.locator(".message").first).to_contain_text("model, top, colour, view")
    expect(form.locator(".candidate")).to_have_count(5)
    share = open_share(form)  # on loopback there is advice, and no code
    expect(share).to_contain_text("--host 0.0.0.0" if host == "server" else "Publish the site")
    expect(share.locator(".code")).to_have_count(0)
    page = visit(tab="gone")
    expect(page.locator("#masthead-lab")).to_contain_text("does not have")
    expect(settled(page, "next").locator(".answer")).to_be_visible()


def test_the_language_follows_the_browser_and_the_switch_keeps_the_work(visit):
    page = visit(options=KOREAN)
    form = settled(page, "next")
    expect(page.get_by_role("tab").first).to_have_text("다음 단어")
    expect(form.locator("[name=model]:checked")).to_have_value("lyrics-lstm")
    form.locator("textarea").fill("")
    expect(form.get_by_role("alert")).to_contain_text("한국어")
    page.get_by_role("button", name="English").click()
    expect(form.get_by_role("alert")).to_contain_text("Korean words")
    expect(form.locator("textarea")).to_have_value("")
    page.get_by_role("tab", name="Models").click()
    expect(settled(page, "models").locator(".menu")).to_contain_text("Save")
    page.reload()
    expect(settled(page, "models").locator(".menu")).to_contain_text("Save")


@pytest.mark.server_only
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


@pytest.mark.server_only
def test_it_works_by_keyboard(visit):
    page = visit()
    form = settled(page, "next")

    def tab_to(selector, key="Tab"):
        for _ in range(120):
            page.keyboard.press(key)
            if page.evaluate("(css) => document.activeElement.matches(css)", selector):
                return page.keyboard.press("Enter")
        pytest.fail(f"the Tab key never reaches {selector}")

    text = form.locator("textarea").input_value()
    first = form.locator(".candidate .label").first.inner_text()
    tab_to(".candidate")
    expect(form.locator("textarea")).to_have_value(f"{text} {first}")
    expect(settled(page, "next").locator(".candidate").first).to_be_focused()
    tab_to(".answer [role=button]", "Shift+Tab")
    settled(page, "next"), tab_to(".alternatives button")
    expect(form.locator(".forced").first).to_be_visible()

    tab_to("[data-enlarge]")
    expect(form.locator(".drawing")).to_have_attribute("viewBox", re.compile(r"^0 0 1\d\d\d "))
    step, steps = (
        int(form.locator(".drawing").get_attribute(f"data-{n}")) for n in ("step", "steps")
    )
    page.keyboard.press("ArrowLeft")
    expect(form.locator(".drawing")).to_have_attribute("data-step", str((step - 1) % steps))
    page.keyboard.press("Escape")
    expect(form.locator("textarea")).to_be_visible()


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
