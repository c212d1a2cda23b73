"""How surprised a language model is by a text: each word's probability, and the perplexity."""

import math
from collections.abc import Iterator, Sequence

from core import limits
from core.decoding.steps import Floats, column
from core.errors import Refusal, attempt
from core.models.model import Model
from core.tasks.checks import check_known, check_language, checked_text
from core.tasks.options import ScoreOptions
from core.tasks.prompts import WANTED
from core.tasks.results import Scoring, Token
from core.text.tokenizer import Word
from core.text.vocabulary import START


def score_all(model: Model, texts: Sequence[str], options: ScoreOptions) -> list[Scoring | Refusal]:
    return [attempt(score, model, text) for text in texts]


def score(model: Model, text: str) -> Scoring:
    """Each line is read afresh. An unknown word gets the probability of its stand-in."""
    text = checked_text(text, limits.PROMPT_CHARACTERS, WANTED[model.source.pipeline.language])
    check_language(text, model)
    lines = [read_whole(model, model.source.pipeline.words(line)) for line in text.splitlines()]
    words = [word for line in lines for word in line]
    if not any(word.ids for word in words):
        check_known(words, model)
    tokens = [
        Token(word.text, probabilities.item(word.ids[0]))
        for line in lines
        for word, probabilities in zip(line, before_each(model, line), strict=True)
        if word.ids
    ]
    value = perplexity([token.probability for token in tokens])
    return Scoring(f"{value:.1f}", model.name, words, tokens, value)


def perplexity(probabilities: Sequence[float]) -> float:
    """As if it had to choose among this many equally likely words at each step."""
    return math.exp(-sum(map(math.log, probabilities)) / len(probabilities))


def read_whole(model: Model, line: Sequence[str]) -> list[Word]:
    """Every word, also past the length that the model was trained on."""
    return [model.source.look_up([word])[0] for word in line]


def before_each(model: Model, line: Sequence[Word]) -> Iterator[Floats]:
    """The probabilities [V] that the model gives just before it reads each word."""
    step = model.stepper.advance(column([START]), model.stepper.start(column([START])))
    for word in line:
        yield step.probabilities[0]
        for token in word.ids:
            step = model.stepper.advance(column([token]), step.state)
