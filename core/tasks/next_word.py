"""The language model's two tasks: the likeliest next words, and writing on from a prompt."""

import secrets
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core import limits
from core.decoding.rules import Rules
from core.decoding.search import Advance, Search, State, Step, Trace, decode
from core.decoding.strategies import Beam, Greedy, Sampling, Strategy
from core.errors import Phrase, Refusal
from core.models.model import Model
from core.tasks.checks import check_known, check_language, checked_text, first_words
from core.tasks.explain import Spelling, explain
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.results import Generation, NextWords, Token
from core.text.tact import GROUP
from core.text.tokenizer import Word, ids_of
from core.text.vocabulary import END, START

COLDEST = 1e-4  # below this temperature, sampling is greedy in all but rounding
UNSURE_BELOW = 0.05  # the probability of the likeliest word, or of the line's end
WANTED = {
    "English": Phrase("the first English words of a line"),
    "Korean": Phrase("the first Korean words of a line"),
}


class Prompt(NamedTuple):
    """A text that a model has read. Both tasks take one, so that it need be read only once."""

    text: str
    words: list[Word]
    advance: Advance
    step: Step


def next_words(model: Model, text: str | Prompt, options: NextOptions) -> NextWords:
    _, words, _, step = read_prompt(model, text)
    candidates = Spelling(model.vocabulary).likeliest(step.probabilities[0], options.top)
    end_probability = float(step.probabilities[0, END])
    unsure = max(candidates[0].probability, end_probability) < UNSURE_BELOW
    return NextWords(candidates[0].token, model.name, words, candidates, end_probability, unsure)


def generate(model: Model, text: str | Prompt, options: GenerateOptions) -> Generation:
    """Greedy, unless a temperature, top-k or top-p asks for sampling, or a width for a beam."""
    count, with_explanation = options.words, options.explain
    strategy, seed = _strategy(options)
    if with_explanation and count > (most := limits.EXPLAINED_WORDS):
        raise Refusal("An explanation covers up to {most} words.", most=most)
    prompt, read, advance, step = read_prompt(model, text)
    spelling = Spelling(model.vocabulary)
    forced = spelling.ids(" ".join(first_words(options.begin)))
    if (END, END) in pairwise(forced):
        raise Refusal("An answer cannot end before its first word.")
    groups, hostile = model.groups_and_hostile
    named = ids_of([word for word in read if GROUP.fullmatch(word.text)])  # unknown ones too
    rules = Rules(
        END,
        max_words=count,
        min_words=model.spec.decoding.min_words,
        banned=model.unspeakable,
        no_repeat=model.spec.decoding.no_repeat,
        many_lines=True,
        prefix=tuple(ids_of(read)),
        forced=forced,
        groups=groups.union(named),
        hostile=hostile,
    )
    search = Search(strategy, rules, Trace() if with_explanation else None)
    runs_on = model.spec.target.lines_in_a_row > 1
    decode(advance if runs_on else partial(_afresh_after_a_line, advance), step, [search])
    written = search.ranked()[0]

    tokens: list[Token] = []
    line_starts, lines = [], [[word.text for word in read if word.status != "unread"]]
    given = len(lines[0])
    for token, probability in zip(written.tokens, written.probabilities, strict=True):
        if token == END:
            line_starts.append(len(tokens))
            lines.append([])
        else:
            tokens.append(Token(spelling.word(token), probability))
            lines[-1].append(tokens[-1].token)
    memorized = None
    if seen := model.seen:
        marks = [mark for line in lines for mark in seen.mark(line, line is not lines[-1])]
        memorized = marks[given:]
    output = prompt + continuation(model, lines[0][given - 1], [lines[0][given:], *lines[1:]])
    explanation = explain(search, written, spelling, 1)
    return Generation(output, model.name, read, tokens, line_starts, seed, memorized, explanation)


def continuation(model: Model, last_word: str, lines: list[list[str]]) -> str:
    """The text that follows a prompt, whose last word decides the first space."""
    lines = [[last_word, *lines[0]], *lines[1:]]
    return "\n".join(map(model.target.join, lines))[len(last_word) :]


def _afresh_after_a_line(advance: Advance, tokens: Sequence[int], state: State) -> Step:
    """A model that learnt each line alone must start each one from nothing."""
    ended = np.equal(tokens, END)
    if ended.any():
        state = [(part.T * ~ended).T for part in state]
    return advance(np.where(ended, START, tokens).tolist(), state)


def read_prompt(model: Model, text: str | Prompt) -> Prompt:
    """The next word depends on the end of the last line, so anything before that is unread."""
    if isinstance(text, Prompt):
        return text
    text = checked_text(text, limits.PROMPT_CHARACTERS, WANTED[model.source.pipeline.language])
    check_language(text, model)
    typed = [" ".join(line.split()) for line in text.splitlines()]
    lines = [words for words in map(model.source.pipeline.words, typed) if words] or [[]]
    tail = lines[-1][-model.source.spec.max_words :]
    unread = [word for line in lines for word in line][: -len(tail)]
    words = [Word(word, "unread", []) for word in unread] + model.source.look_up(tail)
    check_known(words, model)

    advance, step = model.stepper.start()
    for token in ids_of(words):
        step = advance([token], step.state)
    return Prompt("\n".join(typed), words, advance, step)


def _strategy(options: GenerateOptions) -> tuple[Strategy, int | None]:
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    top_k, top_p = options.top_k, 1 if options.top_p is None else options.top_p
    width, temperature = options.beam or 1, options.temperature
    if temperature is None:
        temperature = 1 if top_k or top_p < 1 else 0
    if temperature < COLDEST:
        return (Beam(width) if width > 1 else Greedy()), None
    if width > 1:
        raise Refusal("Beam search draws nothing: set the temperature to 0 or the beam width to 1.")
    return Sampling(np.random.default_rng(seed), temperature, top_k, top_p), seed
