"""Run an encoder-decoder over words that have been read: one passage, or thousands in batches."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from core.decoding.consensus import consensus
from core.decoding.rules import Rules, Tokens
from core.decoding.search import Hypothesis, Search, Trace, decode
from core.decoding.strategies import Beam
from core.errors import Refusal
from core.models.model import Model
from core.tasks.checks import has_known_word
from core.tasks.explain import Spelling, explain
from core.tasks.results import Passage, Token, Verdict
from core.tasks.verdicts import decide_verdicts
from core.text.tokenizer import Word, ids_of, lend_ids
from core.text.vocabulary import END

BATCH_ROWS = 160  # hypotheses; the probabilities of more would not stay in the processor's cache
# Of the probabilities' geometric mean. On validation text, about a tenth of the default model's
# titles fall below it, and a quarter of its translations; both score well under the rest.
UNSURE_BELOW = {"summarize": 0.25, "translate": 0.45}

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
        spelling = Spelling(model.vocabulary, [as_typed[word] for word in lent])
        forced = spelling.ids(begin)
        if forced[:1] == (END,):
            raise Refusal("An answer cannot end before its first word.")
        return cls(words, ids_of(words), spelling, forced)


def write_passages(model: Model, sources: Sequence[Source], plan: Plan) -> list[Written]:
    """Sources of about the same length share a batch. One with no known word gets no answer."""
    written: list[Written] = [(Passage("", source.words, []), None) for source in sources]
    readable = [place for place, source in enumerate(sources) if has_known_word(source.words)]
    readable.sort(key=lambda place: len(sources[place].ids))
    size = max(1, BATCH_ROWS // plan.width)
    for start in range(0, len(readable), size):
        places = readable[start : start + size]
        for place, answer in zip(
            places, _write(model, [sources[p] for p in places], plan), strict=True
        ):
            written[place] = answer
    return written


def _write(model: Model, sources: list[Source], plan: Plan) -> list[Written]:
    advance, step = model.stepper.start([source.ids for source in sources])
    verdicts: Sequence[Verdict | None] = [None] * len(sources)
    if model.target.has_verdicts:
        reviews = [source.words for source in sources]
        step, verdicts = decide_verdicts(model, reviews, advance, step, plan.verdict)
    own = model.spec.decoding
    shared = END, model.spec.target.max_words, own.min_words, model.unspeakable, own.no_repeat
    searches = [
        Search(Beam(plan.width), Rules(*shared, forced=s.forced), Trace() if plan.explain else None)
        for s in sources
    ]
    decode(advance, step, searches)
    return [
        (_passage(model, source, search, plan), verdict)
        for source, search, verdict in zip(sources, searches, verdicts, strict=True)
    ]


def _passage(model: Model, source: Source, search: Search, plan: Plan) -> Passage:
    found = search.ranked(plan.length_penalty)
    best = consensus(found, {END, *model.vocabulary.encode(",")}) if plan.by_consensus else found[0]
    words = [source.spelling.word(token) for token in best.tokens if token != END]
    return Passage(
        model.target.join(words),
        source.words,
        list(map(Token, words, best.probabilities)),
        _attention_by_word(best, source, len(words)),
        model.seen.mark(words, is_whole=True) if model.seen else None,
        math.exp(best.score(1)) < UNSURE_BELOW[model.spec.task],
        explain(search, best, source.spelling, plan.length_penalty),
    )


def _attention_by_word(best: Hypothesis, source: Source, rows: int) -> list[list[float]] | None:
    """Add up the attention on the pieces of each word, so that the map has readable labels."""
    if not best.attention:
        return None
    first_pieces = np.cumsum([0, *(len(word.ids) for word in source.words if word.ids)])[:-1]
    by_word = np.add.reduceat(np.array(best.attention[:rows], float), first_pieces, axis=1)
    return list(by_word.round(4).tolist())
