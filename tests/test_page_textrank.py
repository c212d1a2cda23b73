"""The TextRank tab: its graph, its summary, and its pages of sentences."""

import re

import pytest
from conftest import choose, numbers, open_share, settled, unfold
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import seqlab
from demos.views.drawing import text_width
from demos.views.prose import first_lines

SHOP = "The shop sells cake and coffee. Green tea suits cake. The shop brews green tea."
BARN = (
    "The red fox hunts mice in the old barn. The red fox hunts mice in the old barn daily. "
    "Owls nest in the barn roof. Mice eat the farmer's grain. The farmer sells grain and eggs. "
    "A fox stole eggs. It rained. It rained."
)


def test_the_graph_marks_the_summary_and_a_fall_has_its_reason(ask):
    result = seqlab.extract(BARN, sentences=3)
    place, fallen = next((n, s) for n, s in enumerate(result.sentences) if s.repeats is not None)
    slots = ask("extract", text=BARN, sentences=3, picked=place + 1, open="ranks text")
    marked = re.findall(r'"node chosen".*?"Sentence (\d+)"', slots["drawing"])
    assert [result.sentences[int(number) - 1].text for number in marked] == result.summary
    assert len(re.findall("<mark>", slots["text"])) == 3
    assert f"from rank {fallen.rank_by_score} to {fallen.rank}" in slots["detail"]
    assert "It repeats sentence 7." in slots["ranks"]
    assert "chosen" not in ask("extract", text=BARN, step=1)["drawing"]  # the vote is still open


@pytest.mark.parametrize("text", ["Tea.", "The. Of it.", "Red fox. Blue sky.", "차" * 3000, SHOP])
@pytest.mark.parametrize("ranking", ["default", "classic"])
def test_any_text_has_a_graph_in_any_panel_whatever_a_link_picked(ask, text, ranking):
    result = seqlab.extract(text, sentences=2, ranking=ranking)
    for size, picked in [((200, 200), "1"), ((600, 200), "1-2-3"), ((1240, 600), "99-x")]:
        stale = {"picked": picked, "step": 999, "text_page": 9, "open": "text"}
        slots = ask("extract", size, text=text, ranking=ranking, **stale)
        finals = [sentence.final_score for sentence in result.sentences]
        assert [float(row[-1]) for row in slots["csv"][1:]] == pytest.approx(finals, rel=1e-5)
        assert "<mark>" in slots["text"]


@given(st.text("ab 가나\n", max_size=200), st.integers(60, 300), st.integers(1, 4))
def test_a_label_keeps_to_its_room(text, width, most):
    lines = first_lines(text, width, most)
    assert len(lines) <= most and all(text_width(line) <= width + 1e-6 for line in lines)
    assert " ".join(lines) == " ".join(text.split()) or "…" in "".join(lines)


def test_textrank_explains_itself_and_gives_its_summary(open_tab, host):
    page, result = open_tab("extract", text=SHOP), seqlab.extract(SHOP, ranking="classic")
    choose(form := settled(page, "extract"), "ranking", "classic")
    summary = ["Green tea suits cake.", "The shop brews green tea."]
    expect(form.locator(".summary p")).to_have_text(summary)
    rounds = [[float(cell) for cell in row[2:-1]] for row in numbers(form)[1:]]
    assert [list(scores) for scores in zip(*rounds, strict=True)] == result.graph.rounds
    with page.expect_download() as started:
        form.get_by_role("button", name="Download").click()
    assert started.value.path().read_text("utf-8").splitlines() == summary

    form.get_by_title("Sentence 2").press("Enter")
    expect(form.locator(".detail .term")).to_have_text(["green", "tea", "cake"])
    form.locator(".edge").first.dispatch_event("click")
    expect(form.locator(".detail .term")).to_have_text(["cake"])
    form.locator(".canvas").press("ArrowRight")
    expect(form.locator(".sentence")).to_contain_text("the same score: 1.00")
    form.locator(".canvas").press("ArrowRight")
    expect(form.locator(".node tspan")).to_have_text([f"{s:.2f}" for s in result.graph.rounds[1]])
    scores = unfold(form, "ranks").locator("td:nth-child(2)")
    expect(scores).to_have_text(["1.110", "1.110", "0.779"])

    choose(form, "view", "compare")
    expect(form.locator(".drawing")).to_contain_text("summa")
    if host == "server":  # summa settles this text's tie either way
        chosen = re.findall(r"\w.*?\.", numbers(form)[-1][1])
        assert len(chosen) == 2 and all(sentence in SHOP for sentence in chosen)
    else:
        expect(form.locator(".drawing")).to_contain_text("SciPy")
    form.get_by_label("How many sentences").fill("2.5")
    expect(form.get_by_role("alert")).to_contain_text("a whole number of 1 or more")
    choose(form, "unit", "words")  # which hides the bad value
    expect(form.locator(".summary")).to_be_visible()


def test_textrank_pages_through_an_uploaded_book(open_tab, tmp_path):
    book = tmp_path / "book.html"
    book.write_text(
        "".join(f"<p>The whale dived {n} times that day.</p>" for n in range(5000)), "utf-16"
    )
    form = settled(open_tab("extract"), "extract")
    form.locator("[data-attach]").set_input_files(book)
    expect(form).to_contain_text("2 of 5,000 sentences")
    expect(form.locator(".node")).to_have_count(20)
    sent = []
    form.page.on("request", lambda request: sent.append(len(request.post_data_buffer or b"")))
    text = unfold(form, "text")
    text.get_by_role("button", name="Next").click()
    expect(text.locator("p").first).to_contain_text("dived 100 times")
    expect(text.locator("p")).to_have_count(100)
    text.get_by_role("button", name="To a highlight").click()
    expect(text.locator("mark").first).to_be_in_viewport()
    assert max(sent, default=0) < book.stat().st_size / 10  # no tap has sent the book again
    expect(open_share(form)).to_contain_text("cannot hold your own model or file")
    form.page.keyboard.press("Escape")
    form.get_by_role("button", name="Korean", exact=True).click()
    expect(form.locator(".keywords")).to_contain_text("배송")

    long_text = " ".join(f"The whale dived {n} times that day." for n in range(900))
    form.locator("textarea").fill(long_text)
    expect(form).to_contain_text("of 900 sentences")
