"""Rows of words to token ids, with the tokenizers that are learnt from them."""

import random
from collections import Counter
from dataclasses import dataclass, replace

from core.errors import Refusal
from core.models.library import find_folder
from core.models.model import Model
from core.text.subwords import SubwordVocabulary
from core.text.tokenizer import Tokenizer, ids_of, lend_ids
from core.text.vocabulary import BACKGROUND_MARKER, END, START, WordVocabulary
from core.training.augment import resplitting, vary_politeness
from core.training.corpus import Row
from core.training.examples import Examples
from core.training.recipe import Recipe
from core.training.vocabularies import count_words, learn_tokenizer
from core.verdicts.markers import MARKERS


@dataclass(frozen=True)
class RowEncoder:
    """Rows of words to ids, as serving reads them or, given a random generator, augmented."""

    recipe: Recipe
    source: Tokenizer | None
    target: Tokenizer
    counts: Counter[str]

    def encode(self, rows: list[Row], rng: random.Random | None = None) -> Examples:
        pairs = [self._pair(row, rng) for row in rows]
        for row, (_, target) in enumerate(pairs):
            for _, following in pairs[row + 1 : row + self.target.spec.lines_in_a_row]:
                if target[0] != START or following[0] != START:
                    break  # background sentences have nothing to do with their neighbours
                target += following[1:]  # the end of one line stands in for the start of the next
        return Examples.of(pairs)

    def has_ids(self, row: Row) -> bool:
        """Where unknown words are dropped, a side made of rare words alone comes out empty."""
        sides = [(self.source, row.source_words), (self.target, row.target_words)]
        return all(
            any(map(side.vocabulary.knows, words))
            for side, words in sides
            if side and side.spec.drop_unknown
        )

    def _pair(self, row: Row, rng: random.Random | None) -> tuple[list[int], list[int]]:
        vocabulary = self.target.vocabulary
        assert isinstance(vocabulary, WordVocabulary)
        source, lent = self._source(row.source_words, rng)
        target = [vocabulary.marker_ids[marker] for marker in row.opening]
        for word in self.target.look_up(row.target_words):
            key = word.text.lower()
            if key in lent:
                target.append(lent[key])
            elif self.source is None and key in self._forgotten([key], rng):
                target.append(vocabulary.stand_in(key))
            else:
                target += word.ids
        return source, [*target, END]

    def _source(
        self, words: list[str], rng: random.Random | None
    ) -> tuple[list[int], dict[str, int]]:
        if self.source is None:
            return [], {}
        data, vocabulary = self.recipe.data, self.source.vocabulary
        words = words[: self.source.spec.max_words]
        if rng and data.vary_politeness:
            words = vary_politeness(words, rng)
        if rng and data.subword_dropout and isinstance(vocabulary, SubwordVocabulary):
            split = resplitting(vocabulary, data.subword_dropout, rng)
            return [piece for word in words for piece in split(word)], {}
        looked_up = self.source.look_up(words)
        if self.recipe.copies and (forgotten := self._forgotten(words, rng)):
            for word in looked_up:
                if word.text.lower() in forgotten:
                    word.status = "unknown"
        lent = lend_ids(looked_up, len(vocabulary)) if self.recipe.copies else {}
        return ids_of(looked_up), lent

    def _forgotten(self, words: list[str], rng: random.Random | None) -> set[str]:
        """Treat rare words as unknown now and then, so the network learns to do without them."""
        rarity = self.recipe.data.rare_word_dropout
        if not rng or not rarity:
            return set()
        keys = dict.fromkeys(map(str.lower, words))
        return {key for key in keys if rng.random() * (rarity + self.counts[key]) < rarity}


def learn_encoder(recipe: Recipe, rows: list[Row], rates: list[float]) -> RowEncoder:
    def learn(side: str, counts: Counter[str], markers: list[str]) -> Tokenizer:
        spec = recipe.source if side == "source" and recipe.source else recipe.target
        texts = [getattr(row, side) for row in rows]
        return learn_tokenizer(spec, texts, lines[side], counts, markers)

    most = recipe.source.max_words if recipe.source else 0
    lines = {
        "source": [row.source_words[:most] for row in rows],
        "target": [row.target_words for row in rows],
    }
    used = {marker for row in rows for marker in row.opening}
    markers = list(MARKERS) if used & set(MARKERS) else []
    markers += used & {BACKGROUND_MARKER}
    counts = count_words(lines["target"], rates)
    if lender := recipe.data.vocabulary_of:
        model = Model.load(find_folder(lender), "CPU")
        if not set(markers) <= set(model.vocabulary.markers):
            raise Refusal(f"'{lender}' has no marker for background rows. Empty `data.style`.")
        return RowEncoder(recipe, None, replace(model.target, spec=recipe.target), counts)
    if recipe.source is None:
        return RowEncoder(recipe, None, learn("target", counts, markers), counts)
    source_counts = count_words(lines["source"], rates)
    if recipe.copies:
        counts += source_counts
        source = learn("source", counts, markers)
        return RowEncoder(recipe, source, replace(source, spec=recipe.target), counts)
    source, target = learn("source", source_counts, []), learn("target", counts, markers)
    return RowEncoder(recipe, source, target, counts)
