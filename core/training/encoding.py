"""Rows of words to token ids, with the tokenizers that are learnt from them."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.text.korean import decompose
from core.text.tokenizer import Tokenizer, ids_of, lend_ids
from core.text.vocabulary import (
    BACKGROUND_MARKER,
    END,
    OPENING_MARKERS,
    SubwordVocabulary,
    WordVocabulary,
)
from core.training.augment import vary_politeness
from core.training.examples import Examples
from core.training.recipe import Recipe
from core.training.vocabularies import learn_tokenizer


@dataclass(frozen=True)
class RowEncoder:
    """Rows of words to ids, as serving reads them or, given a source of chance, augmented."""

    recipe: Recipe
    source: Tokenizer | None
    target: Tokenizer
    counts: Counter[str]

    def encode(self, rows: pd.DataFrame, chance: random.Random | None = None) -> Examples:
        columns = rows[["source_words", "target_words", "opening"]].itertuples(index=False)
        pairs = [self._pair(source, target, marks, chance) for source, target, marks in columns]
        for row, (_, target) in enumerate(pairs):
            for _, following in pairs[row + 1 : row + self.target.spec.lines_in_a_row]:
                target += following[1:]  # the end of one line stands in for the start of the next
        return Examples.of(pairs)

    def has_ids(self, rows: pd.DataFrame) -> list[bool]:
        """Where unknown words are dropped, a side made of rare words alone comes out empty."""
        sides = {"source_words": self.source, "target_words": self.target}
        kept = np.ones(len(rows), bool)
        for column, side in sides.items():
            if side and side.spec.drop_unknown:
                kept &= [any(map(side.vocabulary.knows, words)) for words in rows[column]]
        return list(kept.tolist())

    def _pair(
        self,
        source_words: list[str],
        words: list[str],
        opening: list[str],
        chance: random.Random | None,
    ) -> tuple[list[int], list[int]]:
        vocabulary = self.target.vocabulary
        assert isinstance(vocabulary, WordVocabulary)
        source, lent = self._source(source_words, chance)
        target = [vocabulary.marker_ids[marker] for marker in opening]
        for word in self.target.look_up(words):
            key = word.text.lower()
            if key in lent:
                target.append(lent[key])
            elif self.source is None and key in self._forgotten([key], chance):
                target.append(vocabulary.stand_in(key))
            else:
                target += word.ids
        return source, [*target, END]

    def _source(
        self, words: list[str], chance: random.Random | None
    ) -> tuple[list[int], dict[str, int]]:
        if self.source is None:
            return [], {}
        data, vocabulary = self.recipe.data, self.source.vocabulary
        if chance and data.vary_politeness:
            words = vary_politeness(words, chance)
        if chance and data.subword_dropout and isinstance(vocabulary, SubwordVocabulary):
            sentence, alpha = decompose(" ".join(words)), data.subword_dropout * chance.random() * 2
            return vocabulary.pieces.encode(sentence, enable_sampling=True, alpha=alpha), {}
        looked_up = self.source.look_up(words)
        if self.recipe.copies and (forgotten := self._forgotten(words, chance)):
            for word in looked_up:
                if word.text.lower() in forgotten:
                    word.status = "unknown"
        lent = lend_ids(looked_up, len(vocabulary)) if self.recipe.copies else {}
        return ids_of(looked_up), lent

    def _forgotten(self, words: list[str], chance: random.Random | None) -> set[str]:
        """Treat rare words as unknown now and then, so the network learns to do without them."""
        rarity = self.recipe.data.rare_word_dropout
        if not chance or not rarity:
            return set()
        keys = dict.fromkeys(map(str.lower, words))
        return {key for key in keys if chance.random() * (rarity + self.counts[key]) < rarity}


def learn_encoder(recipe: Recipe, rows: pd.DataFrame, rates: NDArray[np.float64]) -> RowEncoder:
    def learn(side: str, counts: Counter[str], markers: list[str]) -> Tokenizer:
        spec = recipe.source if side == "source" and recipe.source else recipe.target
        return learn_tokenizer(spec, list(rows[side]), list(rows[f"{side}_words"]), counts, markers)

    used = {marker for opening in rows["opening"] for marker in opening}
    markers = list(OPENING_MARKERS) if used & set(OPENING_MARKERS) else []
    markers += used & {BACKGROUND_MARKER}
    counts = _count_words(rows["target_words"], rates)
    if recipe.source is None:
        return RowEncoder(recipe, None, learn("target", counts, markers), counts)
    source_counts = _count_words(rows["source_words"], rates)
    if recipe.copies:
        counts += source_counts
        source = learn("source", counts, markers)
        return RowEncoder(recipe, source, replace(source, spec=recipe.target), counts)
    source, target = learn("source", source_counts, []), learn("target", counts, markers)
    return RowEncoder(recipe, source, target, counts)


def _count_words(lines: "pd.Series[Any]", rates: NDArray[np.float64]) -> Counter[str]:
    """Rows that training seldom draws count for less; no row counts more than once."""
    counts: dict[str, Any] = Counter()
    for line, rate in zip(lines, np.minimum(rates, 1).tolist(), strict=True):
        for word in line:
            counts[word.lower()] += rate
    return Counter(counts)
