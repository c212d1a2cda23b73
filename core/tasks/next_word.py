"""The language model's two tasks: the likeliest next words, and writing on from a prompt."""

import itertools
import secrets
from collections.abc import Sequence
from functools import partial

import numpy as np

from core import limits
from core.decoding.afresh import Afresh
from core.decoding.rules import Rules
from core.decoding.search import Search, Trace, decode
from core.decoding.steps import Step
from core.decoding.strategies import Beam, Greedy, Sampling, Strategy
from core.errors import Refusal, attempt
from core.models.model import Model
from core.tasks.batches import in_batches, only
from core.tasks.checks import first_words
from core.tasks.explain import Spelling, explain
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.prompts import Prompt, read_prompt, step_after
from core.tasks.results import Generation, NextWords, Token, listed
from core.text.vocabulary import END, START

COLDEST = 1e-4  # below this temperature, sampling is greedy in all but rounding


def next_words(model: Model, text: str | Prompt, options: NextOptions) -> NextWords:
    return only(next_words_all(model, [text], options))


def generate(model: Model, text: str | Prompt, options: GenerateOptions) -> Generation:
    return only(generate_all(model, [text], options))


def next_words_all(
    model: Model, texts: Sequence[str | Prompt], options: NextOptions
) -> list[NextWords | Refusal]:
    def ranked(prompt: Prompt, step: Step, row: int) -> NextWords:
        probabilities = step.probabilities[row]
        best = Spelling(model.vocabulary).likeliest(probabilities, options.top)
        end = float(probabilities[END])
        unsure = prompt.is_unknown or max(best[0].probability, end) < model.spec.unsure_below
        heads = None if step.heads is None else listed(step.heads[row])
        return NextWords(best[0].token, model.name, prompt.words, best, end, unsure, heads)

    def answer(prompts: list[Prompt]) -> list[NextWords]:
        step = step_after(model, prompts)
        return [ranked(prompt, step, row) for row, prompt in enumerate(prompts)]

    return in_batches([attempt(read_prompt, model, t) for t in texts], answer, same_length=True)


def generate_all(
    model: Model, texts: Sequence[str | Prompt], options: GenerateOptions
) -> list[Generation | Refusal]:
    """Greedy, unless a temperature, top-k or top-p asks for sampling, or a width for a beam."""
    if options.explain and options.words > (most := limits.EXPLAINED_WORDS):
        raise Refusal("An explanation covers up to {most} words.", most=most)
    forced = Spelling(model.vocabulary).ids(" ".join(first_words(options.begin)))
    if (END, END) in itertools.pairwise(forced):
        raise Refusal("An answer cannot end before its first word.")
    _strategy(options)  # refuses a beam that is asked to sample
    runs_on = model.spec.target.lines_in_a_row > 1

    def answer(prompts: list[Prompt]) -> list[Generation]:
        strategies, seeds = zip(*(_strategy(options) for _ in prompts), strict=True)
        rules = partial(Rules, END, options.words, model.rules, options.lines, forced=forced)
        searches = [
            Search(way, rules(prefix=tuple(p.ids)), Trace() if options.explain else None)
            for way, p in zip(strategies, prompts, strict=True)
        ]
        step = step_after(model, prompts)
        if runs_on:
            decode(model.stepper.advance, step, searches)
        else:
            afresh = Afresh(model.stepper, step, START, END)
            decode(afresh.advance, afresh.first_step, searches)
        return list(map(partial(_generation, model), prompts, searches, seeds))

    prompts = [attempt(read_prompt, model, text) for text in texts]
    return in_batches(prompts, answer, options.beam or 1, same_length=True)


def continuation(model: Model, last_word: str, lines: list[list[str]]) -> str:
    """The text that follows a prompt, whose last word decides the first space."""
    lines = [[last_word, *lines[0]], *lines[1:]]
    return "\n".join(map(model.target.join, lines))[len(last_word) :]


def _strategy(options: GenerateOptions) -> tuple[Strategy, int | None]:
    """And the seed that repeats it, if it draws."""
    top_k, top_p = options.top_k, 1 if options.top_p is None else options.top_p
    width, temperature = options.beam or 1, options.temperature
    if temperature is None:
        temperature = 1 if top_k or top_p < 1 else 0
    if temperature < COLDEST:
        return (Beam(width) if width > 1 else Greedy()), None
    if width > 1:
        raise Refusal("Beam search draws nothing: set the temperature to 0 or the beam width to 1.")
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    return Sampling(np.random.default_rng(seed), temperature, top_k, top_p), seed


def _generation(model: Model, prompt: Prompt, search: Search, seed: int | None) -> Generation:
    written, spelling, read = search.ranked()[0], Spelling(model.vocabulary), prompt.words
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
    added = continuation(model, lines[0][given - 1], [lines[0][given:], *lines[1:]])
    explanation = explain(search, written, spelling, 1)
    return Generation(
        prompt.text + added.removesuffix("\n"),
        model.name,
        read,
        tokens,
        line_starts,
        seed,
        memorized,
        explanation,
        prompt.is_unknown,
        [listed(h) for h, t in zip(written.heads, written.tokens, strict=False) if t != END]
        or None,
    )
