"""Where Korean sentences end, even with no full stop: the last word's ending nearly always shows.

A logistic regression reads the words round each space. core/training/sentence_ends.py trains it.
"""

import functools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("korean_ends.npy")
SLOTS = 2**19  # features are hashed, so the model needs no list of them
STEP = 1 / 24  # a weight is stored as a whole number of these, in one byte
CAUTION = 0.5  # the log-odds that a cut needs: a false one does more harm than a missed one
# Added to the log-odds of an end. The training sentences have no emoticons or ellipses.
AFTER_TRAIL, AFTER_ELLIPSIS = 1.0, 10.0

# ㅠㅠ, ~, ^^, emoji and a short aside in brackets belong to the sentence before them.
EMOTICON = r"(?:[ㄱ-ㅣ~∼^;♡♥★☆♪♬\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]|:-?[)(D]|>[_.]?<)"
ASIDE = r"\([가-힣?][^()\n.=]{1,30}\)(?![가-힣])"
TRAIL = re.compile(rf"(?: ?(?:{EMOTICON}(?:[._]?{EMOTICON}|[.!?])*+|{ASIDE}[.!?]*+))*+")
WORD = re.compile(
    rf"(?P<word>[가-힣]+|[^\W가-힣ㄱ-ㅣ]+|\n|[.!?](?= ))"
    rf"(?P<trail>(?: ?\.\.++[!?]*+)?{TRAIL.pattern})"
)
ENCLOSED = re.compile(
    r""""[^"\n]{1,300}"|(?<!\w)'[^'\n]{1,300}'|\([^()\n]{1,300}\)|[「『][^「『」』\n]{1,300}[」』]"""
)
GOES_ON = re.compile(r"[가-힣,.]| (?:이?라[고며는면]|하[고며는면]|하면서|[고며])\s")


def korean_ends(text: str, marked: Sequence[int]) -> list[int]:
    """The ends of sentences, in order. `marked` are those that the punctuation suggests."""
    ends = set(_past_trails(text, [end for end in marked if not _is_pause(text, end)]))
    guessed = _guessed_ends(text, len(ends)) - ends
    for enclosed in ENCLOSED.finditer(text):
        within = range(enclosed.start() + 1, enclosed.end())
        guessed.difference_update(within)
        # An aside, or a quotation that is a part of the sentence round it, stays whole.
        if enclosed[0][0] == "(" or GOES_ON.match(text, enclosed.end()):
            ends.difference_update(within)
    return sorted(ends | guessed)


def features(before: str, word: str, after: str, then: str) -> list[str]:
    """What the model knows of the space after `word`. A missing neighbour is empty."""
    letters = unicodedata.normalize("NFD", f" {word}")  # so that 했음 and 갔음 share ㅆ음
    last, opening = word[-1], unicodedata.normalize("NFD", after[:1])[:2]
    return [
        "always",
        *(f"ending {size} {letters[-size:]}" for size in range(1, 10)),
        f"word {word}",
        f"size {min(len(word), 4)} {last}",
        f"before {before[-1:]} {last}",
        f"before two {before[-1:]} {word[-2:]}",
        f"before word {before[-2:]} {word}",
        f"after {after}",
        f"after opens {after[:2]}",
        f"after ends {after[-1:]} {not then}",
        f"after is last {not then}",
        f"after closes {unicodedata.normalize('NFD', after)[-1:]} {not then}",
        f"pair {last} {after}",
        f"pair opens {last} {opening}",
        f"pair opens two {last} {after[:2]}",
        f"pair two {word[-2:]} {after[:1]}",
        f"pair ends {last} {after[-1:]}",
    ]


def slots(words: Sequence[str], index: int) -> list[int]:
    """Which weights count for the space after words[index]."""
    before, word, after, then = (
        words[i] if 0 <= i < len(words) else "" for i in range(index - 1, index + 3)
    )
    return [crc32(name.encode()) % SLOTS for name in features(before, word, after, then)]


def _guessed_ends(text: str, stops: int) -> set[int]:
    found = list(WORD.finditer(text))
    words = [match["word"].strip("\n.!?") for match in found]  # empty where a sentence is over
    places, log_odds = [], []
    for index, match in enumerate(found[:-1]):
        trail = match["trail"]
        if words[index] and words[index + 1] and _could_end(match):
            bonus = AFTER_ELLIPSIS if ".." in trail else AFTER_TRAIL if trail else 0
            places.append(match.end())
            log_odds.append(_weights()[slots(words, index)].sum() * STEP + bonus)

    # A writer who nearly always types a stop has probably not left one out.
    unmarked = sum(odds > 0 for odds in log_odds)
    needed = CAUTION + math.log((unmarked + stops + 1) / (unmarked + 1))
    return {place for place, odds in zip(places, log_odds, strict=True) if odds > needed}


def _could_end(match: re.Match[str]) -> bool:
    word, trail, following = match["word"], match["trail"], match.string[match.end()]
    is_apart = following.isspace() or (bool(trail) and following.isalnum())
    return is_apart and (".." in trail or "가" <= word[0] <= "힣")


def _is_pause(text: str, end: int) -> bool:
    """An ellipsis may be a pause or an end, so the model decides."""
    return text.endswith("..", 0, end) and text[max(0, end - 30) : end].rstrip(". ")[-1:].isalnum()


def _past_trails(text: str, ends: Sequence[int]) -> Iterator[int]:
    reached = 0
    for end in ends:
        if end > reached and (trail := TRAIL.match(text, end)):
            yield (reached := trail.end())


@functools.cache
def _weights() -> NDArray[np.int8]:
    weights: NDArray[np.int8] = np.load(WEIGHTS)
    return weights
