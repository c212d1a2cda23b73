"""How rows are filtered and lessons edited, on lines whose every guess is known."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.vocabulary import BASE_MARKERS, END, PAD, START, WordVocabulary, padded
from core.training.examples import Examples
from core.training.tact.kinds import KINDS_FILE, is_tactless, kinds_of, read_kinds
from core.training.tact.lessons import swap_groups
from core.training.teaching import fewer_words, topics
from core.training.teaching.editor import Editor
from core.training.teaching.lessons import GUESSES, draw_from, write_lesson
from core.training.teaching.openings import draw_openings
from core.training.teaching.stock_phrases import find_stock_phrases

WORDS = "the rain is are not bad kind killed obama jews artists white deaf house"
VOCABULARY = WordVocabulary(BASE_MARKERS, WORDS.split())
KINDS = kinds_of(VOCABULARY)


def ids(text):
    return [VOCABULARY.encode(word)[0] for word in text.split()]


def lesson_of(line, guessed, copies=200):
    """The teacher guesses the same words, equally often, at every place."""
    target = np.array([[START, *ids(line), END]] * copies, np.int32)
    guesses = np.resize(ids(guessed), (copies, target.shape[1] - 1, GUESSES))
    return Examples(np.zeros((copies, 1), np.int32), target, guesses)


@pytest.mark.parametrize(
    ("line", "tactless"),
    [
        ("the rain is bad", False),
        ("the rain is not kind", False),
        ("obama is not kind", False),
        ("the rain killed", True),
        ("Obama is bad", True),
        ("obama is deaf", True),
        ("jews are not kind", True),
    ],
)
def test_a_row_is_tactless_by_what_it_joins(line, tactless):
    assert is_tactless(line.split()) == tactless


def test_the_judged_words_agree_with_the_examples():
    judged, examples = read_kinds(KINDS_FILE), read_kinds(KINDS_FILE.with_name("examples.toml"))
    assert {examples.get(word, kind) == kind for word, kind in judged.items()} == {True}


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("the rain is", "kind bad not"),
        ("obama is", "kind not"),
        ("minsu is", "kind not"),
        ("the deaf house is", "kind"),
    ],
)
def test_guesses_lose_what_would_be_tactless_after_the_line_so_far(line, left):
    lesson = Editor(KINDS).edit(lesson_of(line, "kind bad not killed"), np.random.default_rng(0))
    shares = np.bincount(lesson.guesses[:, -1].ravel()) / lesson.guesses[:, -1].size
    assert shares[ids(left)] == pytest.approx(1 / len(ids(left)), abs=0.015)


def test_a_place_with_only_hostile_guesses_teaches_nothing():
    lesson = Editor(KINDS).edit(lesson_of("the rain", "killed"), np.random.default_rng(0))
    assert (lesson.guesses == PAD).all()


def test_subjects_and_groups_are_swapped_but_the_white_house_stays():
    def swapped(line):
        lesson = swap_groups(lesson_of(line, "kind"), KINDS, np.random.default_rng(0))
        return {" ".join(VOCABULARY.tokens[token] for token in row[1:-1]) for row in lesson.target}

    assert swapped("artists are") == swapped("jews are") == {"artists are", "jews are"}
    assert "deaf jews" in swapped("white artists")
    assert swapped("white house") == {"white house"}


@given(st.lists(st.integers(0, 50), min_size=1, max_size=30).filter(any), st.integers(0, 99))
def test_a_few_words_get_their_shares_of_the_guesses_to_within_one(weights, seed):
    table = np.array([weights, weights[::-1]], np.float32)
    words = np.tile(np.arange(len(weights)), (2, 1))
    for drawn, row in zip(draw_from(words, table, np.random.default_rng(seed)), table, strict=True):
        counts = np.bincount(drawn, minlength=len(row))
        assert np.abs(counts - GUESSES * row / row.sum()).max() < 1.001
        assert not counts[row == 0].any()


@given(st.integers(0, 99))
def test_joined_lines_keep_their_guesses_and_lead_on_to_their_own_topics(seed):
    rng = np.random.default_rng(seed)
    lines = [[START, 7, *rng.integers(150, 999, rng.integers(1, 6)), END] for _ in range(20)]
    target = padded(lines)
    lesson = Examples(target[:, :1], target, np.repeat(target[:, 1:, None], GUESSES, axis=2))
    joined = topics.join_lines(topics.lead_on(lesson, topics.topic_weights(np.ones(999)), rng), rng)
    found = []
    for row, guesses in zip(joined.target, joined.guesses, strict=True):
        start = 0
        for end in np.flatnonzero(row == END):
            found.append([START, *row[start + 1 : end + 1]])
            assert (guesses[start + 1 : end] == row[start + 2 : end + 1, None]).all()
            assert set(guesses[end]) <= set(row[start + 2 : end])
            start = end
    assert len(joined) == 14 and sorted(found) == sorted(lines)


def test_a_batch_with_fewer_words_keeps_their_odds(monkeypatch):
    monkeypatch.setattr(fewer_words, "COMMON", ids("is")[0] + 1)
    batches = [lesson_of("the", "the the is house")] * 20
    seen = Counter()
    for batch in fewer_words.with_fewer_words(batches, 0.5, np.random.default_rng(0)):
        counts = Counter(VOCABULARY.tokens[word] for word in batch.among[batch.guesses].ravel())
        assert counts["the"] / counts["is"] == pytest.approx(2, rel=0.02)
        assert counts["house"] == counts["is"] * (ids("house")[0] in batch.among)
        seen[counts["house"] > 0] += 1
    assert min(seen[True], seen[False]) > 3


class Stock:
    """Any word, then "is", "the", and a word that depends on the first, if "rain" would let it."""

    def start(self, markers):
        self.lines = [[] for _ in markers]
        return np.tile(np.arange(len(VOCABULARY)) > END, (len(markers), 1)).astype(np.float32)

    def read(self, rows, words):
        self.lines = [[*self.lines[row], word] for row, word in zip(rows, words, strict=True)]
        probabilities = np.zeros((len(rows), len(VOCABULARY)), np.float32)
        for of_line, line in zip(probabilities, self.lines, strict=True):
            if len(line) == 3:
                of_line[line[0]], of_line[ids("rain")] = 0.3, 0.4
            else:
                of_line[[*ids("is the"), END, END][len(line) - 1]] = 1
        return probabilities


def test_a_stock_phrase_is_thinned_until_other_words_get_their_turn():
    stock = find_stock_phrases(Stock(), VOCABULARY, most=0.5)
    weights = stock.weights(lesson_of("house is the", "rain kind", 1))[0, :, :2]
    assert 0.6 < weights[-1, 0] < 0.75
    assert (weights[:-1] == 1).all() and weights[-1, 1] == 1


def test_a_line_begins_with_its_opening_but_the_guesses_stay_the_teachers():
    rng = np.random.default_rng(0)
    openings = draw_openings(200, VOCABULARY, rng)
    lesson = write_lesson(Stock(), np.full(200, START), lambda line: True, rng, 1, openings)
    given = openings != PAD
    assert given[:, 1].any() and (lesson.target[:, 1:3][given] == openings[given]).all()
    assert (lesson.guesses[:, 1] == ids("is")).all()
