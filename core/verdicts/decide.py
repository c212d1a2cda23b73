"""Decide each review's verdict, and tell the decoder of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.decoding.steps import Floats, Step, column
from core.models.model import Model
from core.models.spec import DecodingSpec
from core.text.tokenizer import Word
from core.verdicts.markers import TONE_IDS, VERDICT_IDS, VERDICTS

SHOWN_VOTERS = 3


@dataclass(frozen=True)
class Verdict:
    token: str  # the likeliest, unless the caller chose another
    probability: float
    against: list[str]  # the words of the review that voted most strongly, unread ones too
    in_favour: list[str]
    probabilities: dict[str, float]  # of all three


def decide_verdicts(
    model: Model, reviews: Sequence[list[Word]], step: Step, asked: str | None
) -> tuple[Step, list[Verdict]]:
    """The decoder then reads each verdict, and the same tone, before it writes."""
    by_network = step.probabilities[:, list(VERDICT_IDS)]
    verdicts = [_verdict(model, *review, asked) for review in zip(reviews, by_network, strict=True)]
    chosen = [VERDICTS.index(verdict.token) for verdict in verdicts]
    markers = np.hstack([column([ids[i] for i in chosen]) for ids in (VERDICT_IDS, TONE_IDS)])
    return model.stepper.advance(markers, step.state), verdicts


def _verdict(model: Model, words: list[Word], by_network: Floats, asked: str | None) -> Verdict:
    own, against, in_favour = model.spec.decoding, list[str](), list[str]()
    logits = np.log(by_network.astype(float))
    if model.votes:  # the network and the votes make different mistakes
        by_votes, against, in_favour = model.votes.count([word.text for word in words])
        logits = (1 - own.word_votes) * logits + own.word_votes * by_votes
    probabilities = dict(zip(VERDICTS, _calibrated(logits, own).tolist(), strict=True))
    token = asked or max(VERDICTS, key=probabilities.__getitem__)
    voters = against[:SHOWN_VOTERS], in_favour[:SHOWN_VOTERS]
    return Verdict(token, probabilities[token], *voters, probabilities)


def _calibrated(logits: Floats, own: DecodingSpec) -> Floats:
    """Most training reviews praise. Dividing by each verdict's odds takes that head start away."""
    shares = np.array([0.5, own.sure_of_mixed, own.sure_of_praise]).clip(min=1e-9)
    logits = (logits - np.log(shares / (1 - shares))) / own.verdict_temperature
    weights: Floats = np.exp(logits - logits.max())
    return weights / float(weights.sum())
