"""What an n-gram model looks up for one prediction, in words."""

from dataclasses import dataclass

from core.errors import Refusal
from core.tasks.inside.runs import Run


@dataclass(frozen=True)
class Counts:
    """One order of the model. The dictionaries list the commonest follower first."""

    context: list[str]  # an unknown word is counted as its stand-in
    total: int  # how often the context came; 0 if the model keeps no counts for it
    counts: dict[str, int]  # how often each word followed it
    kn_counts: dict[str, int]  # what Kneser-Ney smoothing counts in their place
    kn_total: int
    contributions: dict[str, float]  # what that adds to the word's probability
    weight: float  # the share of the probability that longer contexts left to this one
    backoff: float  # the part of that share which it passes on in turn


def counts(run: Run) -> list[Counts]:
    """From the longest context to the empty one."""
    model, found = run.model, []
    if model.ngram is None:
        raise Refusal("The model '{model}' is a network: it keeps no counts.", model=model.name)
    for order in model.ngram.orders(run.ids):
        commonest = order.counts.argsort(kind="stable")[::-1]
        words = [model.vocabulary.tokens[word] for word in order.words[commonest].tolist()]
        found.append(
            Counts(
                [model.vocabulary.tokens[word] for word in order.context],
                order.total,
                dict(zip(words, order.counts[commonest].tolist(), strict=True)),
                dict(zip(words, order.kn_counts[commonest].tolist(), strict=True)),
                order.kn_total,
                dict(zip(words, order.contribution[commonest].tolist(), strict=True)),
                order.weight,
                order.backoff,
            )
        )
    return found
