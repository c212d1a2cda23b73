"""Run an encoder-decoder over words that have been read."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from core.decoding.consensus import consensus
from core.decoding.rules import Rules, never
from core.decoding.search import Search, Trace, decode
from core.decoding.steps import Floats, Tokens, column
from core.decoding.strategies import Beam
from core.errors import Refusal
from core.models.model import Model
from core.tasks.explain import Spelling, explain
from core.tasks.results import Passage, Token, listed
from core.text.cleaning import is_word
from core.text.tokenizer import Word, first_pieces, ids_of, lend_ids
from core.text.vocabulary import END, START, padded
from core.verdicts.decide import Verdict, decide_verdicts
from core.verdicts.markers import has_verdicts

Written = tuple[Passage, Verdict | None]


class Plan(NamedTuple):
    width: int
    length_penalty: float
    by_consensus: bool
    verdict: str | None
    explain: bool


class Source(NamedTuple):
    words: list[Word]
    ids: list[int]
    spelling: Spelling
    forced: Tokens

    @classmethod
    def of(cls, model: Model, words: list[Word], begin: str) -> Self:
        lent = lend_ids(words, len(model.vocabulary)) if model.spec.copies else {}
        as_typed = {word.text.lower(): word.text for word in reversed(words)} if lent else {}
        slots = model.glosser.slots_of(words) if model.glosser else {}
        spelling = Spelling(model.vocabulary, [as_typed[word] for word in lent], slots)
        forced = spelling.ids(begin)
        if forced[:1] == (END,):
            raise Refusal("An answer cannot end before its first word.")
        return cls(words, ids_of(words), spelling, forced)


def write_passages(model: Model, plan: Plan, sources: list[Source]) -> list[Written]:
    state = model.stepper.start(padded([source.ids for source in sources]))
    step = model.stepper.advance(column([START] * len(sources)), state)
    verdicts: Sequence[Verdict | None] = [None] * len(sources)
    if has_verdicts(model.vocabulary):
        step, verdicts = decide_verdicts(model, [s.words for s in sources], step, plan.verdict)
    searches = [
        Search(Beam(plan.width), _rules(model, source), Trace() if plan.explain else None)
        for source in sources
    ]
    decode(model.stepper.advance, step, searches)
    return [
        (_passage(model, source, search, plan), verdict)
        for source, search, verdict in zip(sources, searches, verdicts, strict=True)
    ]


def _rules(model: Model, source: Source) -> Rules:
    most = model.spec.target.max_words
    if model.spec.task == "translate":  # it must not be cut off, and English is the wordier
        most = max(most, 2 * len(source.words))
    lent = enumerate(source.spelling.lent, len(model.vocabulary))
    symbols = never([token for token, word in lent if not is_word(word)])  # such as half an emoji
    return Rules(
        END, most, [*model.rules_with(source.spelling.slots), symbols], forced=source.forced
    )


def _passage(model: Model, source: Source, search: Search, plan: Plan) -> Passage:
    found = search.ranked(plan.length_penalty)
    best = consensus(found, {END, *model.vocabulary.encode(",")}) if plan.by_consensus else found[0]
    words = [source.spelling.word(token) for token in best.tokens if token != END]
    return Passage(
        model.target.join(words),
        source.words,
        list(map(Token, words, best.probabilities)),
        _by_word(best.attention[: len(words)], source),
        model.seen.mark(words, is_whole=True) if model.seen else None,
        math.exp(best.score(1)) < model.spec.unsure_below,
        explain(search, best, source.spelling, plan.length_penalty),
        _by_word(best.heads[: len(words)], source),
    )


def _by_word(attention: Sequence[Floats], source: Source) -> Any:
    """Add up the attention on the pieces of each word, so that the map has readable labels."""
    if not attention:
        return None
    return listed(np.add.reduceat(np.array(attention, float), first_pieces(source.words), axis=-1))
