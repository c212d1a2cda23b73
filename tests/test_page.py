"""Seeing inside and steering, in real Chromium."""

import re

import pytest
from conftest import choose, generate, next_words, rewrite, settled, unfold
from playwright.sync_api import expect

from core.tasks.inside import look_inside

SHOP = "The shop sells cake and coffee. Green tea suits cake. The shop brews green tea."
REVIEW = "The guitar strap broke after one day."
SHADES = "words => words.map((word) => Number(word.style.getPropertyValue('--weight')))"


def test_a_title_shades_its_source_and_can_be_steered(visit, library):
    page, model = visit(), library.load("reviews", None)
    form = settled(page, "summarize")
    form.locator("textarea").fill(REVIEW)  # no button: the answer follows the typing
    own = rewrite(model, REVIEW, explain=True).passages[0]
    expect(form.locator(".answer")).to_have_text(own.output)
    expect(page.locator(".device")).to_contain_text("PU")

    form.locator("[data-pick='0.1']").click()
    shades = [weight / max(own.attention[1]) for weight in own.attention[1]]
    assert form.locator("[data-source]").evaluate_all(SHADES) == pytest.approx(shades, abs=0.01)
    options = [option.token for option in own.explanation.alternatives[1]]
    expect(form.locator(".alternatives:visible button span")).to_have_text(options)
    form.locator(".alternatives:visible button").nth(3).click()
    steered = rewrite(model, REVIEW, begin=f"{own.tokens[0].token} {options[3]}")
    expect(form.locator(".answer")).to_have_text(steered.output)
    expect(form.locator(".forced")).to_have_count(2)

    verdict = rewrite(model, REVIEW).verdict
    assert verdict.against
    expect(form.locator("q")).to_have_text(verdict.in_favour + verdict.against)
    shown = [f"{name} {p:.1%}" for name, p in verdict.probabilities.items()]
    expect(form.locator("[aria-pressed]")).to_have_text(shown)
    form.get_by_role("button", name="positive").click()
    praise = rewrite(model, REVIEW, verdict="positive")
    expect(form.locator(".answer")).to_have_text(praise.output)
    form.get_by_role("button", name="Back to its own answer").click()
    expect(form.locator(".answer")).to_have_text(own.output)


def test_the_folds_of_a_review(visit, library):
    form = settled(visit(tab="summarize", text=REVIEW), "summarize")
    names = ["reviews", "reviews-classic", "reviews-classic", "reviews-no-attention"]
    model, said = library.load("reviews", None), unfold(form, "compare").locator(".said")
    titles = [rewrite(library.load(name, None), REVIEW).output for name in names]
    searched = [
        rewrite(model, REVIEW, **how).output
        for how in ({"beam": 4, "length_penalty": 1}, {"beam": 1})
    ]
    expect(said).to_have_text([*titles, *searched, titles[0], REVIEW])

    tree = unfold(form, "tree")
    unfold(form, "settings"), choose(form, "search", "beam")
    form.get_by_label("Beam width").fill("3")
    form.get_by_label("Length penalty").fill("2.5")
    expect(form.locator(".answer")).to_have_text(
        rewrite(model, REVIEW, beam=3, length_penalty=2.5).output
    )
    expect(tree.locator("button b", has_text=re.compile(r"\d"))).to_have_count(3)
    dropped = tree.locator(".tree > ul > .dropped > button").first
    word = dropped.locator("span").inner_text()
    dropped.click()
    expect(form.locator(".forced span")).to_have_text(word)

    choose(form, "model", "reviews-no-attention")
    expect(unfold(form, "attention")).to_contain_text("This model has no attention")
    saw = unfold(form, "saw")
    expect(saw.locator("dd").nth(1)).to_have_text("guitar strap broke one day")
    expect(saw.locator(".token .dropped")).to_have_text(["the", "after"])
    [day] = library.load("reviews-no-attention", None).source.read("day")
    expect(saw.locator(".token small").last).to_have_text(str(day.ids[0]))


def test_a_translation_has_whole_words_on_its_map_and_owns_up(visit, library):
    text, model = "저는 BTS 좋아해요", library.load("ko-en", None)
    form = settled(visit(tab="translate", text=text), "translate")
    expect(form.locator(".answer")).to_have_text(rewrite(model, text).output)
    expect(form).to_contain_text("This translator is a toy")
    expect(form.locator(".glosses").filter(has_text="BTS").first).to_be_attached()
    expect(unfold(form, "attention").locator("th[scope=col]")).to_have_text(text.split())
    form.get_by_role("button", name="Three sentences").click()
    expect(form.locator(".attention")).to_have_count(3)
    cell = unfold(form, "cell")
    cell.get_by_role("button", name="Sentence 3").click()
    expect(cell.locator(".labels").first).to_contain_text("날씨")
    form.locator("[data-pick='1.0']").click()
    other = form.locator(".alternatives:visible button").nth(2)
    word = other.locator("span").inner_text()
    other.click()
    expect(form.locator(".passage").nth(1).locator(".forced span")).to_have_text(word)
    form.locator("textarea").fill("가는 날이 장날이다.")
    expect(form.locator(".doubts")).to_contain_text("mostly guessing")


def test_next_words_are_tapped_on_and_undone(visit, library):
    def expect_candidates(name, prompt, top=3):
        best = next_words(library.load(name, None), prompt, top).candidates
        expect(form.locator("textarea")).to_have_value(prompt)
        expect(form.locator(".candidate .label")).to_have_text([word.token for word in best])
        shares = [f"{word.probability:.1%}" for word in best]
        expect(form.locator(".candidate .value")).to_have_text(shares)
        return best

    form = settled(visit(tab="next"), "next")
    best = expect_candidates("headlines-lstm", "how to")
    shares = [float(text.strip("<%")) for text in form.locator(".bar .value").all_inner_texts()]
    assert len(shares) == 5 and sum(shares) == pytest.approx(100, abs=0.3)
    form.locator(".candidate").nth(1).click()
    expect_candidates("headlines-lstm", f"how to {best[1].token}")
    form.get_by_role("button", name="Undo").click()
    expect_candidates("headlines-lstm", "how to")

    choose(form, "model", "lyrics-gru")
    expect_candidates("lyrics-gru", "나는 너를")
    form.get_by_role("button", name="나", exact=True).click()
    unfold(form, "settings").get_by_label("Candidates to list").fill("10")
    expect_candidates("lyrics-gru", "나", 10)
    form.locator(".candidate", has_text=re.compile("^는")).click()
    expect(form.locator("textarea")).to_have_value("나는")


def test_every_strategy_writes_what_the_command_would(visit, library):
    form = settled(visit(tab="next", open="settings"), "next")
    model, drawing = library.load("headlines-lstm", None), {"temperature": 0.8, "seed": 5}
    choose(form, "strategy", "temperature")
    form.locator("[name=temperature]").fill("0.8"), form.get_by_label("Seed").fill("5")
    for strategy, settings in {
        "temperature": drawing,
        "beam": {"beam": 4},
        "top_k": drawing | {"top_k": 10},
        "greedy": {},
        "top_p": drawing | {"top_p": 0.9},
    }.items():
        choose(form, "strategy", strategy)
        written = generate(model, "how to", **settings)
        expect(form.locator(".answer")).to_have_text(written.output)
    shades = form.locator(".written .word:not(.end)").evaluate_all(SHADES)
    assert shades == [round(token.probability, 2) for token in written.tokens]

    form.locator("[data-pick='0.0']").click()
    form.locator(".alternatives:visible button").nth(4).click()
    fifth = next_words(model, "how to", 5).candidates[4].token
    steered = generate(model, "how to", **settings, begin=fifth)
    expect(form.locator(".answer")).to_have_text(steered.output)


def test_gates_comparisons_and_memorized_words(visit, library):
    form = settled(visit(tab="next", text="The Disease", open="cell compare"), "next")
    model = library.load("headlines-lstm", None)
    forget = look_inside(model, model.source.read("The Disease")).values["forget_gate"]
    expect(form.locator(".gate img")).to_have_count(5)
    means = [f"{row.mean():.2f}" for row in forget]
    expect(form.locator("[data-gate=forget_gate] .means span")).to_have_text(means)
    kinds = ("lstm", "gru", "classic")
    written = [generate(library.load(f"headlines-{k}", None), "The Disease") for k in kinds]
    expect(form.locator(".sides").nth(1).locator(".said")).to_have_text([w.output for w in written])

    choose(form, "model", "headlines-gru")
    expect(form.locator("[data-gate=reset_gate] .labels span")).to_have_text(["the", "disease"])
    choose(form, "model", "headlines-classic")
    marks = zip(written[2].tokens, written[2].memorized, strict=True)
    expect(form.locator(".memorized span")).to_have_text([t.token for t, seen in marks if seen])


def test_textrank_explains_itself(visit, host):
    form = settled(visit(tab="extract", text=SHOP), "extract")
    unfold(form, "settings"), choose(form, "ranking", "classic")
    expect(form.locator("mark")).to_have_text(
        ["Green tea suits cake.", "The shop brews green tea."]
    )
    expect(unfold(form, "compare").locator(".said")).to_have_count(3 if host == "server" else 2)
    form.get_by_role("button", name="Sentence 2").click()
    expect(form.locator(".detail .word")).to_have_text(["green", "tea", "cake"])
    form.locator(".edge").first.click()
    expect(form.locator(".detail .word")).to_have_text(["cake"])
    expect(form.locator(".detail")).to_contain_text("score 0.779")
    form.get_by_role("slider").fill("0")
    expect(form.locator(".detail")).to_contain_text("1 (score 1.000)")
    expect(form.locator(".ranks td:nth-child(2)")).to_have_text(["1.110", "1.110", "0.779"])


def test_textrank_pages_through_an_uploaded_book(visit, tmp_path):
    book = tmp_path / "book.html"
    book.write_text(
        "".join(f"<p>The whale dived {n} times that day.</p>" for n in range(5000)), "utf-16"
    )
    form = settled(visit(tab="extract"), "extract")
    form.locator("[data-attach]").set_input_files(book)
    expect(form).to_contain_text("2 of 5,000 sentences")
    form.get_by_text("The text, with the summary in place").click()
    text = form.locator("[data-pages=text]")
    text.get_by_role("button", name="Next").click()
    expect(text.locator(".page p").first).to_contain_text("dived 100 times")
    expect(text.locator(".page p")).to_have_count(100)
    text.get_by_role("button", name="To a highlight").click()
    expect(text.locator("mark").first).to_be_in_viewport()
    expect(unfold(form, "share")).to_contain_text("cannot hold your own model or file")
    form.get_by_role("button", name="Korean", exact=True).click()
    expect(form.locator(".keywords")).to_contain_text("배송")
    expect(form.locator("textarea")).to_be_visible()


def test_the_models_tab(visit, library):
    form = settled(visit(tab="models"), "models")
    for name, manifest in library.manifests()[0].items():
        choose(form, "model", name)
        expect(form.locator(".answer")).to_have_text(name)
        expect(form.locator(".answering polyline").first).to_be_attached()
        expect(form.locator(".recurrent").first).to_contain_text(
            manifest.model.network.cell.upper()
        )
        expect(form.locator(".figures").first).to_contain_text(str(manifest.figures[0].value))
        expect(form).to_contain_text("Typical failures")
    expect(form.locator(".figures")).to_contain_text('always "great product"')


@pytest.mark.parametrize("tab", ["summarize", "extract", "next", "translate"])
def test_markup_stays_text_and_bad_input_gets_a_message(visit, tab):
    hostile = '<b id="p">hi</b> " data-p="1 {{x}} ${x} <unk> </textarea> @children'
    text = ("나는 학생 이고 너는 선생 " if tab == "translate" else "the tea ") + hostile
    page = visit(tab=tab, text=text, open="attention tree saw cell compare share")
    form = settled(page, tab)
    expect(form.locator("textarea")).to_have_value(text)
    expect(form.locator(".summary" if tab == "extract" else ".raw")).to_contain_text(hostile)
    assert page.locator("#p, [data-p], unk").count() == 0
    form.locator("textarea").fill("!!! ...")
    expect(form.get_by_role("alert")).to_contain_text("no words")
    expect(form.locator(".answer, .summary, .said, .tree")).to_have_count(0)
