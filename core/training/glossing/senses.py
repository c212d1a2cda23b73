"""Choose a headword's few glosses: those that translators used, or else the lexicon's first."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from core.text.dictionary.entries import Gloss
from core.text.dictionary.inflection import uninflect
from core.text.dictionary.romanization import romanize

PRIOR_SENTENCES = 3  # the lexicon's order counts for as much as this many sentences
LEAST_SCORES = (0.04, 0.07, 0.12)  # for a first, a second and a third gloss
FEW_SENTENCES = 10
FEWEST_SENTENCES, LEAST_DICE, LEAST_LIKENESS = 2, 0.2, 0.81  # to take a word for a loanword
SAME_SOUNDS = str.maketrans("bfvdgcqrz", "ppptkkklj", "aeiouwyh-'")


class English:
    """The English side of the training pairs, indexed by word."""

    def __init__(self, sentences: Sequence[Sequence[str]], spellings: Mapping[str, str]) -> None:
        self.spellings = spellings
        self.sentences = [
            {word.lower() for word in line if word[0].isalpha()} for line in sentences
        ]
        written: dict[str, set[int]] = defaultdict(set)
        for row, words in enumerate(self.sentences):
            for word in words:
                written[word].add(row)
        self.counts = {word: len(rows) for word, rows in written.items()}
        self.rows = defaultdict(set, {word: set(rows) for word, rows in written.items()})
        for word, rows in written.items():
            for base, _ in uninflect(word):
                self.rows[base] |= rows

    def rows_with(self, phrase: str) -> set[int]:
        first, *others = (self.rows.get(word, set()) for word in phrase.lower().split())
        return first.intersection(*others) if others else first

    def borrowed_as(self, stem: str, rows: set[int]) -> str | None:
        """The English word that a Korean one spells out: it shares its rows, and sounds like it."""
        best, best_score = None, 0.0
        for word, count in sorted(Counter(w for row in rows for w in self.sentences[row]).items()):
            dice = 2 * count / (len(rows) + self.counts[word])
            if count >= FEWEST_SENTENCES and dice >= LEAST_DICE:
                likeness = _likeness(romanize(stem).lower(), word)
                if likeness >= LEAST_LIKENESS and dice * likeness > best_score:
                    best, best_score = self.spellings.get(word, word), dice * likeness
        return best


def _likeness(romanized: str, word: str) -> float:
    """Of their consonants. Two of those match too easily, so then the spelling must help."""
    sounds = _consonants(romanized), _consonants(word)
    if len(sounds[1]) < 3 and SequenceMatcher(None, romanized, word).ratio() < 0.4:
        return 0
    return SequenceMatcher(None, *sounds).ratio()


def _consonants(word: str) -> str:
    """Those that Korean tells apart."""
    plain = re.sub(r"c(?=[eiy])|th", "s", word.lower()).replace("ch", "j").replace("x", "ks")
    plain = re.sub(r"(?<=[aeiou])r(?![aeiouy])", "", plain)
    return re.sub(r"(.)\1+", r"\1", plain.translate(SAME_SOUNDS))


def choose_glosses(
    priors: Mapping[Gloss, float], rows: set[int], english: English
) -> tuple[Gloss, ...]:
    """`rows` hold the headword. Each further gloss must explain rows that the others do not."""
    found = {gloss: english.rows_with(gloss.english) for gloss in priors}
    left, chosen = set(rows), list[Gloss]()

    def score(gloss: Gloss) -> float:
        by_chance = len(left) * len(found[gloss]) / len(english.sentences)
        familiar = min(1, 0.5 + math.log1p(len(found[gloss])) / 8)
        expected = PRIOR_SENTENCES * priors[gloss] * familiar
        return (len(left & found[gloss]) - 2 * by_chance + expected) / (len(rows) + PRIOR_SENTENCES)

    for least in LEAST_SCORES:
        used = {gloss.english.lower() for gloss in chosen}
        best = max((g for g in priors if g.english.lower() not in used), key=score, default=None)
        if best is None or (len(chosen) > 1 and len(rows) < FEW_SENTENCES):
            break
        if score(best) < least and (chosen or len(rows) > 3 * FEW_SENTENCES):
            break
        chosen.append(best)
        left -= found[best]
    return tuple(chosen)
