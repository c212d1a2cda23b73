"""Training an n-gram model is counting: one pass over the prepared lines."""

import math
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from core.decoding.steps import Ids, Tokens
from core.models.folder import SEEN, Epoch
from core.models.model import load_tokenizers
from core.models.spec import NGramSpec
from core.models.weights_file import Named
from core.networks.ngram import NGram
from core.text.vocabulary import PAD, WordVocabulary
from core.training.examples import Examples
from core.training.recipe import Recipe
from core.training.survey import seen_text
from core.training.tact.kinds import Kind, ids_of_kind
from core.training.timetable import RATES

Word = TypeVar("Word", bound=Hashable)


class Counted(NamedTuple):
    arrays: Named
    ngrams: int  # how many are kept
    history: list[Epoch]  # the one pass


def count_ngrams(lines: Iterable[Sequence[Word]], order: int) -> Counter[tuple[Word, ...]]:
    return Counter(
        tuple(line[start : start + order])
        for line in lines
        for start in range(len(line) - order + 1)
    )


def count_tables(lines: Sequence[Sequence[int]], spec: NGramSpec, words: int) -> Named:
    """The arrays of `NGram`, from lines that run from a start marker to the end marker."""
    arrays, longer = {"words": np.array(words)}, Counter[Tokens]()
    for order in range(spec.order, 0, -1):
        # A start marker is never predicted, so it is no unigram.
        counts = count_ngrams(lines if order > 1 else (line[1:] for line in lines), order)
        kept = sorted(n for n, count in counts.items() if order == 1 or count >= spec.min_count)
        ngrams = np.array(kept, np.min_scalar_type(words)).reshape(-1, order)
        arrays[f"{order}.ngrams"] = np.ascontiguousarray(ngrams.T)
        arrays[f"{order}.counts"], arrays[f"{order}.totals"] = _columns(counts, kept)
        if order < spec.order:
            words_before = Counter(ngram[1:] for ngram in longer)
            # No word comes before the start of a line, so there the plain count stands.
            kn = Counter({ngram: words_before[ngram] or count for ngram, count in counts.items()})
            arrays[f"{order}.kn_counts"], arrays[f"{order}.kn_totals"] = _columns(kn, kept)
        longer = counts
    return arrays


def _columns(counts: Counter[Tokens], kept: list[Tokens]) -> list[np.ndarray]:
    """Each kept n-gram's count, and that of its context, to which the forgotten ones add too."""
    totals = Counter[Tokens]()
    for ngram, count in counts.items():
        totals[ngram[:-1]] += count
    columns = [counts[ngram] for ngram in kept], [totals[ngram[:-1]] for ngram in kept]
    return [np.array(column, np.min_scalar_type(max(column, default=0))) for column in columns]


def count_rows(recipe: Recipe, spec: NGramSpec, work: Path) -> Counted:
    """Count the rows that the recipe's last stage would draw, but none of them twice."""
    started, (_, target) = time.process_time(), load_tokenizers(work, recipe)
    vocabulary = target.vocabulary
    assert isinstance(vocabulary, WordVocabulary)
    rates, rng = np.load(work / RATES)[-1], np.random.default_rng(recipe.training.seed)
    table = Examples.load(work / "train-0.npz").target  # [rows, T]
    drawn = rng.random(len(rates)) < rates / min(1, rates.max())
    if recipe.data.tactful:
        # A network can keep an unkind word for storms and plans. Counts forget their subject.
        drawn &= ~np.isin(table, ids_of_kind(Kind.UNKIND, vocabulary)).any(axis=1)
    lines = _lines(rng.permutation(table[drawn]))
    arrays = count_tables(lines, spec, len(vocabulary))
    seconds = round(time.process_time() - started, 1)

    spelt = ([vocabulary.tokens[token] for token in line[1:-1]] for line in lines)
    np.save(work / SEEN, seen_text(spelt, target, copies=False).bits)  # of the counted lines only
    model = NGram(arrays, spec, len(vocabulary))
    valid = _lines(Examples.load(work / "valid.npz").target)
    losses = _loss(model, lines[: len(valid)]), _loss(model, valid)
    ngrams = sum(len(table.counts) for table in model.tables)
    return Counted(arrays, ngrams, [Epoch(loss=losses[0], valid_loss=losses[1], seconds=seconds)])


def _lines(table: Ids) -> list[list[int]]:
    return [row[row != PAD].tolist() for row in table]


def _loss(model: NGram, lines: Sequence[Sequence[int]]) -> float:
    surprises = [
        -math.log(model.probabilities(line[:place])[line[place]])
        for line in lines
        for place in range(1, len(line))
    ]
    return round(sum(surprises) / len(surprises), 4)
