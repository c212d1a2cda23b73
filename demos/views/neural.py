"""The views of the three neural tasks."""

from itertools import groupby

from core.tasks.results import Generation, NextWords, Rewriting
from core.text.tokenizer import Word
from demos.views.render import render

SHOWN_UNREAD = 400  # words; a longer unread stretch is counted, not listed


def rewriting(result: Rewriting) -> str:
    return render("rewriting", result=result, stretches=_stretches(result.input))


def next_words(result: NextWords) -> str:
    listed = sum(word.probability for word in result.candidates) + result.end_probability
    others = max(0.0, 1 - listed)
    return render("next_words", result=result, others=others, stretches=_stretches(result.input))


def generation(result: Generation) -> str:
    return render("generation", result=result)


def _stretches(words: list[Word]) -> list[tuple[str, list[str], int]]:
    """Runs of words of one status, each with the number of words that are left out of it."""
    stretches = []
    for status, run in groupby(words, lambda word: word.status):
        texts = [word.text for word in run]
        stretches.append((str(status), texts[:SHOWN_UNREAD], max(0, len(texts) - SHOWN_UNREAD)))
    return stretches
