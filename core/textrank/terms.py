"""Sentences to terms: the stems that are left once stop words are gone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import snowballstemmer

from core.text import okt
from core.textrank.sparse import Indices, Sparse

WORD_OR_MARK = re.compile(
    r"[^\W\d_]+(?:'t\b|(?:[\u064b-\u065f]+[^\W\d_]*)*)"  # letters, with Arabic vowel marks
    r'|[,;:()"—]|\d+'  # no keyword phrase may cross these
)
STOP = -1


@dataclass(frozen=True)
class Terms:
    """Which terms a text has, and where."""

    labels: list[str]  # the word that most often stands for each term: `coffee`, not `coffe`
    term_ids: Indices  # [words in the text]; STOP for stop words and marks
    sentence_ids: Indices  # [words in the text]
    counts: Sparse  # [sentences, terms]

    def of_sentence(self, index: int) -> set[int]:
        start, end = np.searchsorted(self.counts.rows, [index, index + 1])
        return set(self.counts.columns[start:end].tolist())


def find_terms(sentences: Sequence[str], language: str, ignored: Iterable[str]) -> Terms:
    """`ignored` are the stop words, in lower case."""
    split = _korean_words if language == "korean" else WORD_OR_MARK.findall
    lines = [split(sentence.lower()) for sentence in sentences]
    running = list(chain.from_iterable(lines))

    # Each distinct word is stemmed once, which is most of the saving on a long text.
    stop_words = set(ignored)
    distinct = [word for word, _ in Counter(running).most_common()]
    content = [word for word in distinct if word[0].isalpha() and word not in stop_words]
    content = [word for word in content if word.removesuffix("'t") not in stop_words]  # can't
    stemmer = snowballstemmer.stemmer(language.replace("korean", "english"))
    stemmer.maxCacheSize = 0
    stems = stemmer.stemWords([word.removesuffix("'t") for word in content])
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
    counts = Sparse.counting(sentence_ids[kept], term_ids[kept], (len(lines), len(labels)))
    return Terms(labels, term_ids, sentence_ids, counts)


def _korean_words(sentence: str) -> list[str]:
    """Nouns and Latin words. Particles vanish, so 배송이 and 배송도 are 배송."""
    tagged = okt.tag(sentence)
    return [word if part in ("Noun", "Alpha") else "," for word, part in tagged if part != "Josa"]
