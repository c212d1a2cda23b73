"""What a translator with a dictionary reads: each Korean stem, its glosses, and its ending.

    우산을 잃어버렸어  ->  우산 umbrella -을 잃어버려 lose -ㅆ어

An English word has the same id here as in the answer, so it can be copied. The ids of the Korean
pieces come after all those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from core.text.dictionary.analysis import Dictionary, Part
from core.text.dictionary.entries import Entries
from core.text.dictionary.slots import OR, Slots
from core.text.subwords import SubwordVocabulary
from core.text.tokenizer import Tokenizer, Word
from core.text.vocabulary import WordVocabulary


@dataclass(frozen=True)
class Glosser:
    dictionary: Dictionary
    korean: SubwordVocabulary
    english: WordVocabulary

    @classmethod
    def load(cls, path: Path, source: Tokenizer, target: Tokenizer) -> Self:
        korean, english = source.vocabulary, target.vocabulary
        assert isinstance(korean, SubwordVocabulary) and isinstance(english, WordVocabulary)
        return cls(Dictionary(Entries.load(path)), korean, english)

    def look_up(self, parts: Sequence[Part], with_glosses: bool = True) -> list[Word]:
        slots, words = Slots(self.english), []
        for part in parts if with_glosses else map(without_glosses, parts):
            is_known = part.glosses or self.korean.knows(part.stem)
            ids = self.ids(part, slots, self.korean.encode)
            glosses = [gloss.english for gloss in part.glosses]
            words.append(Word(part.text, "known" if is_known else "unknown", ids, glosses))
        return words

    def ids(self, part: Part, slots: Slots, split: Callable[[str], list[int]]) -> list[int]:
        stem, *ending = ([len(self.english) + i for i in split(text)] for text in morphemes(part))
        if part.glosses and part.glosses[0].english == part.stem:
            stem = []  # digits and Latin letters need not be read twice
        return stem + slots.read(part.glosses) + [piece for pieces in ending for piece in pieces]

    def slots_of(self, words: Sequence[Word]) -> dict[int, str]:
        """What each slot among these words' ids stands for."""
        slots: dict[int, str] = {}
        for word in words:
            ids = [i for i in word.ids if i < len(self.english) and i != self._or]
            for token, english in zip(ids, " ".join(word.glosses).split(), strict=True):
                if self._or < token < len(self.english.markers):
                    slots.setdefault(token, english)
        return slots

    @cached_property
    def _or(self) -> int:
        return self.english.marker_ids[OR]


def morphemes(part: Part) -> list[str]:
    return [part.stem, "-" + part.ending] if part.ending else [part.stem]


def without_glosses(part: Part) -> Part:
    return part._replace(glosses=())
