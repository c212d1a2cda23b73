"""The page never shows an old answer as new, and never loses what was typed. In real Chromium."""

import re
from urllib.parse import urlencode

import pytest
from conftest import choose, settled, unfold
from playwright.sync_api import expect

from core.tasks.next_word import next_words
from core.tasks.options import NextOptions, TranslateOptions
from core.tasks.rewrite import rewrite

PASTE = """(box, text) => {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}"""


def likeliest(library, name, text):
    found = next_words(library.load(name, None), text, NextOptions(top=5))
    return [word.token for word in found.candidates]


@pytest.mark.server_only
def test_the_bars_follow_an_open_syllable_and_a_tap_adds_to_it(visit, library):
    page = visit(tab="next", model="lyrics-lstm", text="나는 너를")
    form, keyboard = settled(page, "next"), page.context.new_cdp_session(page)
    form.locator("textarea").fill("나는 너를 보")
    keyboard.send("Input.imeSetComposition", {"text": "고", "selectionStart": 1, "selectionEnd": 1})
    best = likeliest(library, "lyrics-lstm", "나는 너를 보고")
    expect(form.locator(".candidate .label")).to_have_text(best)
    form.locator(".candidate").first.evaluate(
        "(bar) => bar.click()"
    )  # the focus stays, as on phones
    expect(form.locator("textarea")).to_have_value(re.compile(f"^나는 너를 보고 ?{best[0]}$"))


@pytest.mark.server_only
def test_a_tap_before_the_answer_comes_adds_to_the_text_as_it_stands(visit):
    form = settled(visit(tab="next"), "next")
    word = form.locator(".candidate .label").first.inner_text()
    tap = "(box) => { (%s)(box, 'how to really '); box.form.querySelector('.candidate').click() }"
    form.locator("textarea").evaluate(tap % PASTE)
    expect(form.locator("textarea")).to_have_value(f"how to really {word}")


@pytest.mark.server_only
def test_an_old_answer_is_dimmed_and_a_stopped_server_loses_nothing(visit):
    page, held = visit(tab="next", guess=1), []
    form = settled(page, "next")
    page.route("**/calls/next/answer", lambda route: held.append(route))
    form.locator(".cover").click()  # which needs no server
    expect(form.locator(".drawing")).to_be_visible()
    form.locator("textarea").fill("a new")
    expect(page.locator("#next-lab [data-slot=drawing]")).to_have_css("opacity", "0.45")
    page.route("**/calls/next/answer", lambda route: route.fulfill(body="null"))
    for route in held:
        route.fulfill(body="null")
    expect(form.get_by_role("alert")).to_contain_text("Your text is still here")
    expect(form.locator("textarea")).to_have_value("a new")


@pytest.mark.server_only
def test_enter_breaks_the_line(visit, library):
    page = visit(tab="translate", text="")
    form = settled(page, "translate")
    form.locator("textarea").press_sequentially("저는 학생\n날씨 좋다")
    expect(form.locator("textarea")).to_have_value("저는 학생\n날씨 좋다")
    both = rewrite(library.load("ko-en", None), "저는 학생\n날씨 좋다", TranslateOptions())
    expect(form.locator(".answer")).to_have_text(both.output)


@pytest.mark.server_only
def test_undo_and_redo_take_one_step_of_everything(visit):
    form = settled(visit(tab="next"), "next")
    box = form.locator("textarea")
    form.locator(".candidate").first.click()
    tapped = box.input_value()
    box.focus(), box.press("End"), box.press_sequentially(" good pizza")
    form.locator("[name=strategy]").select_option("top_k")
    form.get_by_role("button", name="Step on").click()  # a look, and no step of its own
    form.get_by_role("button", name="Undo").click()
    expect(form.locator("[name=strategy]")).to_have_value("greedy")
    expect(box).to_have_value(f"{tapped} good pizza")
    form.get_by_role("button", name="Undo").click()
    expect(box).to_have_value(tapped)
    form.get_by_role("button", name="Redo").click()
    expect(box).to_have_value(f"{tapped} good pizza")


def test_a_reload_keeps_the_tab_the_text_the_file_the_view_and_the_language(visit, tmp_path):
    page = visit(tab="next", text="the", lang="en")
    settled(page, "next").locator("textarea").fill("a new")
    choose(settled(page, "next"), "view", "sampling")
    settled(page, "next").get_by_role("button", name="Step on").click()
    page.get_by_role("tab", name="TextRank").click()
    (tmp_path / "tea.txt").write_text("Tea is hot. Tea is green. Cake is sweet.")
    form = settled(page, "extract")
    form.locator("[data-attach]").set_input_files(tmp_path / "tea.txt")
    expect(form.locator(".summary")).to_contain_text("Tea is")
    unfold(form, "file").locator("[data-job-value=column]").fill("본문")
    page.get_by_role("button", name="한국어").click()
    expect(form.locator(".menu")).to_contain_text("저장")
    expect(form.locator("[data-job-value=column]")).to_have_value("본문")

    page.reload()
    expect(form.locator(".summary")).to_contain_text("Tea is")
    expect(form.locator(".menu")).to_contain_text("저장")
    expect(form.locator("[data-fold=file]")).to_have_attribute("open", "")
    page.locator("#next-button").click()
    expect(settled(page, "next").locator("textarea")).to_have_value("a new")
    expect(page.locator("#next-lab .equation")).to_contain_text("i > k")


@pytest.mark.server_only
def test_a_stale_beginning_gives_way_and_a_second_link_opens(visit):
    page = visit(tab="next", text="how to", begin="qqqzzz")
    form = settled(page, "next")
    expect(form).to_contain_text("defaults stand in for: begin")
    expect(form.locator(".candidate")).to_have_count(5)
    for text in ("first words", "other words"):
        page.goto(f"{re.split('[?#]', page.url)[0]}#{urlencode({'tab': 'next', 'text': text})}")
        expect(form.locator("textarea")).to_have_value(text)
