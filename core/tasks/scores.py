"""ROUGE and BLEU in percent, kept up row by row, so that a long file need not be held.

They are written out because rouge-score and sacreBLEU cannot run in a browser.
"""

import functools
import html
import math
import re
from collections import Counter
from collections.abc import Sequence

import snowballstemmer

from core.text import okt
from core.text.cleaning import normalize
from core.text.languages import HANGUL

# sacreBLEU's "13a" rules set every mark apart, but for the stop or comma inside a number.
APART = re.compile(r"""([!-&(-+/:-@\[-`{-~]|(?<![0-9])[.,]|[.,](?![0-9])|(?<=[0-9])-)""")
BLEU_ORDERS = 4


class RunningRouge:
    """The mean F score of the words, and of the pairs of words, that two texts share (Lin 2004)."""

    def __init__(self) -> None:
        self._sums, self._rows = {1: 0.0, 2: 0.0}, 0
        self._stem = functools.lru_cache(50_000)(snowballstemmer.stemmer("porter").stemWord)

    def add(self, output: str, reference: str) -> None:
        ours, theirs = self._stems(output), self._stems(reference)
        for order in self._sums:
            written, wanted = _ngrams(ours, order), _ngrams(theirs, order)
            shared = (written & wanted).total()
            self._sums[order] += 2 * shared / max(written.total() + wanted.total(), 1)
        self._rows += 1

    def scores(self) -> dict[str, float]:
        sums = self._sums if self._rows else {}
        return {f"ROUGE-{n}": round(100 * total / self._rows, 1) for n, total in sums.items()}

    def _stems(self, text: str) -> list[str]:
        if HANGUL.search(text := normalize(text)):
            return [w.lower() for w, part in okt.tag(text, stem=True) if part != "Punctuation"]
        words = re.findall(r"[^\W_]+", text.lower())
        return [self._stem(word) if len(word) > 3 else word for word in words]


class RunningBleu:
    """The geometric mean of four n-gram precisions, less for a short answer (Papineni 2002)."""

    def __init__(self) -> None:
        self._matched, self._written = [0] * BLEU_ORDERS, [0] * BLEU_ORDERS
        self._reference_length = 0

    def add(self, output: str, reference: str) -> None:
        ours, theirs = _words_and_marks(output), _words_and_marks(reference)
        self._reference_length += len(theirs)
        for index in range(BLEU_ORDERS):
            written = _ngrams(ours, index + 1)
            self._matched[index] += (written & _ngrams(theirs, index + 1)).total()
            self._written[index] += written.total()

    def scores(self) -> dict[str, float]:
        if not (any(self._matched) and all(self._written)):
            return {"BLEU": 0.0} if self._reference_length else {}
        log_precision, smoothing = 0.0, 1.0
        for matched, written in zip(self._matched, self._written, strict=True):
            if not matched:  # count a half, then a quarter, so that one zero does not make all 0
                smoothing /= 2
            log_precision += math.log((matched or smoothing) / written) / BLEU_ORDERS
        log_brevity = min(0, 1 - self._reference_length / self._written[0])
        return {"BLEU": round(100 * math.exp(log_brevity + log_precision), 1)}


def _words_and_marks(text: str) -> list[str]:
    return APART.sub(r" \1 ", html.unescape(normalize(text)).lower()).split()


def _ngrams(words: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[i : i + order]) for i in range(len(words) - order + 1))
