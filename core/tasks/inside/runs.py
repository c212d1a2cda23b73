"""What a network read on its way to a result, so that it can be run again and watched."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from core.errors import Refusal
from core.models.model import Model
from core.models.spec import TransformerSpec
from core.networks.arrays import Namespace
from core.networks.build import AnyNetwork
from core.networks.network import Reading
from core.networks.weights import Watcher
from core.networks.window import in_window
from core.tasks.explain import Spelling
from core.tasks.passages import Source
from core.tasks.results import Generation, NextWords, Rewriting
from core.text.subwords import WORD_START, SubwordVocabulary
from core.text.tokenizer import Word, ids_of
from core.text.vocabulary import END, START, padded
from core.verdicts.markers import MARKERS, opening

Answer = NextWords | Generation | Rewriting


def sentences_read(answer: Answer) -> list[int]:
    """A prompt is one sentence. A translator carries over those that it cannot read."""
    if not isinstance(answer, Rewriting):
        return [0]
    return [place for place, passage in enumerate(answer.passages) if passage.tokens]


def place_among(tokens: Sequence[str], wanted: object) -> int | None:
    """Of a token that is given by its spelling or by its place, if it is there."""
    if isinstance(wanted, str):
        return tokens.index(wanted) if wanted in tokens else None
    if isinstance(wanted, int | np.integer) and not isinstance(wanted, bool):
        return int(wanted) if 0 <= wanted < len(tokens) else None
    return None


class Pass(NamedTuple):
    network: AnyNetwork
    reading: Reading


@dataclass(frozen=True)
class Run:
    """One line through a language model, or one passage through an encoder-decoder."""

    model: Model
    source: list[Word]  # what the encoder read
    ids: list[int]  # what the language model or the decoder read, from <start>
    tokens: list[str]  # the same, spelt out
    spelling: Spelling

    @classmethod
    def of(cls, model: Model, answer: Answer, sentence: int = 0) -> Self:
        """A language model reads the prompt. A decoder reads its own answer."""
        if sentence not in sentences_read(answer):
            raise Refusal("The network did not read that sentence. Choose another.")
        if not isinstance(answer, Rewriting):
            return cls.of_prompt(model, answer.input)
        passage = answer.passages[sentence]
        source = Source.of(model, passage.input, " ".join(t.token for t in passage.tokens))
        markers = opening(answer.verdict.token, answer.verdict.token) if answer.verdict else []
        ids = [START, *map(model.vocabulary.marker_ids.__getitem__, markers), *source.forced]
        read = [word for word in passage.input if word.ids]
        return cls(model, read, ids, list(map(source.spelling.word, ids)), source.spelling)

    @classmethod
    def of_prompt(cls, model: Model, words: Sequence[Word]) -> Self:
        read = [Word(model.vocabulary.tokens[START], "known", [START])]
        read += [word for word in words if word.ids]
        if isinstance(model.spec.network, TransformerSpec):
            read = [read[place] for place in in_window(len(read), model.spec.network.window)]
        return cls(model, [], ids_of(read), [w.text for w in read], Spelling(model.vocabulary))

    @classmethod
    def of_words(cls, model: Model, words: Sequence[Word]) -> Self:
        """Before anything is written: of a prompt, or of a source."""
        if not model.spec.has_encoder:
            return cls.of_prompt(model, words)
        source = Source.of(model, [word for word in words if word.ids], "")
        return cls(model, source.words, [START], [source.spelling.word(START)], source.spelling)

    @property
    def first_word(self) -> int:
        """The row that predicts a decoder's first word. Before it, it reads its verdict."""
        return sum(token in MARKERS for token in self.tokens[1:3]) if self.source else 0

    def after(self, words: int) -> Self:
        """Cut off after a prompt's first words."""
        read = 1 + words
        return replace(self, ids=self.ids[:read], tokens=self.tokens[:read])

    def written_after(self, row: int) -> int:
        return (*self.ids, END)[row + 1]

    def through(self, xp: Namespace, watcher: Watcher, rows: int | None = None) -> Pass:
        """Read the source, and then the first rows, all at once."""
        network = self.model.blueprint.build(xp, self.model.weights, watcher)
        state = network.start(padded([ids_of(self.source)]))
        return Pass(network, network.read(padded([self.ids[:rows]]), state))

    def pieces(self, word: Word) -> list[str]:
        """A source word's ids, spelt out: its subwords, and a dictionary's glosses among them."""
        vocabulary = self.model.source.vocabulary
        if not isinstance(vocabulary, SubwordVocabulary):
            return [word.text]
        english = len(self.model.vocabulary) if self.model.glosser else 0
        spelt = [
            self.spelling.word(i) if i < english else vocabulary.pieces[i - english]
            for i in word.ids
        ]
        return [unicodedata.normalize("NFC", p.lstrip(WORD_START) or p) for p in spelt]
