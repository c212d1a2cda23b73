"""Pairs to token ids for a translator with a dictionary, and the vocabularies that this takes."""

import random
from collections import Counter
from collections.abc import Sequence

from core.models.folder import DICTIONARY
from core.models.library import SHIPPED
from core.text.dictionary.analysis import Dictionary
from core.text.dictionary.entries import Entries, Entry
from core.text.dictionary.glosser import Glosser, morphemes, without_glosses
from core.text.dictionary.inflection import ENDINGS, uninflect
from core.text.dictionary.slots import GLOSS_MARKERS, Slots
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import BASE_MARKERS, END, START, WordVocabulary
from core.training.augment import resplitting, vary_politeness
from core.training.corpus import Row, is_blocked
from core.training.examples import Examples
from core.training.glossing.build import build_dictionary
from core.training.glossing.noise import mistype
from core.training.glossing.swaps import Swapper
from core.training.recipe import Recipe
from core.training.vocabularies import count_words, learn_subwords, usual_spellings

WHOLE_FORMS = 600  # of the commonest words, `went` and `friends` stay whole; others get an ending

Pair = tuple[list[int], list[int]]


class GlossedEncoder:
    """`rates` says how often each training row comes in an epoch."""

    def __init__(
        self,
        recipe: Recipe,
        rows: Sequence[Row],
        rates: Sequence[float],
        lexicon: Sequence[Sequence[str]],
    ) -> None:
        assert recipe.source is not None
        korean, english = [row.source_words for row in rows], [row.target_words for row in rows]
        spellings = usual_spellings(english)
        if lexicon:
            seemly = [entry for entry in lexicon if not is_blocked(" ".join(entry[:2]))]
            entries = build_dictionary(seemly, korean, english, spellings)
        else:  # a user's own pairs are read with the shipped dictionary
            entries = Entries.load(SHIPPED / "ko-en" / DICTIONARY)
        dictionary = Dictionary(entries, remembered=None)

        self.counts = _with_endings_apart(count_words(english, rates), entries)
        markers = [*BASE_MARKERS, *GLOSS_MARKERS]
        ranked = [w for w, count in self.counts.most_common() if count >= recipe.target.min_count]
        ranked = [word for word in ranked if word not in recipe.data.copied_only]
        room = recipe.target.vocabulary and max(1, recipe.target.vocabulary - len(markers))
        kept = list(dict.fromkeys([*ENDINGS, *ranked]))[:room]
        words = WordVocabulary(markers, [spellings.get(word, word) for word in kept])

        rng = random.Random(recipe.training.seed)
        drawn = [line for line, rate in zip(korean, rates, strict=True) if rng.random() < rate]
        lines = [[m for p in dictionary.read(line) for m in morphemes(p)] for line in drawn]
        pieces = learn_subwords(recipe.source, lines, keep_scripts_apart=False)

        self.source, self.target = Tokenizer(recipe.source, pieces), Tokenizer(recipe.target, words)
        self.data, self.rates = recipe.data, dict(zip(rows, rates, strict=True))
        self.glosser, self.swapper = Glosser(dictionary, pieces, words), Swapper(dictionary)
        self._varied: dict[Row, Pair] = {}

    def has_ids(self, row: Row) -> bool:
        return True

    def encode(self, rows: list[Row], rng: random.Random | None = None) -> Examples:
        """With a random generator, rows are varied anew: about as often as training draws them."""
        if rng is None:
            return Examples.of([self._plain(row) for row in rows])
        for row in rows:
            if row not in self._varied or rng.random() < self.rates[row]:
                self._varied[row] = self._vary(row, rng)
        return Examples.of([self._varied[row] for row in rows])

    def _plain(self, row: Row) -> Pair:
        glosser, slots = self.glosser, Slots(self.glosser.english)
        parts = glosser.dictionary.read(row.source_words)
        source = [i for part in parts for i in glosser.ids(part, slots, glosser.korean.encode)]
        return source, _answer(row.target_words, slots)

    def _vary(self, row: Row, rng: random.Random) -> Pair:
        glosser, data = self.glosser, self.data
        korean, english = row.source_words, row.target_words
        has_glosses = rng.random() >= data.gloss_dropout  # so that it can also do without them
        if has_glosses:
            korean, english = self.swapper.vary(korean, english, rng)
        if data.vary_politeness:
            korean = vary_politeness(korean, rng) or korean
        parts = glosser.dictionary.read(mistype(korean, rng))
        if not has_glosses:
            parts = list(map(without_glosses, parts))
        # A rare word of the vocabulary now and then gets a slot, as the words outside it always do.
        offered = (w for part in parts for _, gloss in part.glosses for w in gloss.lower().split())
        rarity = data.rare_word_dropout
        forgotten = {w for w in offered if rng.random() * (rarity + self.counts[w]) < rarity}
        slots = Slots(glosser.english, forgotten, rng)
        split = resplitting(glosser.korean, data.subword_dropout, rng)
        source = [token for part in parts for token in glosser.ids(part, slots, split)]
        return source, _answer(english, slots)


def _answer(words: Sequence[str], slots: Slots) -> list[int]:
    return [START, *(token for word in words for token in slots.write(word)), END]


def _with_endings_apart(counts: Counter[str], entries: Entries) -> Counter[str]:
    """`umbrellas` counts for `umbrella` and `-s`. A gloss such as `news` is never taken apart."""
    glosses = {gloss.lower() for line in entries.lines for _, gloss in Entry.parse(line).glosses}
    for word, count in counts.most_common()[WHOLE_FORMS:]:
        for base, ending in () if word in glosses else uninflect(word):
            if base in counts and (base in glosses or counts[base] > count):
                counts.update({base: counts.pop(word), ending: count})
                break
    return counts
