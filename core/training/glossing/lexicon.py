"""From the rows of a lexicon to headwords, each with the glosses that it might be given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from core.text.dictionary.entries import Gloss
from core.training.glossing.morphology import Headword

Senses = dict[Headword, dict[Gloss, float]]  # each gloss with its prior

NOUNS = ("noun", "bound noun", "proper noun", "pronoun", "numeral", "")
KINDS = {"noun": "noun", "bound noun": "noun", "": "noun", "proper noun": "name"}
# Learners' levels, as counts in the text and as weights of a gloss.
COUNT_OF_LEVEL = {"own": 8, "초급": 8, "중급": 3, "고급": 1, "": 0.4}
WEIGHT_OF_LEVEL = {"own": 2, "초급": 0.5, "중급": 0.45, "고급": 0.35, "": 0.3}
PLAIN_GLOSS = re.compile(r"[A-Za-z][A-Za-z'-]*(?: [A-Za-z][A-Za-z'-]*){0,3}")
FILLER = re.compile(r"^(?:to |be |a |an |the )+(?=\w)| (?:something|someone|oneself)$")
INFLECTED = re.compile(".+[은는을의에가한인운른와야]")


class Row(NamedTuple):
    korean: str
    english: str
    source: str
    pos: str
    level: str


def read_lexicon(
    lexicon: Iterable[Sequence[str]], spellings: Mapping[str, str]
) -> tuple[Senses, dict[Headword, float]]:
    """The senses of each headword, and a prior count of it."""
    rows = [
        Row(korean.replace(" ", ""), FILLER.sub("", english), *more)
        for korean, english, *more in (*_own_rows(), *lexicon)
    ]
    rows = [
        r for r in rows if re.fullmatch("[가-힣]+", r.korean) and PLAIN_GLOSS.fullmatch(r.english)
    ]
    capitals = {(r.korean, r.english.lower()): r.english for r in rows if r.pos == "proper noun"}
    senses: Senses = defaultdict(dict)
    priors: dict[Headword, float] = {}
    ranks = Counter[tuple[str, ...]]()
    for korean, english, source, pos, level in rows:
        if len(korean) > 1 and korean.endswith("다") and pos in ("verb", "adjective", ""):
            head, kind = Headword(korean[:-1], "verb"), pos or "verb"
        elif pos in ("phrase", "verb") or (
            pos not in ("noun", "proper noun") and not level and INFLECTED.fullmatch(korean)
        ):
            continue  # better read as a stem and an ending
        else:
            head = Headword(korean, "noun" if pos in NOUNS else "bare")
            english = _spelt(capitals.get((korean, english.lower()), english), spellings)
            kind = "name" if pos in KINDS and english[0].isupper() else KINDS.get(pos, "other")
        gloss = next((g for g in senses[head] if g.english == english), Gloss(kind, english))
        # A gloss gains by coming early, by being short, and by each source that gives it.
        ranks[korean, source, pos, level] += 1
        weight = WEIGHT_OF_LEVEL.get(level, 0.3) / ranks[korean, source, pos, level] ** 0.7
        senses[head][gloss] = senses[head].get(gloss, 0) + weight * 0.8 ** english.count(" ")
        priors[head] = max(priors.get(head, 0), COUNT_OF_LEVEL.get(level, 1))
    return dict(senses), priors


def _spelt(english: str, spellings: Mapping[str, str]) -> str:
    """With the capitals that the training text gives it, as some lexicons have none."""
    if " " not in english:
        return spellings.get(english.lower(), english)
    usual = " ".join(spellings.get(word, word) for word in english.split())
    return usual if usual.istitle() else english


def _own_rows() -> Iterator[tuple[str, ...]]:
    pos = ""
    for line in Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            pos = line.strip("[]")
        elif not line.startswith("#"):
            for korean, english in re.findall(r"([가-힣]+) ([^,]+)", line):
                yield korean, english, "own", pos, "own"
