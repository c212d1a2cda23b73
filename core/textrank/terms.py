"""Sentences to terms: the stems that are left once stop words are gone."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.text import okt

# summa's languages and Korean, with the codes that the sentence splitter takes.
LANGUAGES = {
    "english": "en", "korean": "ko", "arabic": "ar", "danish": "da", "dutch": "nl",
    "finnish": "fi", "french": "fr", "german": "de", "hungarian": "hu", "italian": "it",
    "norwegian": "no", "polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru",
    "spanish": "es", "swedish": "sv",
}  # fmt: skip
# Letters (with Arabic vowel marks), or a mark that no keyword phrase may cross.
WORD_OR_MARK = re.compile(r"[^\W\d_]+(?:[\u064b-\u065f]+[^\W\d_]*)*|[,;:()\"—]|\d+")
KOREAN_STOP_WORDS = (
    "것 거 수 등 및 이 그 저 나 너 내 제 우리 저희 때 중 더 또 또한 좀 잘 안 못 의 를 은 는 로 에 "
    "와 과 도 고 개 년 월 일 때문 경우 이후 정도 가장 매우 정말 진짜 모든 다른 여러 위해 대한 대해 "
    "통해 위 이번 모두 바로 다시 그것 이것"
)
STOP = -1


@dataclass(frozen=True)
class Terms:
    """Which terms a text has, and where."""

    labels: list[str]  # the word that most often stands for each term: `coffee`, not `coffe`
    term_ids: NDArray[np.intp]  # [words in the text]; STOP for stop words and marks
    sentence_ids: NDArray[np.intp]  # [words in the text]
    counts: csr_array  # [sentences, terms]

    def of_sentence(self, index: int) -> set[int]:
        start, end = self.counts.indptr[index : index + 2]
        return set(self.counts.indices[start:end].tolist())


def find_terms(sentences: Sequence[str], language: str, extra_stop_words: Iterable[str]) -> Terms:
    split = _korean_words if language == "korean" else WORD_OR_MARK.findall
    lines = [split(sentence.lower()) for sentence in sentences]
    running = list(chain.from_iterable(lines))

    # Each distinct word is stemmed once, which is most of the saving on a long text.
    stop_words = _stop_words(language) | {word.lower() for word in extra_stop_words}
    distinct = [word for word, _ in Counter(running).most_common()]
    content = [word for word in distinct if word[0].isalpha() and word not in stop_words]
    stems = Stemmer.Stemmer(language.replace("korean", "english"), 0).stemWords(content)
    labels: list[str] = []
    term_of_stem: dict[str, int] = {}
    term_of_word = dict.fromkeys(distinct, STOP)
    for word, stem in zip(content, stems, strict=True):
        if stem not in term_of_stem:
            term_of_stem[stem] = len(labels)
            labels.append(word)
        term_of_word[word] = term_of_stem[stem]
    term_ids = np.fromiter(map(term_of_word.__getitem__, running), np.intp, len(running))

    sentence_ids = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    kept = term_ids != STOP
    cells = (sentence_ids[kept], term_ids[kept])
    counts = csr_array((np.ones(len(cells[0])), cells), shape=(len(lines), len(labels)))
    return Terms(labels, term_ids, sentence_ids, counts)


def _korean_words(sentence: str) -> list[str]:
    """Nouns and Latin words. Particles vanish, so 배송이 and 배송도 are 배송."""
    tagged = okt.tag(sentence)
    return [word if part in ("Noun", "Alpha") else "," for word, part in tagged if part != "Josa"]


@functools.cache
def _stop_words(language: str) -> frozenset[str]:
    from summa.preprocessing.stopwords import get_stopwords_by_language

    if language == "korean":
        return _stop_words("english") | frozenset(KOREAN_STOP_WORDS.split())
    return frozenset(get_stopwords_by_language(language).split())
