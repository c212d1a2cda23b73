"""The named text pipelines. A model folder names the ones that it was trained with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from core.models.spec import PipelineName
from core.text import classic, english, korean, okt
from core.text.cleaning import normalize
from core.text.dictionary import inflection

Language = Literal["English", "Korean"]


@dataclass(frozen=True)
class Pipeline:
    language: Language
    split: Callable[[str], list[str]]
    join: Callable[[Sequence[str]], str] | None = " ".join  # None: learn the spacing from the data

    def words(self, text: str) -> list[str]:
        return self.split(normalize(text))


PIPELINES: dict[PipelineName, Pipeline] = {
    "review": Pipeline("English", english.split_review),
    "title": Pipeline("English", english.split_title, english.join_words),
    "english-sentence": Pipeline("English", english.split_sentence, english.join_words),
    "english-line": Pipeline("English", english.split_words, english.join_words),
    "headline": Pipeline("English", english.split_headline),
    "korean-sentence": Pipeline("Korean", korean.split_sentence),
    "korean-typed": Pipeline("Korean", korean.split_typed),
    "english-with-endings": Pipeline("English", inflection.split_english, inflection.join_english),
    "korean-morphemes": Pipeline("Korean", okt.split_morphemes, join=None),
    "classic-review": Pipeline("English", classic.split_review),
    "classic-words": Pipeline("English", classic.split_at_non_words),
    "classic-korean": Pipeline("Korean", classic.split_korean),
    "classic-english": Pipeline("English", classic.split_english, classic.join_english),
}
