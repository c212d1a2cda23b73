"""The figures of Translate and Review titles, against the Python API and without a browser."""

import dataclasses
import gc
import html
import json
import re
import weakref
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import generate, next_words, rewrite
from hypothesis import given
from hypothesis import strategies as st

from core.text.tokenizer import Word
from demos.locales import Locale
from demos.tabs.remembering import KEPT, remembering
from demos.tabs.rewriting import REVIEWS, SENTENCES, TranslationForm
from demos.tabs.rewriting_views import Rewritten
from demos.views.drawing import text_width
from demos.views.figure import Panel
from demos.views.figures.beam_layout import downwards, levels_of, rightwards
from demos.views.figures.word_layout import lay_out
from seqlab import Model

WIDE, PHONE = (1180, 370), (316, 420)
FILM, NAME, THREE = (SENTENCES[label] for label in ("a film", "a name", "3 sentences"))
LONG_REVIEW = REVIEWS["a long review"]


def drawn(slots, selector):
    return ElementTree.fromstring(
        re.sub(r" (data-into-view)", r' \1=""', slots["drawing"])
    ).findall(selector)


def texts(slots, group):
    return [text.text for text in drawn(slots, f".//g[@class='{group}']//text")]


def taps(markup):
    return [json.loads(html.unescape(found)) for found in re.findall('data-set="(.*?)"', markup)]


def weights(slots):
    return np.array([row[2:] for row in slots["csv"][1:] if row[2:]], float)


@pytest.mark.parametrize("size", [WIDE, PHONE])
def test_each_ribbon_is_as_wide_as_its_weight(ask, library, size):
    passage = rewrite(library.load("ko-en", None), FILM).passages[0]
    slots = ask("translate", size, text=FILM, step=1)
    assert weights(slots) == pytest.approx(np.array(passage.attention))
    lit = [p for p in drawn(slots, ".//path") if "lit" in p.get("class").split()]
    widths = np.array([float(re.search(r"[\d.]+", path.get("style"))[0]) for path in lit])
    strong = np.array([weight for weight in passage.attention[1] if weight >= 0.03])
    assert widths / widths.sum() == pytest.approx(strong / strong.sum(), abs=1e-3)
    source = passage.input[np.argmax(passage.attention[1])].text
    assert f"{max(passage.attention[1]):.0%} of its attention to <b>{source}" in slots["caption"]


def test_the_dictionarys_help_is_marked_until_it_is_turned_off(ask, library):
    model = library.load("ko-en", None)
    helped, alone = (ask("translate", WIDE, text=NAME, dictionary=on) for on in (True, False))
    assert rewrite(model, NAME).input[-1].glosses[0] in texts(helped, "read middle")
    assert "from the dictionary" in helped["drawing"] and "book" not in alone["drawing"]
    assert rewrite(model, NAME, dictionary=False).output in html.unescape(alone["answer"])


def test_an_older_link_picks_a_sentence_and_a_word_and_steering_leaves_the_others(ask, library):
    passage = rewrite(library.load("ko-en", None), THREE, explain=True).passages[2]
    slots = ask("translate", text=THREE, picked="2.1", open="attention", begin="hello")
    assert "attention-map" in slots["drawing"]
    assert weights(slots) == pytest.approx(np.array(passage.attention))
    first, second = (token.token for token in passage.explanation.path[:2])
    others = [other.token for other in passage.explanation.alternatives[1] if other.token != second]
    assert [tap["begin"] for tap in taps(slots["caption"])] == [
        f"hello\n\n{first} {other}" for other in others[:4]
    ]


def test_a_sentence_that_was_carried_over_is_named_and_not_offered(ask):
    slots = ask("translate", text="Good morning. 고마워요. 잘 가요.")
    assert [tap["sentence"] for tap in taps(slots["parts"])] == [1, 2]
    assert "cannot read it: Good morning." in slots["answer"] and "고마워요" in slots["drawing"]


@pytest.mark.parametrize(
    ("tab", "name"), [("translate", "ko-en-classic"), ("summarize", "reviews-no-attention")]
)
@pytest.mark.parametrize("view", ["ribbons", "attention"])
def test_a_model_without_attention_shows_the_state_that_it_hands_on(ask, library, tab, name, view):
    state = library.load(name, None).stepper.start(np.array([[5, 6]]))
    numbers = sum(part.size for part in state.carried)
    assert f"one state: {numbers} numbers" in ask(tab, model=name, view=view)["drawing"]


@pytest.mark.parametrize(("layer", "head"), [(0, 0), (1, 2), (99, 99)])
def test_a_transformers_layer_and_head_can_be_chosen(library, layer, head):
    model = library.load("ko-en", None)
    result = Model(model).translate(FILM, explain=True)
    heads = np.random.default_rng(0).random((len(result.tokens), 2, 3, len(result.input)))
    vars(result.passages[0])["heads"] = heads.tolist()
    form = TranslationForm(view="ribbons", layer=layer, head=head)
    figure = Rewritten(model, form, {}, result).figure(Panel(), Locale("en"))
    wanted = {0: heads[:, -1].mean(axis=1), 1: heads[:, 0, 1], 99: heads[:, -1, -1]}[layer]
    assert np.array([row[2:] for row in figure.rows[1:] if row[2:]]) == pytest.approx(wanted)
    names = {"numpy": np, "passage": result.passages[0]}
    exec(re.search("^attention = .*", figure.python, re.MULTILINE)[0], names)
    assert names["attention"] == pytest.approx(wanted)


@pytest.mark.parametrize("view", ["ribbons", "attention", "tree", "saw", "compare"])
def test_a_review_of_any_length_fits_a_projector(ask, view):
    slots = ask("summarize", WIDE, text=f"{LONG_REVIEW} " * 50, view=view)
    assert f'viewBox="0 0 {WIDE[0]} {WIDE[1]}"' in slots["drawing"]


def test_the_map_of_a_long_review_keeps_the_word_that_each_row_looks_at(ask, library):
    passage = rewrite(library.load("reviews", None), LONG_REVIEW).passages[0]
    slots = ask("summarize", WIDE, text=LONG_REVIEW, view="attention")
    shown = {text.text for text in drawn(slots, ".//text")}
    assert {passage.input[np.argmax(row)].text for row in passage.attention} <= shown


WORDS = st.lists(st.text("aWi학", min_size=1, max_size=40), min_size=1, max_size=30)


@given(WORDS, WORDS, st.sampled_from([WIDE, PHONE, (700, 300)]))
def test_no_word_leaves_the_panel_or_covers_another(read, written, size):
    layout = lay_out([Word(text, "known", [5]) for text in read], written, Panel(*size))
    for places, font in ((layout.read, layout.read_size), (layout.written, layout.written_size)):
        spans = [
            (p.y, p.x - text_width(p.text, font) / 2, p.x + text_width(p.text, font) / 2)
            for p in places
        ]
        assert all(
            left >= -1 and right <= size[0] + 1 and y < layout.height for y, left, right in spans
        )
        assert all(b[0] >= a[0] + font or b[1] >= a[2] for a, b in pairwise(spans))


@pytest.mark.parametrize("beam", [1, 4, 10])
def test_the_tree_keeps_as_many_as_the_beam_and_no_branch_covers_another(library, beam):
    result = generate(library.load("lyrics-gru", None), "나는", 12, beam=beam, explain=True)
    levels = levels_of(result.explanation.tree)
    assert sum(node.was_kept for node in levels[0]) == beam < len(levels[0])
    wide = rightwards(levels, 11, 6, *WIDE)
    assert any(level[0] in levels[11] and level[0].x < WIDE[0] for level in wide.levels)
    assert all(b.y - a.y >= wide.node_height for level in wide.levels for a, b in pairwise(level))
    assert all(node.size >= 24 for level in wide.levels for node in level)
    phone = downwards(levels, 6, PHONE[0])
    chosen = [n.branch.token for level in phone.levels for n in level if n.branch.fate == "chosen"]
    assert chosen == [token.token for token in result.explanation.path]
    for level in phone.levels:
        edges = [edge for n in level for edge in (n.x - n.width / 2, n.x + n.width / 2)]
        assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= PHONE[0]


def test_tokens_show_the_ids_that_the_network_gets(ask, library):
    words = rewrite(library.load("ko-en", None), NAME).input
    _, *rows = ask("translate", text=NAME, view="saw")["csv"]
    assert [(row[0], int(row[3])) for row in rows] == [(w.text, i) for w in words for i in w.ids]
    assert set(words[-1].glosses[0].split()) <= {row[2] for row in rows}
    assert not re.search("[\u1100-\u11ff]", str(rows))  # loose letters, which fonts draw badly
    _, *rows = ask("summarize", text="The tea", model="reviews-classic", view="saw")["csv"]
    assert [row[:2] for row in rows] == [["the", "dropped"], ["tea", "known"]]


def test_compare_gives_each_models_own_answer_and_says_so(ask, library):
    def answers(tab, step, **values):
        return [row[1] for row in ask(tab, view="compare", step=step, **values)["csv"][1:]]

    def titles(*names, **options):
        return [rewrite(library.load(name, None), review, **options).output for name in names]

    review = "The guitar strap broke after one day."
    assert [answers("summarize", step, text=review, verdict="positive") for step in range(4)] == [
        titles("reviews-classic", "reviews"),
        titles("reviews-no-attention", "reviews-classic"),
        titles("reviews", beam=1) + titles("reviews", beam=4, length_penalty=1),
        [*titles("reviews"), review],
    ]
    assert "without your choices" in ask("summarize", view="compare", verdict="mixed")["answer"]
    model = library.load("ko-en", None)
    by_help = [rewrite(model, NAME, dictionary=on).output for on in (False, True)]
    assert answers("translate", 1, text=NAME) == by_help
    best = next_words(library.load("headlines-classic", None), "how to").candidates
    assert answers("next", 0, text="how to")[-3:] == [word.token for word in best]


def test_a_model_that_refuses_says_why_in_its_own_row(ask):
    _, textbook, tuned = ask("summarize", text="not for me", view="compare")["csv"]
    assert "drops stop words" in textbook[1] and float(tuned[2]) > 0


def test_a_remembered_answer_needs_the_same_question_and_keeps_no_model_alive(library):
    asked = []
    answer = remembering(lambda model, text: asked.append(text) or text.upper())
    model = dataclasses.replace(library.load("lyrics-ngram", None))  # a copy that the library lacks
    assert [answer(model, text) for text in "abab"] == list("ABAB") and asked == ["a", "b"]
    for text in [*map(str, range(KEPT)), "a"]:
        answer(model, text)
    assert asked.count("a") == 2
    gone, model = weakref.ref(model), None
    gc.collect()
    assert gone() is None
