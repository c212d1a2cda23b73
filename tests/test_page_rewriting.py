"""Translate and Review titles, in real Chromium."""

import numpy as np
import pytest
from conftest import choose, numbers, read_csv, rewrite, settled, unfold
from playwright.sync_api import expect

from demos.tabs.rewriting import REVIEWS, SENTENCES

REVIEW = "The guitar strap broke after one day."


def attention(form):
    return np.array([row[2:] for row in numbers(form)[1:] if row[2:]], float)


def test_a_translation_is_stepped_through_and_steered(open_tab, library):
    page, model, text = (
        open_tab("translate"),
        library.load("ko-en", None),
        SENTENCES["3 sentences"],
    )
    form, own = settled(page, "translate"), rewrite(model, text, explain=True)
    answer, passage = form.locator(".answer"), own.passages[1]
    form.get_by_role("button", name="3 sentences").click()
    expect(answer).to_have_text(own.output)
    form.get_by_role("group", name="Sentence").get_by_role("button", name="2").click()
    words = [token.token for token in passage.explanation.path]
    expect(form.locator(".written .token")).to_have_text(words)
    assert attention(form) == pytest.approx(np.array(passage.attention), abs=1e-3)

    form.locator(".written [role=button]").first.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(form.locator(".written [role=button]").nth(1)).to_have_attribute("aria-pressed", "true")
    expect(form.locator(".sentence")).to_contain_text(f"To write {words[1]}, it gave")
    other = form.locator(".rivals span:not(.note)").nth(1)
    begin = f"\n{words[0]} {other.inner_text()}"
    other.click()
    expect(answer).to_have_text(rewrite(model, text, begin=begin).output)
    expect(form.locator(".written .mark-forced")).to_have_count(2)

    choose(form, "view", "attention")
    expect(form.locator(".column-labels text")).to_have_text([word.text for word in passage.input])
    form.get_by_role("button", name="a name").click()
    choose(form, "view", "saw")
    ids = [str(i) for word in rewrite(model, SENTENCES["a name"]).input for i in word.ids]
    expect(form.locator(".drawing .id")).to_have_text(ids)
    choose(form, "dictionary", "False")
    alone = rewrite(model, SENTENCES["a name"], dictionary=False).output
    expect(answer).to_have_text(alone)
    choose(form, "view", "compare")
    form.get_by_role("button", name="Dictionary").click()
    helped = rewrite(model, SENTENCES["a name"]).output
    expect(form.locator(".drawing .said")).to_have_text([alone, helped])


def test_a_title_is_overruled_and_searched_and_comes_back_as_it_was(open_tab, library):
    form, model = settled(open_tab("summarize"), "summarize"), library.load("reviews", None)
    answer, own = form.locator(".answer"), rewrite(model, REVIEW)
    form.locator("textarea").fill(REVIEW)  # no button: the answer follows the typing
    expect(answer).to_have_text(own.output)
    shown = [f"{name} {p:.1%}" for name, p in own.verdict.probabilities.items()]
    expect(form.locator(".verdicts button")).to_have_text(shown)
    expect(form.locator("q")).to_have_text(own.verdict.in_favour + own.verdict.against)
    expect(form.locator(".read .word-negative").first).to_be_visible()

    form.get_by_role("button", name="positive").click()
    expect(form.locator(".verdicts")).to_contain_text("You chose the verdict")
    expect(answer).to_have_text(rewrite(model, REVIEW, verdict="positive").output)
    choose(form, "view", "tree"), choose(form, "search", "beam")
    form.get_by_label("Beam width").fill("3"), form.get_by_label("Length penalty").fill("2.5")
    search = {"verdict": "positive", "beam": 3, "length_penalty": 2.5}
    tree = rewrite(model, REVIEW, **search, explain=True).passages[0].explanation.tree
    settled(form.page, "summarize")
    first_words = [float(row[2]) for row in numbers(form)[1 : len(tree) + 1]]
    assert first_words == pytest.approx([branch.log_probability for branch in tree], abs=1e-3)
    form.locator(".branch.dropped").first.click()
    expect(answer).to_have_text(rewrite(model, REVIEW, **search, begin=tree[3].token).output)

    form.get_by_role("button", name="Back to its own answer").click()
    expect(form.locator("[name=search]:checked")).to_have_value("own")
    expect(answer).to_have_text(own.output)


@pytest.mark.server_only
def test_on_a_phone_a_long_review_shows_what_was_looked_at_and_a_file_runs(
    visit, library, tmp_path
):
    text, model = REVIEWS["a long review"], library.load("reviews", None)
    page = visit(size=(360, 640), tab="summarize", text=text, search="greedy")
    form, passage = settled(page, "summarize"), rewrite(model, text, beam=1).passages[0]
    form.locator(".written [role=button]").nth(1).click()
    source = int(np.argmax(passage.attention[1]))
    expect(form.locator(".sentence")).to_contain_text(f"To write {passage.tokens[1].token}")
    expect(form.locator(".read > g").nth(source)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    (table := tmp_path / "2026.03 reviews.csv").write_text(f"id,said\n1,{REVIEW}\n")
    fold = unfold(form, "file")
    fold.locator("[type=file]").set_input_files(table)
    fold.locator("[data-job-value=column]").fill("said")
    page.keyboard.press("Enter")
    with page.expect_download() as started:
        fold.get_by_role("link").click()
    assert started.value.suggested_filename == "2026.03 reviews-results.csv"
    assert read_csv(started.value.path())[1][2] == rewrite(model, REVIEW, beam=1).output
