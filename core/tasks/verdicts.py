"""Settle good or bad first, or the few common ways to praise outscore the many to complain."""

from collections.abc import Sequence

import numpy as np

from core.decoding.search import Advance, Step
from core.decoding.strategies import Floats
from core.models.model import Model
from core.tasks.results import Verdict
from core.text.tokenizer import Word
from core.text.vocabulary import TONE_IDS, VERDICT_IDS, VERDICTS

SHOWN_VOTERS = 3


def decide_verdicts(
    model: Model, reviews: Sequence[list[Word]], advance: Advance, step: Step, asked: str | None
) -> tuple[Step, list[Verdict]]:
    """The decoder then reads each verdict, and the same tone, before it writes."""
    verdicts = [
        _verdict(model, words, chances, asked)
        for words, chances in zip(reviews, step.probabilities[:, list(VERDICT_IDS)], strict=True)
    ]
    for markers in (VERDICT_IDS, TONE_IDS):
        step = advance([markers[VERDICTS.index(v.token)] for v in verdicts], step.state)
    return step, verdicts


def _verdict(model: Model, words: list[Word], chances: Floats, asked: str | None) -> Verdict:
    own, against, in_favour = model.spec.decoding, list[str](), list[str]()
    if model.votes:
        logits, against, in_favour = model.votes.count([word.text for word in words])
        # A weighted geometric mean: the two make different mistakes.
        blend = chances ** (1 - own.word_votes) * np.exp(own.word_votes * (logits - logits.max()))
        chances = blend / blend.sum()
    negative, mixed, positive = chances.tolist()
    decided = "mixed" if mixed > own.sure_of_mixed * (mixed + negative) else "negative"
    token = asked or ("positive" if positive > own.sure_of_praise else decided)
    chance = float(chances[VERDICTS.index(token)])
    return Verdict(token, chance, against[:SHOWN_VOTERS], in_favour[:SHOWN_VOTERS])
