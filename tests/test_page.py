"""The page, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from core.tasks.next_word import next_words
from core.tasks.rewrite import summarize, translate

expect.set_options(timeout=90_000)
TABS = {
    "Review summary": ("Summarize", "#summarize-result"),
    "TextRank": ("Find key sentences", "#extract-result"),
    "Next word": ("Predict and generate", "#next-result"),
    "Translation": ("Translate", "#translate-result"),
}
SHOP = "The shop sells cake and coffee. Green tea suits cake. The shop brews green tea."


@pytest.fixture
def page(browser, server):
    """Every test also checks that there is no error and no request beyond the server."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
    page.on(
        "request", lambda r: r.url.startswith((server, "data:", "blob:")) or faults.append(r.url)
    )
    page.goto(server)
    yield page
    page.close()
    assert not faults


def open_tab(page, tab):
    page.get_by_role("tab", name=tab).click()
    result = page.locator(TABS[tab][1])
    expect(result.locator("h3").first).to_be_visible()  # the worked example
    return result


def ask(page, tab, text):
    result = open_tab(page, tab)
    page.locator("textarea:visible").first.fill(text)
    page.get_by_role("button", name=TABS[tab][0], exact=True).click()
    return result


def test_review_summary(page, library):
    review = "The guitar strap broke after one day."
    result = ask(page, "Review summary", review)
    expected = summarize(library.load("reviews", "summarize"), review)
    expect(result.locator(".answer")).to_have_text(expected.output)
    expect(result.locator(".attention td[title]")).to_have_count(
        8 * len(expected.passages[0].tokens)
    )
    expect(page.locator(".device")).to_contain_text("PU")
    page.get_by_label("reviews-no-attention").click()
    expect(result).to_contain_text("This model has no attention")
    expect(result.locator(".reading .dropped")).to_have_text(["the", "after"])


def test_translation(page, library):
    result = ask(page, "Translation", "저는 BTS 좋아해요")
    expected = translate(library.load("ko-en", "translate"), "저는 BTS 좋아해요")
    expect(result.locator(".answer")).to_have_text(expected.output)
    expect(result.locator("th[scope=col]")).to_have_text(["저는", "BTS", "좋아해요"])
    expect(result.locator(".reading .unknown")).to_have_text("BTS")
    page.get_by_role("button", name="Three sentences").click()
    expect(result.locator(".attention")).to_have_count(3)


def test_next_word(page, library):
    def expect_top_three(name, prompt):
        best = next_words(library.load(name, "next"), prompt).candidates
        expect(result.locator(".candidate .label")).to_have_text([word.token for word in best])
        expect(result.locator(".candidate .value")).to_have_text(
            [f"{w.probability:.1%}" for w in best]
        )

    result = open_tab(page, "Next word")
    expect_top_three("headlines-lstm", "how to")
    page.get_by_label("Korean lyrics").click()
    expect_top_three("lyrics-lstm", "나는 너를")
    page.locator("label:visible", has_text="GRU").click()
    expect_top_three("lyrics-gru", "나는 너를")
    page.get_by_label("number input for Words to generate").fill("17")
    page.get_by_role("button", name="Predict and generate").click()
    expect(result.locator(".written .word")).to_have_count(17)


def test_textrank_explains_itself(page):
    result = ask(page, "TextRank", SHOP)
    expect(result.locator(".node")).to_have_count(3)
    page.get_by_text("Ranking, language and stop words").click()
    page.get_by_label("classic", exact=True).click()
    expect(result.locator("mark")).to_have_text(
        ["Green tea suits cake.", "The shop brews green tea."]
    )
    page.get_by_label("Show summa's answer too").click()
    expect(result.locator(".summa p").first).to_be_visible()

    result.get_by_role("button", name="Sentence 2").click()
    expect(result.locator(".detail .word")).to_have_text(["green", "tea", "cake"])
    result.locator(".edge").first.click()
    expect(result.locator(".detail .word")).to_have_text(["cake"])
    expect(result.locator(".detail")).to_contain_text("score 0.779")
    result.get_by_role("slider").fill("0")
    expect(result.locator(".detail")).to_contain_text("1 (score 1.000)")
    result.get_by_text("Every sentence's rank and score").click()
    expect(result.locator(".ranks td:nth-child(2)")).to_have_text(["1.110", "1.110", "0.779"])


def test_textrank_pages_through_an_uploaded_book(page, tmp_path):
    book = tmp_path / "book.html"
    book.write_text(
        "".join(f"<p>The whale dived {n} times that day.</p>" for n in range(5000)), "utf-16"
    )
    result = open_tab(page, "TextRank")
    page.get_by_text("Use a file").click()
    page.locator("input[type=file]").set_input_files(book)
    expect(result).to_contain_text("2 of 5,000 sentences")
    text = result.locator("[data-pages=text]")
    text.get_by_role("button", name="Next").click()
    expect(text.locator(".page p").first).to_contain_text("dived 100 times")
    expect(text.locator(".page p")).to_have_count(100)
    text.get_by_role("button", name="To a highlight").click()
    expect(text.locator("mark").first).to_be_in_viewport()
    page.get_by_role("button", name="Korean", exact=True).click()
    expect(result.locator(".keywords")).to_contain_text("배송")
    expect(page.locator("textarea:visible").first).to_have_value(re.compile("배송"))


@pytest.mark.parametrize("tab", TABS)
def test_markup_stays_text_and_bad_input_gets_a_message(page, tab):
    hostile = '<b id="p">hi</b> " data-p="1 {{x}} ${x} <unk> @children'
    result = ask(page, tab, ("나는 학생 " if tab == "Translation" else "the tea ") + hostile)
    expect(result).to_contain_text(hostile if tab in ("TextRank", "Next word") else "unk")
    assert page.locator("#p, [data-p], unk").count() == 0
    ask(page, tab, "!!! ...")
    expect(result.get_by_role("alert")).to_contain_text("no words")


def test_every_tab_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for tab in TABS:
        box = open_tab(page, tab).bounding_box()
        assert (
            box["x"] + box["width"] <= 360 >= page.evaluate("document.documentElement.scrollWidth")
        )
