"""Train the model that finds Korean sentence ends with no full stop.

python -m core.training.sentence_ends DATA/translation
"""

import random
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.text.cleaning import normalize
from core.text.korean_ends import SLOTS, STEP, WEIGHTS, WORD, slots
from core.training.typed_korean import Typist

FILES = ("train", "more_pairs", "machine_translated")
PASSES, BATCH, RATE = 4, 256, 0.15
SUSPECT = -0.5  # log-odds of an end within a sentence
AFTERTHOUGHTS = 0.2  # of the lines end in a word that belongs before the verb
RETYPED = 0.7  # of the sentences
# In these sources a stop is never left out. In the others, some sentences hide a second.
EDITED = ("tatoeba", "ntrex", "park_news", "jhe", "talpco", "korsts_captions", "krdict_definitions")
NOT_A_VERB = re.compile(r"(?:[은는을를에의로과도만고서면게들것]|부터|까지|처럼)$")


def read_words(folder: Path) -> tuple[list[str], list[str]]:
    """The dictionary's words that end no sentence, and the stems of its everyday verbs."""
    lexicon = pd.read_csv(folder / "lexicon.csv.gz", keep_default_na=False)
    lexicon = lexicon[lexicon.ko.str.fullmatch("[가-힣]+")]
    is_everyday = lexicon.level.isin(["초급", "중급"])
    is_cry = (lexicon.pos == "interjection") & (lexicon.ko.str.len() <= 2)  # 와, not 감사합니다
    nouns = lexicon[lexicon.pos.isin(["noun", "proper noun", "adverb"]) | is_cry]
    verbs = lexicon.ko[lexicon.pos.isin(["verb", "adjective"]) & is_everyday]
    stems = [verb[:-1] for verb in verbs if verb.endswith("다") and len(verb) > 1]
    return [*nouns.ko.unique(), *nouns.ko[is_everyday]], stems


def sentences_of(texts: Iterable[str], nouns: set[str]) -> Iterator[list[str]]:
    """The words of each sentence that ends in a verb."""
    for text in texts:
        for sentence in re.split(r"(?<=[가-힣][.!?]) ", normalize(text)):
            if re.fullmatch(r"[^.!?]*[가-힣][.!?]?", re.sub(r"\d\.\d", "", sentence)):
                *body, last = (match["word"] for match in WORD.finditer(sentence))
                is_noun = last in nouns and len(last) > 1 and last[-1] not in "다요어아야해지자까"
                if not is_noun and not NOT_A_VERB.search(last):
                    yield [*body, last]


def examples(sentences: list[list[str]], typist: Typist) -> Iterator[tuple[list[int], bool]]:
    """Sentences are joined at random, a few to a line. Each space in the line is one example."""
    shuffled = typist.generator.sample(sentences, len(sentences))
    for first in range(0, len(shuffled), 5):
        words: list[str] = []
        ends = set()
        for sentence in shuffled[first : first + 5]:
            words += typist.retype(sentence) if typist.generator.random() < RETYPED else sentence
            ends.add(len(words) - 1)
        if typist.generator.random() < AFTERTHOUGHTS:  # 보고 싶다 너를
            inner = [word for index, word in enumerate(words) if index not in ends]
            ends.remove(len(words) - 1)
            words.append(typist.generator.choice(inner or typist.nouns))
        for index in range(len(words) - 1):
            yield slots(words, index), index in ends


def fit(sentences: list[list[str]], typist: Typist, passes: int = PASSES) -> NDArray[np.int8]:
    """Each pass joins the sentences afresh."""
    return logistic_regression(
        (e for _ in range(passes) for e in examples(sentences, typist)), SLOTS
    )


def logistic_regression(stream: Iterator[tuple[list[int], bool]], size: int) -> NDArray[np.int8]:
    """By AdaGrad. An example is the slots of its features, and its answer."""
    weights, squares = np.zeros(size), np.full(size, 0.1)
    while batch := list(islice(stream, BATCH)):
        active, answers = map(np.array, zip(*batch, strict=True))  # [batch, features], [batch]
        errors = 1 / (1 + np.exp(-weights[active].sum(axis=1))) - answers
        used, where = np.unique(active.ravel(), return_inverse=True)
        gradient = np.bincount(where, errors.repeat(active.shape[1]))
        squares[used] += gradient**2
        weights[used] -= RATE * gradient / np.sqrt(squares[used])
    return (weights / STEP).round().clip(-127, 127).astype(np.int8)


def train(folder: Path) -> NDArray[np.int8]:
    """A first model finds the sentences that hide a second one, and the last leaves them out."""
    nouns, stems = read_words(folder)
    typist = Typist(nouns, stems, random.Random(0))
    texts = pd.concat(pd.read_csv(folder / f"{n}.csv.gz", keep_default_na=False) for n in FILES)
    texts = texts.drop_duplicates("ko")
    is_edited = texts.source.isin(EDITED)
    edited = list(sentences_of(texts.ko[is_edited], set(nouns)))
    others = list(sentences_of(texts.ko[~is_edited], set(nouns)))

    first = fit(edited + others, typist, passes=1)
    single = [
        words
        for words in others
        if all(first[slots(words, index)].sum() * STEP < SUSPECT for index in range(len(words) - 1))
    ]
    return fit(edited + single, typist)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    np.save(WEIGHTS, train(Path(sys.argv[1])))
