"""The search, on a fake model whose next letter depends on the last one alone."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.decoding.afresh import Afresh
from core.decoding.consensus import consensus
from core.decoding.rules import Rules, never, no_repeat, no_short_line, once_in_a_line
from core.decoding.search import Hypothesis, Search, Trace, decode
from core.decoding.steps import State, Step
from core.decoding.strategies import Beam, Greedy, Sampling, best, nucleus, with_temperature

LETTERS = ".abc"  # the dot ends a line
END = 0
# Greedy takes the a and then has no good way on; a beam finds that b is safer.
TRAP = {
    "^": [0.0, 0.5, 0.4, 0.1],
    "a": [0.3, 0.1, 0.25, 0.35],
    "b": [0.9, 0.04, 0.03, 0.03],
    "c": [0.5, 0.3, 0.1, 0.1],
    ".": [0.1, 0.2, 0.6, 0.1],
}
tables = st.integers(0, 10**6).map(
    lambda seed: dict(
        zip("^" + LETTERS, np.random.default_rng(seed).dirichlet([0.5] * 4, 5), strict=True)
    )
)


def run(table, searches):
    def advance(tokens, state):
        # The state carries each row's text, so that a wrong reordering shows.
        texts = np.array(
            [text + LETTERS[t] for text, t in zip(state.carried[0], tokens[:, 0], strict=True)]
        )
        marks = np.array([[int(text, 36) if "." not in text else 0] for text in texts], float)
        return Step(
            np.array([table[text[-1]] for text in texts], np.float32), State((), (texts,)), marks
        )

    rows = len(searches)
    first = (
        np.array([table["^"]] * rows, np.float32),
        State((), (np.array([""] * rows),)),
        np.zeros((rows, 1)),
    )
    decode(advance, Step(*first), searches)
    return searches


def new_search(strategy, trace=None, max_words=6, min_words=1, rules=(), **more):
    rules = [no_short_line(END, min_words), *rules]
    return Search(strategy, Rules(END, max_words, rules, **more), trace)


def search(table, strategy, length_penalty=0.0, **rules):
    return run(table, [new_search(strategy, **rules)])[0].ranked(length_penalty)


def spell(hypothesis):
    return "".join(LETTERS[token] for token in hypothesis.tokens)


def sampler(seed, **settings):
    return Sampling(np.random.default_rng(seed), **settings)


def first_letters(**settings):
    return [spell(search(TRAP, sampler(seed, **settings), max_words=1)[0]) for seed in range(500)]


def test_greedy_takes_the_likeliest_letter_each_time():
    assert spell(search(TRAP, Greedy())[0]) == "ac."


def test_a_beam_finds_the_likelier_line_that_greedy_misses():
    assert [spell(found) for found in search(TRAP, Beam(2))] == ["b.", "ac."]


def test_a_length_penalty_favours_the_longer_line():
    assert spell(search(TRAP, Beam(2), length_penalty=3)[0]) == "ac."


@given(tables)
def test_a_beam_of_one_is_greedy(table):
    assert search(table, Beam(1))[0].tokens == search(table, Greedy())[0].tokens


@given(tables, st.integers(2, 5))
def test_each_beam_keeps_its_own_state(table, width):
    for found in search(table, Beam(width)):
        seen = [int(mark[0]) for mark in found.attention[1:]]
        assert seen == [int(spell(found)[:length], 36) for length in range(1, len(found.tokens))]


@given(tables, st.integers(0, 99))
def test_probabilities_are_the_models_own_whatever_is_forbidden(table, seed):
    for strategy in (Greedy(), Beam(3), sampler(seed, temperature=2, top_k=2)):
        for found in search(table, strategy, rules=[never([1])], min_words=2):
            text = spell(found)
            own = [
                table[last][token] for last, token in zip("^" + text, found.tokens, strict=False)
            ]
            assert found.probabilities == pytest.approx(own)
            assert "a" not in text and "." not in text[:2]


@given(tables, st.integers(1, 30), st.integers(0, 99))
def test_many_lines_hold_exactly_the_words_asked_for(table, words, seed):
    for strategy in (Greedy(), Beam(3), sampler(seed)):
        text = spell(
            search(table, strategy, max_words=words, max_lines=None, rules=[no_repeat(2, 3)])[0]
        )
        assert len(text.replace(".", "")) == words
        assert ".." not in text


@given(tables, st.integers(1, 3), st.integers(0, 99))
def test_a_limit_on_lines_only_cuts_the_text_short(table, lines, seed):
    whole, cut = (
        spell(search(table, sampler(seed), max_words=12, max_lines=most)[0])
        for most in (None, lines)
    )
    assert cut == ("".join(re.findall(r"[abc]+\.?", whole)[:lines]))


def test_a_rare_word_is_free_again_on_the_next_line():
    rules = Rules(END, 9, [once_in_a_line(2, END)], prefix=(1, 2))
    assert rules.forbidden((3,)) == [2, 3]
    assert rules.forbidden((3, END, 1, 3)) == [3]


class Rereader:
    """Like a Transformer, it carries all that it has read, and its answer depends on all of it."""

    def start(self, sources):
        return State((), (np.zeros((len(sources), 0), int),))

    def advance(self, tokens, state):
        read = np.hstack([state.carried[0], tokens])
        rows = [np.random.default_rng([len(row), *row]).dirichlet([2] * 4) for row in read]
        return Step(np.array(rows, np.float32), State((), (read,)))


@given(st.integers(0, 99))
def test_each_line_starts_afresh_whatever_the_state_holds(seed):
    model, start = Rereader(), 9
    ways = [Greedy(), Beam(3), sampler(seed), sampler(seed + 1)]
    searches = [new_search(way, max_words=8 + n, max_lines=None) for n, way in enumerate(ways)]
    first = np.full((len(ways), 1), start)
    afresh = Afresh(model, model.advance(first, model.start(first)), start, END)
    decode(afresh.advance, afresh.first_step, searches)
    for found in (hypothesis for one in searches for hypothesis in one.finished):
        line = [start]
        for token, probability in zip(found.tokens, found.probabilities, strict=True):
            alone = model.advance(np.array([line]), model.start([line]))
            assert probability == alone.probabilities[0, token]
            line = [start] if token == END else [*line, token]


def test_consensus_prefers_the_typical_answer_to_the_likeliest():
    found = [
        Hypothesis(tokens, log_probability=score)
        for tokens, score in [
            ((9, END), -1.0),
            ((1, 2, END), -1.2),
            ((1, 2, 3, END), -1.3),
            ((1, 4, END), -1.4),
        ]
    ]
    assert consensus(found, {END}).tokens == (1, 2, END)


def test_no_repeat_breaks_a_loop():
    loop = TRAP | {"a": [0.05, 0.05, 0.8, 0.1], "b": [0.05, 0.8, 0.05, 0.1]}
    assert spell(search(loop, Greedy())[0]) == "ababab"
    assert spell(search(loop, Greedy(), rules=[no_repeat(2, 3)])[0]) == "abac."
    stutter = TRAP | {"a": [0.1, 0.7, 0.2, 0.0]}
    assert spell(search(stutter, Greedy(), rules=[no_repeat(3, 3)])[0]) == "ab."


def test_sampling_follows_the_probabilities():
    drawn = first_letters()
    assert [drawn.count(letter) / 500 for letter in "abc"] == pytest.approx(
        [0.5, 0.4, 0.1], abs=0.06
    )


@pytest.mark.parametrize(
    ("settings", "letters"),
    [
        ({"top_k": 1}, "a"),
        ({"top_k": 2}, "ab"),
        ({"top_k": 10**9}, "abc"),
        ({"top_p": 0.0}, "a"),
        ({"top_p": 0.8}, "ab"),
        ({"temperature": 0.001}, "a"),
    ],
)
def test_sampling_is_cut_as_asked(settings, letters):
    assert set(first_letters(**settings)) == set(letters)


@given(tables, st.lists(st.tuples(st.integers(1, 4), st.integers(1, 6)), min_size=1, max_size=5))
def test_searches_in_a_batch_find_what_each_finds_alone(table, settings):
    together = run(table, [new_search(Beam(width), max_words=n) for width, n in settings])
    for one, (width, words) in zip(together, settings, strict=True):
        alone = search(table, Beam(width), max_words=words)
        assert list(map(spell, one.ranked(0))) == list(map(spell, alone))


def test_a_forced_start_is_kept_with_its_own_low_probability_and_the_model_goes_on():
    [found] = search(TRAP, Greedy(), forced=(3, 2))
    assert (spell(found), found.probabilities) == ("cb.", pytest.approx((0.1, 0.1, 0.9)))


def test_a_trace_holds_the_branches_that_a_beam_dropped():
    [traced] = run(TRAP, [new_search(Beam(2), Trace())])
    assert list(map(spell, traced.trace.tried[:7])) == ["a", "b", "c", "b.", "ac", "a.", "ab"]
    assert traced.trace.options[(1,)] == pytest.approx(TRAP["a"])


@given(st.integers(0, 10**6), st.integers(1, 700))
def test_the_shortcut_to_the_best_finds_what_sorting_does(seed, count):
    probabilities = np.random.default_rng(seed).integers(0, 900, (2, 600)).astype("float32")
    by_sorting = np.argsort(-probabilities.ravel(), kind="stable")[:count]
    assert best(probabilities, count).tolist() == by_sorting.tolist()


def test_temperature_divides_the_logits_and_the_nucleus_is_the_fewest_that_add_up():
    probabilities = np.array([0.5, 0.3, 0.2])
    weights = np.exp(np.log(probabilities) / 2)
    assert with_temperature(probabilities, 2) == pytest.approx(weights / weights.sum())
    assert [len(nucleus(probabilities, p)) for p in (0, 0.5, 0.51, 1)] == [1, 1, 2, 3]


def test_the_protocol_carries_a_state_that_grows_as_a_transformers_does():
    def advance(tokens, state):
        [cache] = state.carried  # every token so far [B, t]
        cache = np.hstack([cache, tokens])
        # As an n-gram model would, it looks further back than the last token.
        probabilities = np.eye(4, dtype=np.float32)[cache[:, -2]] + 0.01
        return Step(probabilities, State(state.context, (cache,)))

    searches = [new_search(Beam(2), max_words=4) for _ in range(2)]
    decode(
        advance, advance(np.array([[1, 2], [3, 1]]), State((), (np.zeros((2, 0), int),))), searches
    )
    assert [spell(search.ranked()[0]) for search in searches] == ["abab", "caca"]
