"""Put back together the words that a page's margin cut, as in text copied from a PDF.

core/training/broken_words.py makes the two data files.
"""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from core.text.korean_ends import STEP
from core.text.languages import english_words, stop_words
from core.text.lines import unwrap

KOREAN_WEIGHTS = Path(__file__).with_name("korean_cuts.npy")
SLOTS = 2**18
WORD, HANGUL_WORD = re.compile(r"[^\W_]+"), re.compile("[가-힣]+")
HYPHEN = re.compile(r"[-‐](?<=[^\W_].)( +)(?=([^\W_]+))")
HANGUL_BREAK = re.compile(r"\n(?<=[가-힣]\n)(?=([가-힣]+))")
BEFORE_MARK = re.compile(r"\n(?<=[가-힣]\n)(?=[.,!?)])")
LONGEST_WORD = 30  # letters
# After these the hyphen stands for a word that was left out: "pre- and post-war".
CONJUNCTIONS = {"and", "or", "to", "und", "oder", "og", "och", "eller", "en", "of", "ja", "és"}
SEEN_WHOLE = 3.0  # log-odds, added where another word of the text starts as the joined one would
FEWEST_CUTS = 0.25  # of the breaks; a page that cuts words at all does so at most of them

Gap = tuple[int, int]  # the start and end of some characters that are to go


def unwrap_words(text: str, language: str = "en") -> str:
    """The text with each paragraph on one line, and each word whole."""
    unwrapped = unwrap(text)
    gaps = [found.span() for found in BEFORE_MARK.finditer(text)]
    gaps = sorted([*gaps, *_hyphens(text, unwrapped, language), *_korean_cuts(text, unwrapped)])
    starts, ends = [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(text)]
    return "".join(unwrapped[start:end] for start, end in zip(starts, ends, strict=True))


def _hyphens(text: str, unwrapped: str, language: str) -> Iterator[Gap]:
    """`tem- perature` loses its hyphen, and `well- kept` only its space."""

    @functools.cache
    def own_words() -> set[str]:
        return set(re.findall(r"\w+(?:-\w+)*", " ".join(set(text.split())).lower()))

    for found in HYPHEN.finditer(unwrapped):
        known = english_words() if language in ("en", "ko") else stop_words(language)
        left, right = _word_before(WORD, text, found.start()), found[2]
        whole, compound = (left + right).lower(), f"{left}-{right}".lower()
        is_one_word = whole in own_words() or whole in known
        if is_one_word and compound not in own_words():
            yield found.span()
        elif "\n" in text[found.start() : found.end()] and right not in CONJUNCTIONS:
            is_pair = {left.lower(), right.lower()} <= known or compound in own_words()
            starts_anew = not whole.isalpha() or (right[0].isupper() and not left.isupper())
            yield found.span(1) if is_pair or starts_anew else found.span()


def _korean_cuts(text: str, unwrapped: str) -> list[Gap]:
    """Korean is cut at any syllable with no mark, so a logistic regression guesses where."""
    breaks = [found for found in HANGUL_BREAK.finditer(text) if unwrapped[found.start()] == " "]
    words = set(HANGUL_WORD.findall(text)) if breaks else set()
    beginnings = {word[:size] for word in words for size in range(2, LONGEST_WORD)[: len(word)]}
    cuts = []
    for found in breaks:
        left, right = _word_before(HANGUL_WORD, text, found.start()), found[1][:LONGEST_WORD]
        log_odds = _korean_weights()[slots(left, right)].sum() * STEP
        if log_odds + SEEN_WHOLE * (left + right[0] in beginnings) > 0:
            cuts.append(found.span())
    return cuts if len(cuts) >= FEWEST_CUTS * len(breaks) else []


def slots(left: str, right: str) -> list[int]:
    """Which weights say whether these two runs of syllables are one word."""
    features = [
        *(f"{a} {b} {left[-a:] * bool(a)}|{right[:b]}" for a in range(4) for b in range(4)),
        f"left {left}",
        f"right {right}",
        f"left and one {left}|{right[0]}",
        f"one and right {left[-1]}|{right}",
        f"sizes {min(len(left), 4)} {min(len(right), 4)}",
    ]
    return [crc32(feature.encode()) % SLOTS for feature in features]


def _word_before(word: re.Pattern[str], text: str, end: int) -> str:
    return str(word.findall(text, max(0, end - LONGEST_WORD), end)[-1])


@functools.cache
def _korean_weights() -> NDArray[np.int8]:
    weights: NDArray[np.int8] = np.load(KOREAN_WEIGHTS)
    return weights
