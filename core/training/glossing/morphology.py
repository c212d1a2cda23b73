"""Learn Korean's endings, and how common each headword is, from text with no annotation.

Each word of the text is some headword with some ending. Expectation-maximization shares the word
out among its possible cuts, and counts again. A true ending turns up after many different stems.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from core.text.dictionary.entries import Entry, joint_after
from core.text.dictionary.hangul import cuts
from core.training.glossing.conjugation import shapes

ROUNDS, FEWEST_STEMS, SUFFIX_SHARE = 4, 3, 0.02
SHARE_OF_SHAPE = {"stem": 0.55, "infinitive": 0.45, "short": 0.25}
# What follows a noun starts with a particle or the copula. Otherwise 하다 would pass for one.
AFTER_NOUN = re.compile(
    "$|[ᆫᆯᆸ이가은는을를의에엔와과도만로으랑들님씨입인일임였예야요여라란나다든께뿐쯤씩네죠지고면]"
    "|한테|하고|부터|까지|처럼|보다|밖에|마다|마저|조차|대로|끼리|짜리|거든|잖|겠"
)


class Headword(NamedTuple):
    stem: str  # a verb's is without 다
    joint: str  # noun, bare or verb

    def shapes(self) -> list[tuple[str, str]]:
        return shapes(self.stem) if self.joint == "verb" else [(self.stem, self.joint)]


Ending = tuple[str, str]  # the joint that it follows, and its text


class Morphology(NamedTuple):
    counts: dict[Headword, float]  # in the text, plus the prior
    endings: list[Entry]
    headword_of: dict[str, Headword]  # the likeliest, for each word of the text that has one


def learn_morphology(words: Counter[str], priors: Mapping[Headword, float]) -> Morphology:
    readings = _readings(words, priors)
    counts = dict(priors)
    support = _support([reading for options in readings.values() for reading in options])
    probability = _by_joint({ending: float(stems) for ending, stems in support.items()})
    for _ in range(ROUNDS):
        totals, ending_counts, chosen = dict(priors), defaultdict[Ending, float](float), {}
        for word, options in readings.items():
            weights = [counts[head] * probability.get(ending, 0) for head, ending in options]
            if total := sum(weights):
                chosen[word] = options[weights.index(max(weights))]
                for (head, ending), weight in zip(options, weights, strict=True):
                    totals[head] += words[word] * weight / total
                    # The root keeps one very common word from making an ending of its own.
                    ending_counts[ending] += math.sqrt(words[word]) * weight / total
        counts, support = totals, _support(list(chosen.values()))
        probability = _by_joint({ending: ending_counts[ending] for ending in support})
    for (joint, text), chance in list(probability.items()):
        for suffix in "님들" if joint == "noun+" else ():  # any particle may follow these
            for before in ("noun", "noun+"):
                probability.setdefault((before, suffix + text), chance * SUFFIX_SHARE)
    endings = [Entry("-" + text, joint, -math.log(p)) for (joint, text), p in probability.items()]
    return Morphology(counts, endings, {word: head for word, (head, _) in chosen.items()})


def _readings(
    words: Counter[str], headwords: Mapping[Headword, float]
) -> dict[str, list[tuple[Headword, Ending]]]:
    by_shape = defaultdict(list)
    for head in headwords:
        for shape, joint in head.shapes():
            by_shape[shape].append((head, joint_after(shape, joint)))
    return {
        word: [
            (head, (joint, ending))
            for stem, ending in cuts(word)
            for head, joint in by_shape.get(stem, ())
            if head.joint == "verb" or AFTER_NOUN.match(ending)
        ]
        for word in words
    }


def _support(readings: list[tuple[Headword, Ending]]) -> dict[Ending, int]:
    """How many stems each ending follows. A noun of one syllable begins too many other words."""
    stems = Counter(
        ending for head, ending in set(readings) if head.joint == "verb" or len(head.stem) > 1
    )
    return {e: count for e, count in sorted(stems.items()) if count >= FEWEST_STEMS or not e[1]}


def _by_joint(counts: dict[Ending, float]) -> dict[Ending, float]:
    """Probabilities. The shapes of a verb share its count between them."""
    totals: dict[str, float] = defaultdict(float)
    for (joint, _), count in counts.items():
        totals[joint] += count / SHARE_OF_SHAPE.get(joint.rstrip("+"), 1)
    return {ending: count / totals[ending[0]] for ending, count in counts.items()}
