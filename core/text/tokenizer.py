"""One side of a model: its pipeline and vocabulary together, and the files that hold them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, Self

from core.models.spec import TextSpec
from core.text.pipelines import PIPELINES, Pipeline
from core.text.spacing import Spacing
from core.text.stand_ins import STAND_INS
from core.text.subwords import SubwordVocabulary, pieces_of
from core.text.vocabulary import WordVocabulary

Vocabulary = WordVocabulary | SubwordVocabulary
Status = Literal["known", "unknown", "dropped", "unread"]


@dataclass(slots=True)
class Word:
    """A word of the input, and what the network gets in its place."""

    text: str
    status: Status
    ids: list[int]
    glosses: list[str] = field(default_factory=list)  # what a dictionary offered for it


@dataclass(frozen=True)
class Tokenizer:
    spec: TextSpec
    vocabulary: Vocabulary
    stop_words: frozenset[str] = frozenset()
    spacing: Spacing | None = None

    @property
    def pipeline(self) -> Pipeline:
        return PIPELINES[self.spec.pipeline]

    def read(self, text: str) -> list[Word]:
        return self.look_up(self.pipeline.words(text))

    def look_up(self, words: Sequence[str]) -> list[Word]:
        """Give each word its ids, until the model has read as many words as it can."""
        looked_up, room = [], self.spec.max_words
        for text in words:
            if room == 0:
                word = Word(text, "unread", [])
            elif text in self.stop_words:
                word = Word(text, "dropped", [])
            elif self.vocabulary.knows(text):
                word = Word(text, "known", self.vocabulary.encode(text))
            else:
                ids = [] if self.spec.drop_unknown else self.vocabulary.encode(text)
                word = Word(text, "unknown", ids)
            room -= bool(word.ids)
            looked_up.append(word)
        return looked_up

    def join(self, words: Sequence[str]) -> str:
        join = self.spacing.join if self.spacing else self.pipeline.join
        assert join is not None
        return join(words)

    def save(self, folder: Path, side: str) -> None:
        stored: dict[str, Any] = {}
        if isinstance(self.vocabulary, SubwordVocabulary):
            stored = {"pieces": self.vocabulary.pieces}
        else:
            stored = {"markers": self.vocabulary.markers, "words": self.vocabulary.words}
        stored["stop_words"] = sorted(self.stop_words)
        stored["spacing"] = self.spacing and asdict(self.spacing)
        (folder / f"{side}.json").write_text(json.dumps(stored, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, side: str, spec: TextSpec) -> Self:
        stored = json.loads((folder / f"{side}.json").read_bytes())
        if spec.subwords and "pieces" not in stored:  # format 1
            stored["pieces"] = pieces_of((folder / f"{side}.spm").read_bytes())
        vocabulary = (
            SubwordVocabulary(stored["pieces"])
            if spec.subwords
            else WordVocabulary(stored["markers"], stored["words"], STAND_INS[spec.stand_ins])
        )
        spacing = Spacing(**stored["spacing"]) if stored["spacing"] else None
        return cls(spec, vocabulary, frozenset(stored["stop_words"]), spacing)


def ids_of(words: Sequence[Word]) -> list[int]:
    return [token for word in words for token in word.ids]


def first_pieces(words: Sequence[Word]) -> list[int]:
    """Where each word that has ids begins among all their ids."""
    return [0, *accumulate(len(word.ids) for word in words if word.ids)][:-1]


def lend_ids(source: Sequence[Word], vocabulary_size: int) -> dict[str, int]:
    """Give unknown source words ids past the vocabulary's end, so that a pointer can copy them."""
    lent: dict[str, int] = {}
    for word in source:
        if word.status == "unknown":
            word.ids = [lent.setdefault(word.text.lower(), vocabulary_size + len(lent))]
    return lent
