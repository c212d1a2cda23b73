"""Make the dictionary from a lexicon and the training pairs."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from core.text.dictionary.entries import Entries, Entry, Gloss
from core.text.dictionary.romanization import is_full_name, is_given_name
from core.training.glossing.lexicon import read_lexicon
from core.training.glossing.morphology import Headword, learn_morphology
from core.training.glossing.senses import English, choose_glosses

Lines = Sequence[Sequence[str]]

NOUN_WITH_PARTICLE = re.compile(
    "([가-힣]+?)(은|는|이|가|을|를|의|에|에서|에게|한테|와|과|이랑|랑|도|으로|로|)"
)
KNOWN_BY_HEART = 1200  # sentences; the network needs no help with so common a word


def build_dictionary(
    lexicon: Iterable[Sequence[str]], korean: Lines, english: Lines, spellings: Mapping[str, str]
) -> Entries:
    """`lexicon` has rows of (Korean, English, source, part of speech, level), main senses first."""
    pairs = {" ".join(en).lower(): (ko, en) for ko, en in zip(korean, english, strict=True)}
    index = English([en for _, en in pairs.values()], spellings)
    rows_of_word = defaultdict(set)
    for row, (line, _) in enumerate(pairs.values()):
        for word in line:
            rows_of_word[word].add(row)
    words = Counter(word for line in korean for word in line if re.fullmatch("[가-힣]+", word))

    senses, priors = read_lexicon(lexicon, spellings)
    explained = learn_morphology(words, priors).headword_of
    for head, gloss in _loanwords(words, explained, rows_of_word, index).items():
        if priors.get(head, 0) < 1:  # a learner's dictionary is right about its own words
            senses.setdefault(head, {}).setdefault(gloss, 0.3)
            priors[head] = 1
    morphology = learn_morphology(words, priors)

    rows_of: dict[Headword, set[int]] = defaultdict(set)
    for word, head in morphology.headword_of.items():
        rows_of[head] |= rows_of_word[word]
    entries, total = list(morphology.endings), sum(morphology.counts.values())
    for head, candidates in senses.items():
        rows, cost = rows_of[head], -math.log(morphology.counts[head] / total)
        glosses: tuple[Gloss, ...] = ()
        if len(rows) < KNOWN_BY_HEART or next(iter(candidates)).kind == "name":
            glosses = choose_glosses(candidates, rows, index)
        entries += [Entry(shape, joint, cost, glosses) for shape, joint in head.shapes()]
    return Entries.of(entries)


def _loanwords(
    words: Iterable[str],
    explained: Mapping[str, Headword],
    rows_of_word: Mapping[str, set[int]],
    english: English,
) -> dict[Headword, Gloss]:
    """Foreign names and loanwords, which a lexicon often lacks: 톰 is Tom."""
    forms = defaultdict(list)
    for word in words:
        if match := NOUN_WITH_PARTICLE.fullmatch(word):
            forms[match[1]].append(word)
    found = {}
    for stem, typed in forms.items():
        others = [explained[w] for w in typed if w in explained and explained[w].stem != stem]
        if len(others) > len(typed) / 2 and len(typed) < 4:
            continue  # it only looks like a noun
        rows = set[int]().union(*(rows_of_word[word] for word in typed))
        is_korean_name = is_full_name(stem) or is_given_name(stem)
        if not is_korean_name and (borrowed := english.borrowed_as(stem, rows)):
            found[Headword(stem, "noun")] = Gloss(
                "noun" if borrowed.islower() else "name", borrowed
            )
    return found
