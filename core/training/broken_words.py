"""Make the word list and the model that rejoin the words which a margin cut.

python -m core.training.broken_words DATA
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from core.files.tables import read_columns
from core.text.broken_words import HANGUL_WORD, KOREAN_WEIGHTS, SLOTS, slots
from core.text.cleaning import normalize
from core.text.languages import ENGLISH_WORDS
from core.training.corpus import is_blocked
from core.training.sentence_ends import FILES, logistic_regression

# Edited text only, as reviews and forums spell "wellkept" too.
ENGLISH = {"headlines/open_news_train": "headline", "translation/train": "en"}
ENGLISH |= {"translation/lexicon": "en"}
FEWEST_USES = 4


def cuts_of(texts: Iterable[str]) -> Iterator[tuple[list[int], bool]]:
    """Every place between two syllables where a line could end, and whether it is within a word."""
    for text in texts:
        for run in re.findall("[가-힣]+(?: [가-힣]+)*", normalize(text)):
            words = HANGUL_WORD.findall(run)
            yield from ((slots(*pair), False) for pair in pairwise(words))
            yield from ((slots(w[:i], w[i:]), True) for w in words for i in range(1, len(w)))


def main(data: Path) -> None:
    def column(file: str, name: str) -> list[str]:
        return read_columns(data / f"{file}.csv.gz", {name: [name]})[name]

    english = " ".join(text for file, name in ENGLISH.items() for text in column(file, name))
    uses = Counter(re.findall(r"\b[a-z]{2,}\b", english.lower()))
    words = [word for word, count in uses.items() if count >= FEWEST_USES and not is_blocked(word)]
    ENGLISH_WORDS.write_text("\n".join(sorted(words)) + "\n", "utf-8")

    files = [f"translation/{name}" for name in (*FILES, "lexicon")]
    korean = sorted({text for file in files for text in column(file, "ko")})
    random.Random(0).shuffle(korean)
    np.save(KOREAN_WEIGHTS, logistic_regression(cuts_of(korean), SLOTS))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
