"""Type a Korean sentence as one does on a phone."""

import random
import unicodedata

from core.text.dictionary.analysis import SLIPS
from core.text.dictionary.hangul import attach

SLIP_RATE, MISSING_SPACE_RATE = 0.05, 0.03  # of sentences


def mistype(words: list[str], rng: random.Random) -> list[str]:
    words, place = list(words), rng.randrange(len(words))
    if rng.random() < SLIP_RATE:
        spelt = unicodedata.normalize("NFD", words[place])
        if slips := [(typed, meant) for typed, meant in SLIPS if meant and meant in spelt]:
            typed, meant = rng.choice(slips)
            before, _, after = spelt.rpartition(meant)
            words[place] = attach(before, typed + after)
    if rng.random() < MISSING_SPACE_RATE and all(map(str.isalnum, words[place : place + 3])):
        words[place : place + 3] = ["".join(words[place : place + 3])]
    return words
