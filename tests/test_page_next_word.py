"""The Next word tab: its bars, what it writes on, Sampling and Surprise."""

import re

import numpy as np
import pytest
from conftest import choose, generate, next_words, numbers, settled
from playwright.sync_api import expect

import seqlab
from core.tasks.prompts import read_prompt
from core.tasks.sampling import Odds


def test_words_are_tapped_on_and_written_on_as_the_command_would(open_tab, library):
    def expect_candidates(name, prompt, top=5):
        best = next_words(library.load(name, None), prompt, top).candidates
        expect(form.locator("textarea")).to_have_value(prompt)
        expect(form.locator(".candidate .label")).to_have_text([word.token for word in best])
        shares = [f"{word.probability:.1%}" for word in best]
        expect(form.locator(".candidate .value")).to_have_text(shares)
        return best

    def expect_written(**settings):
        written = generate(model, "how to", **{"words": 12, "lines": 1} | settings)
        expect(settled(page, "next").locator(".answer")).to_have_text(written.output)

    page, model = (
        open_tab("next", text="how to", open="settings"),
        library.load("headlines-lstm", None),
    )
    form = settled(page, "next")
    best = expect_candidates("headlines-lstm", "how to")
    shares = [float(text.strip("<%")) for text in form.locator(".bar .value").all_inner_texts()]
    assert len(shares) == 7 and sum(shares) == pytest.approx(100, abs=0.4)
    form.locator(".candidate").nth(1).click()
    expect_candidates("headlines-lstm", f"how to {best[1].token}")
    form.get_by_role("button", name="Undo").click()
    expect_written()
    form.locator(".added").first.click()
    form.locator(".alternatives button").nth(3).click()
    expect_written(begin=best[3].token)
    form.get_by_role("button", name="Back to its own answer").click()

    choose(form, "view", "sampling")
    form.locator("[name=temperature]").fill("0.3")  # which also chooses to draw
    drawing = {"temperature": 0.3, "seed": 1}
    expect_written(**drawing)
    word, own, cooled, *_ = numbers(form)[1]
    assert word == best[0].token and float(cooled) > float(own)
    expect(form.locator(".candidate .value").first).to_have_text(
        f"{float(own):.1%} → {float(cooled):.1%}"
    )
    for strategy, settings in {
        "top_k": drawing | {"top_k": 10},
        "top_p": drawing | {"top_p": 0.9},
        "beam": {"beam": 4},
        "greedy": {},
    }.items():
        form.locator("[name=strategy]").select_option(strategy)
        expect_written(**settings)
    form.get_by_role("button", name="Write on").click()
    words, lines = (int(form.locator(f"[name={n}]").input_value()) for n in ("words", "lines"))
    assert words > 12
    expect_written(words=words, lines=lines)

    choose(form, "view", "surprise")
    settled(page, "next").get_by_role("button", name=re.compile(r"^to \d")).click()
    expect(form.locator(".sentence b").first).to_have_text("to")
    form.locator(".drawing").get_by_role("button", name="GRU").click()
    expect_candidates("headlines-gru", "how to")
    form.get_by_role("button", name="Korean verse").click()
    expect(form.locator("[name=model]:checked")).to_have_value("lyrics-gru")
    form.locator(".examples").get_by_role("button", name="나", exact=True).click()
    form.get_by_label("Candidates to list").fill("10")
    expect_candidates("lyrics-gru", "나", 10)
    form.locator(".candidate", has_text=re.compile("^는")).click()
    expect(form.locator("textarea")).to_have_value("나는")


@pytest.mark.parametrize("cut", [{}, {"top_k": 3}, {"top_p": 0.4}])
def test_the_chances_shown_are_those_by_which_the_decoder_draws(library, cut):
    model = library.load("headlines-lstm", None)
    odds = Odds.after(model, read_prompt(model, "how to"))
    chances = odds.reshaped(0.6, **cut)
    drawn = [
        generate(model, "how to", 1, temperature=0.6, seed=seed, **cut).tokens[0].token
        for seed in range(200)
    ]
    assert set(drawn) <= set(odds.words(len(chances)))
    shares = [drawn.count(word) / len(drawn) for word in odds.words(len(chances[:3]))]
    assert shares == pytest.approx(chances[:3], abs=0.1)


@pytest.mark.parametrize("temperature", [0, 0.7, 2])
def test_each_column_of_sampling_adds_up_and_is_cut_where_it_says(ask, temperature):
    _, *rows = ask("next", view="sampling", temperature=temperature, top_k=3, top_p=0.5)["csv"]
    own, heated, top_k, top_p = np.array([row[1:] for row in rows], float).T
    assert own.sum() <= 1.0001
    assert [heated.sum(), top_k.sum(), top_p.sum()] == pytest.approx([1, 1, 1], abs=1e-4)
    assert not top_k[3:].any() and heated[top_p > 0].sum() >= 0.5
    assert (heated[0] > own[0]) == (temperature < 1)


@pytest.mark.parametrize("size", [(880, 385), (316, 420)])
def test_surprise_scores_with_every_model_and_every_word_can_be_reached(ask, lab, size):
    text = "why you should never trust a zzyzx that says it can make the perfect cup of tea"
    _, *rows = ask("next", size, view="surprise", text=text)["csv"]
    names = [name for name in lab.host.manifests if name.startswith("headlines-")]
    assert list(dict.fromkeys(row[0] for row in rows)) == names
    for name in names:
        scored, own = seqlab.load(name).score(text), [r for r in rows if r[0] == name and r[2]]
        assert [float(r[2]) for r in own] == pytest.approx(
            [t.probability for t in scored.tokens], 1e-4
        )
        assert float(own[0][4]) == pytest.approx(scored.perplexity, 1e-4)
    for step in (0, 6, 16):
        slots = ask("next", size, view="surprise", text=text, step=step)
        assert slots["drawing"].count(f">{text.split()[step]}</text>") >= len(names)
        assert ("does not know" in slots["caption"]) == (step == 6)


def test_a_bad_seed_names_its_range(lab):
    reply = lab.respond("next", "answer", {"values": {"strategy": "top_k", "seed": "-1"}})
    assert "from 0 to" in reply["refusal"]
