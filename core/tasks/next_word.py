"""The language model's two tasks: the likeliest next words, and writing on from a prompt."""

import secrets
from collections.abc import Sequence

import numpy as np

from core import limits
from core.decoding.search import Rules, State, Step, Strategy, decode
from core.decoding.strategies import Beam, Greedy, Sampling, best
from core.errors import Refusal
from core.model import Model
from core.tasks.checks import check_known, check_language, checked_text
from core.tasks.results import Generation, NextWords, Token
from core.text.tokenizer import Word, ids_of
from core.text.vocabulary import END, START

COLDEST = 1e-4  # below this temperature, sampling is greedy in all but rounding


def next_words(model: Model, text: str, top: int = 3) -> NextWords:
    top = limits.TOP.whole(top)
    _, words, step = _read_prompt(model, text)
    candidates = [
        Token(model.vocabulary.tokens[token], float(step.probabilities[0, token]))
        for token in likeliest_words(model, step, top)
    ]
    end_probability = float(step.probabilities[0, END])
    return NextWords(candidates[0].token, model.name, words, candidates, end_probability)


def likeliest_words(model: Model, step: Step, count: int) -> list[int]:
    first_word = len(model.vocabulary.markers)
    return list((best(step.probabilities[0, first_word:], count) + first_word).tolist())


def generate(
    model: Model,
    text: str,
    words: int = 10,
    temperature: float | None = None,
    seed: int | None = None,
    top_k: int | None = None,
    top_p: float | None = None,
    beam: int | None = None,
) -> Generation:
    """Greedy, unless a temperature, top-k or top-p asks for sampling, or a width for a beam."""
    count = limits.WORDS.whole(words)
    strategy, seed = _strategy(temperature, seed, top_k, top_p, beam)
    prompt, read, step = _read_prompt(model, text)

    def advance(tokens: Sequence[int], state: State) -> Step:
        """The model learnt each line alone, so after a line break it starts afresh."""
        if END not in tokens:
            return model.stepper.advance(tokens, state)
        ended = np.equal(tokens, END)
        state = [part * ~ended[:, None] for part in state]
        return model.stepper.advance(np.where(ended, START, tokens).tolist(), state)

    rules = Rules(
        END,
        max_words=count,
        banned=model.unspeakable,
        no_repeat=model.spec.decoding.no_repeat,
        many_lines=True,
        prefix=tuple(ids_of(read)),
    )
    written = decode(advance, step, strategy, rules)[0]

    tokens: list[Token] = []
    line_starts, lines = [], [[read[-1].text]]  # the prompt's last word decides the first space
    for token, probability in zip(written.tokens, written.probabilities, strict=True):
        if token == END:
            line_starts.append(len(tokens))
            lines.append([])
        else:
            tokens.append(Token(model.vocabulary.tokens[token], probability))
            lines[-1].append(tokens[-1].token)
    continuation = "\n".join(map(model.target.join, lines))[len(read[-1].text) :]
    return Generation(prompt + continuation, model.name, read, tokens, line_starts, seed)


def _read_prompt(model: Model, text: str) -> tuple[str, list[Word], Step]:
    """The next word depends on the end of the last line, so anything before that is unread."""
    language = model.source.pipeline.language
    text = checked_text(text, limits.PROMPT_CHARACTERS, f"the first {language} words of a line")
    check_language(text, model)
    typed = [" ".join(line.split()) for line in text.splitlines()]
    lines = [words for words in map(model.source.pipeline.words, typed) if words] or [[]]
    tail = lines[-1][-model.source.spec.max_words :]
    unread = [word for line in lines for word in line][: -len(tail)]
    words = [Word(word, "unread", []) for word in unread] + model.source.look_up(tail)
    check_known(words, model)

    step = model.stepper.start()
    for token in ids_of(words):
        step = model.stepper.advance([token], step.state)
    return "\n".join(typed), words, step


def _strategy(
    temperature: float | None,
    seed: int | None,
    top_k: int | None,
    top_p: float | None,
    beam: int | None,
) -> tuple[Strategy, int | None]:
    seed = secrets.randbelow(1_000_000) if seed is None else limits.SEED.whole(seed)
    top_k = 0 if top_k is None else limits.TOP_K.whole(top_k)
    top_p = 1 if top_p is None else limits.TOP_P.number(top_p)
    width = 1 if beam is None else limits.BEAM.whole(beam)
    if temperature is None:
        temperature = 1 if top_k or top_p < 1 else 0
    if limits.TEMPERATURE.number(temperature) < COLDEST:
        return (Beam(width) if width > 1 else Greedy()), None
    if width > 1:
        raise Refusal("Beam search draws nothing: set the temperature to 0 or the beam width to 1.")
    return Sampling(np.random.default_rng(seed), temperature, top_k, top_p), seed
