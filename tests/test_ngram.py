"""Smoothed counts: the textbook's formula, a true distribution, and every interface."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlab
from core.decoding.steps import column
from core.errors import Refusal
from core.models.folder import read_manifest
from core.models.model import Model
from core.models.spec import NGramSpec
from core.networks.ngram import NGram
from core.text.vocabulary import END, START
from core.training.baselines import ngram_guesser
from core.training.counting import count_tables
from core.training.tact.kinds import Kind, ids_of_kind

WORDS = 9
A, B, C, D = range(4, 8)
words = st.lists(st.integers(A, WORDS - 1), min_size=1, max_size=6)
specs = st.builds(
    NGramSpec,
    kind=st.just("n-gram"),
    order=st.integers(1, 4),
    discount=st.floats(0.1, 0.9),
    min_count=st.integers(1, 3),
)


def counted(lines, spec):
    return NGram(count_tables([[START, *line, END] for line in lines], spec, WORDS), spec, WORDS)


def test_a_probability_worked_by_hand():
    model = counted([[A, B, C], [A, B, C], [A, B, D], [D, B, C]], NGramSpec(kind="n-gram"))
    # C comes after 1 different word, of the 8 different pairs, which end in 5 different words.
    unigram = (1 - 0.75) / 8 + 0.75 * 5 / 8 / WORDS
    bigram = (2 - 0.75) / 3 + 0.75 * 2 / 3 * unigram  # B C comes after A and D; B D after A
    trigram = (2 - 0.75) / 3 + 0.75 * 2 / 3 * bigram
    assert model.probabilities([START, A, B])[C] == pytest.approx(trigram)
    assert model.probabilities([START, C, B])[C] == pytest.approx(bigram)
    assert model.probabilities([START, 8])[C] == pytest.approx(unigram)


@given(st.lists(words, min_size=1, max_size=12), specs, words)
def test_it_is_a_distribution_and_the_counts_that_it_shows_are_true(lines, spec, prompt):
    model, whole = counted(lines, spec), [[START, *line, END] for line in lines]
    probabilities = model.probabilities([START, *prompt])
    assert probabilities.min() > 0 and probabilities.sum() == pytest.approx(1)
    for order in model.orders([START, *prompt]):
        followers = [
            line[place]
            for line in whole
            for place in range(max(1, len(order.context)), len(line))
            if tuple(line[place - len(order.context) : place]) == order.context
        ]
        least = spec.min_count if order.context else 1
        kept = {word: followers.count(word) for word in followers if followers.count(word) >= least}
        assert dict(zip(order.words.tolist(), order.counts.tolist(), strict=True)) == kept
        assert order.total == (len(followers) if kept else 0)


@given(st.lists(words, min_size=1, max_size=12), specs, words)
def test_it_steps_as_it_reads_a_whole_prompt(lines, spec, prompt):
    model, tokens = counted(lines, spec), np.array([[START, *prompt]] * 2, np.int32)
    state = model.start(tokens)
    at_once = model.advance(tokens, state).probabilities
    for token in tokens.T:
        probabilities, state, *_ = model.advance(column(token), state)
    assert (probabilities == at_once).all()
    assert at_once[1] == pytest.approx(model.probabilities([START, *prompt]))


def test_the_baseline_fills_its_guesses_from_shorter_contexts():
    guess = ngram_guesser([list("abc"), list("abc"), list("xbd"), list("xbd"), list("ybd")], 3)
    assert guess(list("abc"))[1] == ["c", "d", "b"]


def test_a_recipe_counts_a_users_file_and_every_task_takes_the_model(tmp_path):
    lines = ["red fox runs fast", "red fox runs home", "red fox sleeps", "a dog runs fast"]
    (tmp_path / "song.txt").write_text("\n".join(lines))
    (recipe := tmp_path / "counts.toml").write_text(
        'extends = "my-lines"\n[target]\nlines_in_a_row = 1\n[network]\nkind = "n-gram"'
    )
    model = seqlab.train(recipe, data=tmp_path / "song.txt", out=tmp_path / "mine")
    assert model.next("red fox").output == "runs"
    for search in ({}, {"beam": 3}):
        assert model.generate("a", words=6, **search).output == "a dog runs fast\nRed fox runs"
    assert model.score(lines[0]).perplexity < model.score("fast runs fox red").perplexity
    assert "Counted in" in (tmp_path / "mine/README.md").read_text()
    assert math.isfinite(read_manifest(tmp_path / "mine").run.history[0]["valid_loss"])
    figures = seqlab.evaluate(tmp_path / "mine", data=tmp_path / "song.txt")
    assert {figure.metric: figure.value for figure in figures}["top-3 accuracy"] == 100


def test_counts_that_do_not_fit_their_vocabulary_are_refused(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format-2/counts", tmp_path / "mine")
    words = folder / "target.json"
    words.write_bytes(words.read_bytes().replace(b'"<unk>", ', b""))
    with pytest.raises(Refusal, match="damaged"):
        Model.load(folder)


def test_the_shipped_headline_counts_hold_no_unkind_word(library):
    model = library.load("headlines-ngram", "next")
    [unigrams] = model.ngram.orders([])
    assert not set(unigrams.words) & set(ids_of_kind(Kind.HOSTILE | Kind.UNKIND, model.vocabulary))
