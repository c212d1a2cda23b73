"""Steering, explanations and the record of the training text, on the shipped weights."""

import pytest
from conftest import generate, next_words, rewrite
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from core.tasks.inside.values import first_layer
from core.text.seen import SeenText, line_key, run_keys

REVIEW = "The Zorblax kettle boils fast, and it is quiet."


def walk(branches):
    for branch in branches:
        yield branch
        yield from walk(branch.branches)


def test_a_title_goes_on_from_any_word_even_a_copied_one(library):
    model = library.load("reviews", None)
    passage = rewrite(model, REVIEW, begin="my zorblax").passages[0]
    assert passage.output.startswith("My Zorblax ") and len(passage.attention) == len(
        passage.tokens
    )
    assert rewrite(model, REVIEW, begin="quiet ⏎").output == "Quiet"
    assert rewrite(model, REVIEW, verdict="negative").verdict.probability < 0.5


@pytest.mark.parametrize(
    ("name", "steering", "message"),
    [
        ("reviews", {"begin": "qzxv"}, "cannot write 'qzxv'"),
        ("reviews", {"begin": "<unk>"}, "cannot write '<unk>'"),
        ("reviews", {"begin": "⏎"}, "cannot end before"),
        ("reviews", {"begin": 3}, "must be text"),
        ("reviews", {"verdict": "glad"}, "one of: negative, mixed"),
        ("reviews", {"length_penalty": 9}, "from 0 to 3"),
        ("reviews-classic", {"verdict": "mixed"}, "gives no verdict"),
    ],
)
def test_impossible_steering_is_refused(library, name, steering, message):
    with pytest.raises(Refusal, match=message):
        rewrite(library.load(name, None), REVIEW, **steering)


def test_each_sentence_of_a_translation_is_steered_by_its_own_line(library):
    model, text = library.load("ko-en", None), "안녕하세요. 저는 학생입니다."
    own, steered = (rewrite(model, text, begin=b).passages for b in ("", "\nwe"))
    assert steered[0].output == own[0].output and steered[1].output.startswith("We ")


def test_the_length_penalty_lengthens_the_answer(library):
    model = library.load("reviews", None)
    short, long = (
        rewrite(model, REVIEW, beam=8, length_penalty=penalty).output for penalty in (0, 3)
    )
    assert len(short.split()) < len(long.split())


def test_the_tree_holds_the_answer_its_rivals_and_dropped_branches(library):
    steering = {"beam": 3, "length_penalty": 1, "explain": True}
    explanation = rewrite(library.load("reviews", None), REVIEW, **steering).passages[0].explanation
    branches = list(walk(explanation.tree))
    chosen = [branch for branch in branches if branch.fate == "chosen"]
    scores = [branch.score for branch in branches if branch.score is not None]
    assert [branch.token for branch in chosen] == [token.token for token in explanation.path]
    assert len(scores) == 3 and max(scores) == chosen[-1].score
    assert chosen[-1].score == pytest.approx(chosen[-1].log_probability / len(chosen))
    assert any(branch.fate == "dropped" for branch in branches)


def test_the_alternatives_to_a_word_are_the_models_candidates_there(library):
    model = library.load("headlines-gru", None)
    result = generate(model, "how to", begin="stop", explain=True)
    assert result.output.startswith("how to stop ")
    shown, listed = (
        result.explanation.alternatives[1],
        next_words(model, "how to stop", 5).candidates,
    )
    assert {w.token: w.probability for w in shown} == pytest.approx(
        {w.token: w.probability for w in listed}, rel=1e-4
    )


def test_the_textbook_model_recites_and_a_hot_draw_is_new(library):
    recited = generate(library.load("headlines-classic", None), "The Disease", 6)
    assert recited.memorized[1:] == [True] * 5
    tuned = library.load("headlines-lstm", None)
    drawn = [generate(tuned, "how to", 10, temperature=2, seed=seed) for seed in range(20)]
    # The record is a Bloom filter, which takes a new run of words for an old one now and then.
    assert sum(any(text.memorized) for text in drawn) <= 3


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=9), min_size=1))
def test_no_training_line_is_ever_called_new(lines):
    seen = SeenText.of({key for line in lines for key in (line_key(line), *run_keys(line))})
    for line in lines:
        assert all(seen.mark(line, is_whole=True))
        marks = seen.mark(["x", *line, "y"], is_whole=True)
        assert marks == [False, *[len(line) >= 5] * len(line), False]


def test_the_translator_is_unsure_of_a_proverb_and_not_of_a_greeting(library):
    model = library.load("ko-en", None)
    assert rewrite(model, "가는 날이 장날이다.").unsure and not rewrite(model, "고마워요").unsure


@pytest.mark.parametrize("name", ["reviews", "instruments-classic"])
@pytest.mark.parametrize("text", ["the of and", "This and that.", "was it or", "so, so, so"])
def test_a_title_for_a_review_that_says_nothing_is_unsure(library, name, text):
    assert rewrite(library.load(name, None), text).unsure


def test_a_title_is_unsure_when_its_verdict_is_but_not_for_being_short(library):
    model = library.load("reviews", None)
    assert rewrite(model, "the the the cat").unsure
    assert not any(rewrite(model, text).unsure for text in ("not for me", "Never again"))


def test_a_word_of_many_pieces_has_one_row_of_gates(library):
    model = library.load("ko-en", None)
    words = rewrite(model, "원숭이도 나무에서 떨어진다").input
    assert len(words[0].ids) > 1
    assert {len(values) for values in first_layer(model, words).values()} == {3}


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("저는 어제 친구와 함께 학교 근처에 있는 유명한\n식당에 갔습니다.", 1),
        ("안녕하세요\n저는 학생입니다.", 2),
        ("사과\n바나나\n학교", 3),
        ("비가 와요 우산이 없어요", 2),
    ],
)
def test_the_translator_cuts_at_sentences_and_not_at_wrapped_lines(library, text, passages):
    assert len(rewrite(library.load("ko-en", None), text).passages) == passages


def test_a_title_copies_no_part_of_an_emoji(library):
    assert rewrite(library.load("reviews", None), "👨\u200d👩\u200d👧 tea").output.isascii()
