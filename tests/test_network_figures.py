"""The figures that look inside a model: what they work out is what the network computed."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, choose, numbers, settled
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from test_inside import PROMPT, REVIEW, SENTENCE, shrunk, tiny_transformer, untrained

import seqlab as lab
from core.models.model import Model
from demos.locales import Locale
from demos.views.figure import Panel
from demos.views.figures.influence import influence
from demos.views.figures.network import network
from demos.views.figures.network.walk import window
from demos.views.figures.subject import Subject
from demos.views.figures.word_map import DOT, placed_labels, word_map

ENGLISH = Locale("en")
TEXTS = {"next": "how to", "translate": "친구와 봤어요.", "summarize": "Good Zorblax"}
ARITHMETIC = {"−": "-", "×": "*", "=": "-(", "tanh": "np.tanh", ",": ""}


@pytest.fixture(scope="module")
def models(library):
    names = ("headlines-lstm", "ko-en", "reviews", "reviews-classic")
    loaded = {name: library.load(name, None) for name in names}
    lstm = loaded["headlines-lstm"]
    plain = shrunk(lstm).spec.network.model_copy(update={"cell": "rnn", "layers": (6, 5)})
    translating = {"encoder_blocks": 1, "pointer": True, "glosses": True}
    return loaded | {
        "counts": Model.load(ROOT / "tests/format-2/counts"),
        "rnn": untrained(lstm, plain),
        "no attention": library.load("ko-en-classic", None),
        "transformer": tiny_transformer(lstm),
        "translating transformer": tiny_transformer(loaded["ko-en"], **translating),
    }


def subject_of(model, text=None, **options):
    text = text or (" ".join(model.vocabulary.words[:2]) if model.ngram else TEXTS[model.spec.task])
    return Subject(model, getattr(lab.Model(model), model.spec.task)(text, **options), text)


def texts_in(drawing, path=".//text"):
    found = ElementTree.fromstring(f"<g>{drawing}</g>").findall(path)
    return ["".join(text.itertext()) for text in found]


@pytest.mark.parametrize(
    "name",
    [
        *("headlines-lstm", "rnn", "transformer", "counts", "ko-en"),
        *("translating transformer", "no attention", "reviews", "reviews-classic"),
    ],
)
def test_every_step_draws_and_its_numbers_obey_its_equation(models, name):
    model, checked = models[name], 0
    subject = subject_of(model, **{"begin": "good ⏎"} if model.spec.has_encoder else {})
    for step in range(network(subject, 2, 2, Panel(), ENGLISH).steps):
        figure = network(subject, 2, 2, Panel(step=step), ENGLISH)
        assert figure.step == step and "{" not in figure.caption
        line = " ".join(texts_in(figure.drawing, ".//g[@data-key]/text[@y='92']"))
        if re.fullmatch(r"[−\d.]+ =.*", line):
            for sign, python in ARITHMETIC.items():
                line = line.replace(sign, python)
            assert eval(f"{line})") == pytest.approx(0, abs=0.04), (step, line)
            checked += 1
    assert checked >= 3


def test_a_long_review_is_seen_through_a_window_on_the_word_that_is_attended(models):
    subject = subject_of(models["reviews"], "It came on a day in a box. " * 9 + REVIEW)
    [passage], figure = subject.answer.passages, network(subject, 0, 0, Panel(1180, 380), ENGLISH)
    attention = [row[3] for row in figure.rows if row[1] == "attention"]
    assert attention == pytest.approx(passage.attention[0], abs=1e-3)
    favourite = passage.input[np.argmax(attention)].text
    assert f"<b>{favourite}</b>" in figure.caption and figure.height <= 380
    shown = {row[0] for row in figure.rows if row[1] == "source_embedding"}
    assert favourite in shown and len(shown) < 10


def test_a_transformers_table_is_the_head_that_was_chosen(models):
    subject = subject_of(models["translating transformer"], SENTENCE, begin="I saw ⏎")
    figure = network(subject, 2, 1, Panel(1180, 400), ENGLISH)
    first_row = [row[3] for row in figure.rows if row[0] == "<start>"]
    assert first_row == pytest.approx(subject.answer.passages[0].heads[0][1][0], abs=1e-3)


@pytest.mark.parametrize("width", [880, 316])
def test_influence_sets_twins_side_by_side_on_one_word(models, width):
    twins = [models[name] for name in ("rnn", "headlines-lstm", "transformer")]
    subject = subject_of(twins[1], " ".join([PROMPT] * 4))
    figure = influence(subject, twins, Panel(width, step=1), ENGLISH)
    word = subject.answer.candidates[1].token
    found = [lab.Model(twin).influence(subject.text, word) for twin in twins]
    shares = [share for each in found for share in each.shares]
    assert [row[3] for row in figure.rows][1:] == pytest.approx(shares)
    assert {"RNN", "LSTM", "Transformer"} <= set(texts_in(figure.drawing))


def test_an_unknown_word_and_a_model_of_counts_are_explained(models):
    figure = word_map(subject_of(models["headlines-lstm"]), "<qzxv>", Panel(), ENGLISH)
    assert "no embedding for <b>&lt;qzxv&gt;</b>" in figure.caption
    counting = subject_of(models["counts"])
    for figure in (
        word_map(counting, "", Panel(), ENGLISH),
        influence(counting, [], Panel(), ENGLISH),
    ):
        assert "only counts words" in " ".join(texts_in(figure.drawing))


@pytest.mark.parametrize("folder", ["format-1/lines", "format-2/transformer"])
def test_a_tiny_model_of_ones_own_can_be_drawn(folder):
    model = Model.load(ROOT / "tests" / folder)
    subject = subject_of(model, model.vocabulary.words[0])
    for panel in (Panel(), Panel(316, 420, 99)):
        assert texts_in(network(subject, 9, 9, panel, ENGLISH).drawing)
        assert texts_in(influence(subject, [], panel, ENGLISH).drawing)
        assert texts_in(word_map(subject, "", panel, ENGLISH).drawing)


@given(
    st.lists(
        st.tuples(st.text("ab가", min_size=1, max_size=30), *[st.floats(0, 1)] * 2), min_size=1
    )
)
def test_labels_stay_on_the_map_and_cover_no_label_and_no_dot(points):
    dots = np.array([point[1:] for point in points]) * [316, 300]
    found = placed_labels([point[0] for point in points], [20] * len(points), dots, 316, 300)
    labels = [label for label in found if label]
    for label in labels:
        assert label.width / 2 - 1e-6 <= label.x <= 316 - label.width / 2 + 1e-6
        assert (abs(dots - [label.x, label.y]) >= [label.width / 2, 10 + DOT]).any(axis=1).all()
    for a, b in itertools.combinations(labels, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 - 1e-6 or abs(a.y - b.y) >= 24


@given(st.lists(st.integers(1, 9), min_size=1), st.integers(0, 99), st.integers(9, 40))
def test_a_window_holds_its_focus_and_fits(widths, focus, room):
    shown = window(widths, focus := focus % len(widths), room)
    assert focus in shown and sum(widths[place] for place in shown) <= room


def test_a_visitor_steps_through_the_network_and_its_other_views(open_tab):
    model, page = lab.load("headlines-lstm"), open_tab("next", text=PROMPT)
    form, inside = settled(page, "next"), model.inside(PROMPT)
    kept = inside["stack.0.forget_gate"].mean(axis=1)
    expect(form.locator(".sentence")).to_contain_text(f"At of, the cell keeps {kept[-1]:.0%}")
    form.locator(".drawing").get_by_title("make", exact=True).press("Enter")
    expect(form.locator(".sentence")).to_contain_text(f"At make, the cell keeps {kept[3]:.0%}")
    page.keyboard.press("ArrowLeft")
    expect(form.locator(".sentence")).to_contain_text(f"the forget gate is {kept[3]:.0%} open")
    state = [float(row[3]) for row in numbers(form) if row[:2] == ["make", "stack.0.cell_state"]]
    assert state == pytest.approx(inside["stack.0.cell_state"][3, :12], abs=1e-3)

    choose(form, "view", "influence")
    second = model.next(PROMPT).candidates[1].token
    form.locator(".drawing").get_by_role("button", name=second, exact=True).click()
    expect(form.locator(".sentence")).to_contain_text(f"gives {second}")
    shares = [float(row[3]) for row in numbers(form) if row[0] == model.name]
    assert shares == pytest.approx(model.influence(PROMPT, second).shares, abs=1e-3)

    choose(form, "view", "words")
    form.get_by_label("Find a word").fill("monday")
    nearest = model.neighbours("monday")[0]
    expect(form.locator(".sentence")).to_contain_text(f"{nearest.word} is nearest to monday")
    form.locator(".drawing").get_by_title(nearest.word, exact=True).last.click()
    following = model.neighbours(nearest.word)[0]
    expect(form.locator(".sentence")).to_contain_text(
        f"{following.word} is nearest to {nearest.word}"
    )
    assert float(numbers(form)[2][3]) == pytest.approx(following.similarity, abs=1e-4)
