"""Glosses as token ids. An English word outside the vocabulary borrows a slot for one sentence.

`<name:0>` may stand for Minsu here and for Busan in the next sentence. The network reads the slot
among the Korean and writes it in its answer, and only then is it spelt out.
"""

import random
from collections.abc import Collection, Sequence

from core.text.dictionary.entries import KINDS, Gloss
from core.text.dictionary.inflection import uninflect
from core.text.vocabulary import UNKNOWN, WordVocabulary

SLOTS_OF_A_KIND = 8
OR = "<or>"  # stands between two glosses of one word
SLOT_MARKERS = {kind: [f"<{kind}:{n}>" for n in range(SLOTS_OF_A_KIND)] for kind in KINDS}
GLOSS_MARKERS = (OR, *(marker for markers in SLOT_MARKERS.values() for marker in markers))


class Slots:
    """The slots of one sentence. Training shuffles them, and gives them to some known words too."""

    def __init__(
        self,
        english: WordVocabulary,
        forgotten: Collection[str] = (),
        rng: random.Random | None = None,
    ) -> None:
        self.english, self.forgotten, self.rng = english, forgotten, rng
        self.ids: dict[str, int] = {}  # of every word of a gloss, in lower case
        self.words: dict[int, str] = {}  # what each slot in use stands for

    def read(self, glosses: Sequence[Gloss]) -> list[int]:
        ids: list[int] = []
        for kind, phrase in glosses:
            ids += [self.english.marker_ids[OR]] if ids else []
            ids += [self._id(word, kind) for word in phrase.split()]
        return ids

    def write(self, word: str) -> list[int]:
        """A word of the answer: whole, or as a known word and an ending."""
        key, vocabulary = word.lower(), self.english.word_ids
        if whole := self.ids.get(key):
            return [whole]
        splits = [(base, vocabulary[end]) for base, end in uninflect(key) if end in vocabulary]
        glossed = [[self.ids[base], ending] for base, ending in splits if base in self.ids]
        if key in vocabulary and not (glossed and glossed[0][0] in self.words):
            return [vocabulary[key]]
        known = [[vocabulary[base], ending] for base, ending in splits if base in vocabulary]
        return [*glossed, *known, [UNKNOWN]][0]

    def _id(self, word: str, kind: str) -> int:
        key = word.lower()
        if key not in self.ids:
            token = self.english.word_ids.get(key, UNKNOWN)
            # Park is not a park.
            is_foreign = kind == "name" and self.english.tokens[token] != word
            if token == UNKNOWN or is_foreign or key in self.forgotten:
                token = self._free_slot(word, kind) or token
            self.ids[key] = token
        return self.ids[key]

    def _free_slot(self, word: str, kind: str) -> int | None:
        for markers in (SLOT_MARKERS[kind], GLOSS_MARKERS[1:]):
            if free := [i for m in markers if (i := self.english.marker_ids[m]) not in self.words]:
                slot = self.rng.choice(free) if self.rng else free[0]
                self.words[slot] = word
                return slot
        return None
