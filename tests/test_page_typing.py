"""The page never shows an old answer as new, and never loses what was typed. In real Chromium."""

import re
from urllib.parse import urlencode

from conftest import choose, settled, unfold
from playwright.sync_api import expect

from core.tasks.extract import extract
from core.tasks.next_word import next_words
from core.tasks.options import ExtractOptions, NextOptions, TranslateOptions
from core.tasks.rewrite import rewrite

PASTE = """(box, text) => {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return getComputedStyle(box.form.querySelector("[data-slot=answer]")).opacity;
}"""


def likeliest(library, name, text):
    found = next_words(library.load(name, None), text, NextOptions())
    return [word.token for word in found.candidates]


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


def test_a_tap_before_the_answer_comes_adds_to_the_text_as_it_stands(visit):
    form = settled(visit(tab="next"), "next")
    word = form.locator(".candidate .label").first.inner_text()
    tap = "(box) => { (%s)(box, 'how to really '); box.form.querySelector('.candidate').click() }"
    form.locator("textarea").evaluate(tap % PASTE)
    expect(form.locator("textarea")).to_have_value(f"how to really {word}")


def test_enter_breaks_the_line(visit, library):
    page = visit(tab="translate", text="")
    form = settled(page, "translate")
    form.locator("textarea").press_sequentially("저는 학생\n날씨 좋다")
    expect(form.locator("textarea")).to_have_value("저는 학생\n날씨 좋다")
    both = rewrite(library.load("ko-en", None), "저는 학생\n날씨 좋다", TranslateOptions())
    expect(form.locator(".answer")).to_have_text(both.output)
    expect(form.locator(".passage")).to_have_count(2)


def test_a_long_paste_dims_the_old_summary_and_then_replaces_it(visit):
    form = settled(visit(tab="extract"), "extract")
    text = " ".join(f"The whale dived {n} times that day." for n in range(900))
    form.page.add_style_tag(content="* { transition: none !important }")
    assert float(form.locator("textarea").evaluate(PASTE, text)) < 0.5
    expect(form).to_contain_text("of 900 sentences")
    expect(form.locator("[data-slot=answer]")).to_have_css("opacity", "1")


def test_the_leaders_beside_the_graph_are_the_summary_and_a_fall_has_its_reason(visit):
    text = (
        "The red fox hunts mice in the old barn. The red fox hunts mice in the old barn daily. "
        "Owls nest in the barn roof. Mice eat the farmer's grain. The farmer sells grain and eggs. "
        "A fox stole eggs. It rained."
    )
    result = extract(text, ExtractOptions(sentences=3))
    ranked = sorted(result.sentences, key=lambda sentence: sentence.rank)
    fallen = next(sentence for sentence in ranked if sentence.repeats is not None)
    form = settled(visit(tab="extract", text=text, sentences=3), "extract")
    expect(form.locator(".detail p:has(b)")).to_contain_text([s.text for s in ranked[:3]])
    form.get_by_role("button", name=f"Sentence {result.sentences.index(fallen) + 1}").click()
    expect(form.locator(".detail .moved")).to_contain_text(
        f"from rank {fallen.rank_by_score} to {fallen.rank}"
    )


def test_undo_and_redo_take_one_step_of_everything(visit):
    form = settled(visit(tab="next", open="settings"), "next")
    box = form.locator("textarea")
    form.locator(".candidate").first.click()
    tapped = box.input_value()
    box.focus(), box.press("End"), box.press_sequentially(" good pizza")
    choose(form, "strategy", "top_k")
    form.get_by_role("button", name="Undo").click()
    expect(form.locator("[name=strategy]:checked")).to_have_value("greedy")
    expect(box).to_have_value(f"{tapped} good pizza")
    form.get_by_role("button", name="Undo").click()
    expect(box).to_have_value(tapped)
    form.get_by_role("button", name="Redo").click()
    expect(box).to_have_value(f"{tapped} good pizza")


def test_a_reload_keeps_the_tab_the_text_the_file_the_folds_and_the_language(visit, tmp_path):
    page = visit(tab="next", text="the", lang="en")
    settled(page, "next").locator("textarea").fill("a new")
    page.get_by_role("tab", name="TextRank").click()
    (tmp_path / "tea.txt").write_text("Tea is hot. Tea is green. Cake is sweet.")
    form = settled(page, "extract")
    form.locator("[data-attach]").set_input_files(tmp_path / "tea.txt")
    expect(form).to_contain_text("2 of 3 sentences")
    unfold(form, "file").locator("[data-job-value=column]").fill("본문")
    page.get_by_role("button", name="한국어").click()
    expect(form).to_contain_text("핵심 문장")
    expect(form.locator("[data-job-value=column]")).to_have_value("본문")

    page.reload()
    expect(form.locator(".summary")).to_contain_text("Tea is")
    expect(form).to_contain_text("핵심 문장")
    expect(form.locator("[data-fold=file]")).to_have_attribute("open", "")
    page.locator("#next-button").click()
    expect(settled(page, "next").locator("textarea")).to_have_value("a new")


def test_a_bad_value_names_its_range_and_blocks_nothing_once_hidden(visit):
    form = settled(visit(tab="extract"), "extract")
    form.get_by_label("How many sentences").fill("2.5")
    expect(form.get_by_role("alert")).to_contain_text("a whole number of 1 or more")
    choose(form, "unit", "words")
    expect(form.locator(".summary")).to_be_visible()


def test_a_stale_beginning_gives_way_and_a_second_link_opens(visit):
    page = visit(tab="next", text="how to", begin="qqqzzz")
    form = settled(page, "next")
    expect(form).to_contain_text("defaults stand in for: begin")
    expect(form.locator(".candidate")).to_have_count(3)
    for text in ("first words", "other words"):
        page.goto(f"{re.split('[?#]', page.url)[0]}#{urlencode({'tab': 'next', 'text': text})}")
        expect(form.locator("textarea")).to_have_value(text)


def test_back_to_its_own_answer_undoes_the_search_too(visit):
    form = settled(visit(open="settings", tab="summarize"), "summarize")
    first = form.locator(".answer").inner_text()
    form.get_by_role("button", name="negative").click()
    expect(form).to_contain_text("You chose the verdict")
    choose(form, "search", "greedy")
    form.get_by_role("button", name="Back to its own answer").click()
    expect(form.locator("[name=search]:checked")).to_have_value("own")
    expect(form.locator(".answer")).to_have_text(first)
