"""Cut a typed word into stems and endings: the cheapest path through all its readings (Viterbi).

That one search takes off particles, undoes conjugation, finds names and restores missing spaces.
"""

import functools
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from core.text.dictionary import numbers
from core.text.dictionary.entries import Entries, Entry, Gloss, joint_after
from core.text.dictionary.hangul import attach, cuts, final_of, is_syllable
from core.text.dictionary.romanization import (
    NAME_SYLLABLES,
    SURNAMES,
    full_name,
    given_name,
    is_given_name,
    romanize,
)

LONGEST_WORD = 10  # syllables of one stem with its ending
# Costs of what the dictionary does not list, on its own scale: a rare word costs about 15.
MISSING_SPACE, TYPO, RARE = 3.5, 7, 11.5
NUMBER, COUNT, SHORT_COUNT = 11, 5.5, 13  # alone; with a counter; like 사원, which is also a word
GIVEN_NAME, FULL_NAME, UNKNOWN, UNKNOWN_SYLLABLE = 16, 16.5, 11, 4.5
RIVAL = 1.5  # how much more a second reading may cost, and still add its gloss
FOREIGN = re.compile(r"[^\W\d가-힣][^가-힣]*|[^가-힣]")
# Letters that sound alike or are typed for one another, as (typed, meant), in decomposed Hangul.
SLIPS = [
    *zip("ᆺᅢᅦᅬᅫᅰᅨᅧᅮᅣᅵᆫᆭᇂᆸᆨᄁᄄᄊᄍ", "ᆻᅦᅢᅫᅬᅫᅤᅭᅩᅡᅴᆭᆫᆨᆹᆩᄀᄃᄉᄌ", strict=True),
    *((typed, final + "ᄋ") for typed, final in zip("ᄀᄂᄅᄆᄊᄋ", "ᆨᆫᆯᆷᆻᇂ", strict=True)),
    ("ᆼ", ""),
]


class Part(NamedTuple):
    text: str  # as typed
    stem: str
    ending: str = ""
    glosses: tuple[Gloss, ...] = ()


Reading = tuple[float, tuple[Part, ...]]  # its cost, and its parts
NO_READING: Reading = (math.inf, ())


class Dictionary:
    def __init__(self, entries: Entries, remembered: int | None = 2**12) -> None:
        """Training meets the same words again and again, and remembers them all."""
        remember = functools.lru_cache(remembered)
        self.entries, self._find = entries, remember(entries.find)
        self.analyse, self._one_word = remember(self._analyse), remember(self._cheapest)
        self._is_count = remember(self._counts)

    def read(self, words: Sequence[str]) -> list[Part]:
        parts = [part for chunk in self._chunks(words) for part in self.analyse(chunk)]
        return self._with_compounds(_with_clock_times(parts))

    def _analyse(self, typed: str) -> tuple[Part, ...]:
        best: list[Reading] = [(0, ())]  # of each beginning of the word; it keeps its last parts
        places = [0]  # where a word may begin. A run of digits or foreign letters is one step
        for end in range(1, len(typed) + 1):
            options = [NO_READING]
            if _may_part(typed, end):
                for start in {0, *places[-LONGEST_WORD:]}:
                    cost, parts = self._one_word(typed[start:end])
                    options.append((best[start][0] + cost + MISSING_SPACE * bool(start), parts))
            best.append(min(options))
            places += [end] * (best[end][0] < math.inf)
        cost, parts = best[-1][0], tuple[Part, ...]()
        while cost < math.inf and (left := len(typed) - sum(len(part.text) for part in parts)):
            parts = best[left][1] + parts
        if len(typed) <= LONGEST_WORD and not (len(parts) == 1 and self._find(parts[0].stem)):
            cost, parts = min([(cost, parts), *self._corrected(typed)])
        return tuple(p._replace(text=p.text.strip()) for p in parts) or (Part(typed, typed),)

    def _cheapest(self, text: str) -> Reading:
        listed = _with_rival(sorted(self._listed(text)))
        return min([listed, *self._counted(text), *self._unlisted(text)])

    def _ending_cost(self, stem: str, joint: str, ending: str) -> float:
        # How a foreign word or a digit ends cannot be seen, so it takes either form of a particle.
        joints = [joint_after(stem, joint)] if is_syllable(stem[-1]) else [joint, joint + "+"]
        costs = (entry.cost for entry in self._find("-" + ending) if entry.joint in joints)
        return min(costs, default=math.inf)

    def _listed(self, text: str) -> Iterator[Reading]:
        for stem, ending in cuts(text) if len(text) <= LONGEST_WORD else ():
            for entry in self._find(stem) if self._find("-" + ending) else ():
                if entry.joint == "bare" and not text.startswith(stem):
                    continue  # no ending fuses into an adverb: 매운 is from 맵다, and not from 매우
                cost = entry.cost + self._ending_cost(stem, entry.joint, ending)
                yield cost, (Part(text, stem, ending, entry.glosses + _as_name(entry)),)

    def _counted(self, text: str) -> Iterator[Reading]:
        """A numeral, and its counter if it has one."""
        for numeral, counters in numbers.numerals_at(text):
            rest = text[len(numeral) :]
            cost = SHORT_COUNT if numeral.isalpha() and len(numeral) == 1 else COUNT
            if numeral[0].isdigit() or len(numeral) > 1:
                gloss = Gloss("number", numbers.in_english(numeral))
                ending_cost = self._ending_cost(numeral, "noun", rest)
                yield NUMBER + ending_cost, (Part(text, numeral, rest, (gloss,)),)
            for counter, ending in cuts(rest.lstrip()) if len(rest) <= LONGEST_WORD else ():
                # 이 is far more often `this` than `two`.
                if counter in counters and (numeral != "이" or counter not in "분번주일점도세쪽"):
                    gloss = Gloss("number", numbers.in_english(numeral, counter))
                    unit = (Gloss("noun", counters[counter]),) if counters[counter] else ()
                    yield (
                        cost + self._ending_cost(counter, "noun", ending),
                        (Part(numeral, numeral, "", (gloss,)), Part(rest, counter, ending, unit)),
                    )

    def _unlisted(self, text: str) -> Iterator[Reading]:
        """A foreign word stays as it is. Any other is taken for a name, and romanized."""
        if foreign := FOREIGN.match(text):
            stem, ending = foreign[0], text[foreign.end() :]
            glosses = (Gloss("name", stem),) if stem[0].isalpha() else ()
            cost = RARE if glosses else 2 * RARE
            yield (
                cost + self._ending_cost(stem, "noun", ending),
                (Part(text, stem, ending, glosses),),
            )
        for end in range(1, min(len(text), LONGEST_WORD) + 1):
            stem, ending = text[:end], text[end:]
            if not is_syllable(stem[-1]):
                break
            if not self._find("-" + ending) and ending[:1] not in ("이", "아"):
                continue
            spell: Callable[[str], str]
            cost, spell = UNKNOWN + UNKNOWN_SYLLABLE * end, romanize
            ending_cost = self._ending_cost(stem, "noun", ending)
            if is_given_name(stem):
                cost, spell = GIVEN_NAME, given_name
                if final_of(stem) and ending[:1] in ("이", "아"):  # as friends say it: 지훈이는
                    ending_cost = min(ending_cost, self._ending_cost("이", "noun", ending[1:]))
            elif end == 3 and stem[0] in SURNAMES:
                usual = sum(syllable in NAME_SYLLABLES for syllable in stem[1:])
                if usual:
                    cost, spell = FULL_NAME + UNKNOWN_SYLLABLE * (2 - usual), full_name
                    if not ending and stem[-1] in "가은이의도아":  # likelier a particle: 현우가
                        cost += MISSING_SPACE
            if ending_cost < math.inf:
                yield cost + ending_cost, (Part(text, stem, ending, (Gloss("name", spell(stem)),)),)

    def _corrected(self, typed: str) -> Iterator[Reading]:
        """The dictionary's words that are one slip away."""
        spelt = unicodedata.normalize("NFD", typed)
        for slip, meant in SLIPS:
            for found in re.finditer(slip, spelt):
                word = attach(spelt[: found.start()], meant + spelt[found.end() :])
                for cost, (part,) in self._listed(word):
                    yield cost + TYPO, (part._replace(text=typed),)

    def _chunks(self, words: Sequence[str]) -> Iterator[str]:
        """The words, but a number stays in one piece with its counter: 사천 오백 원."""
        start = 0
        while start < len(words):
            longer = range(min(start + 4, len(words)), start + 1, -1)
            ends = longer if numbers.numerals_at(words[start]) else ()
            end = next((e for e in ends if self._is_count(" ".join(words[start:e]))), start + 1)
            yield " ".join(words[start:end])
            start = end

    def _counts(self, text: str) -> bool:
        return any(cost < math.inf for cost, _ in self._counted(text))

    def _with_compounds(self, parts: list[Part]) -> list[Part]:
        """Two nouns that the dictionary lists as one, such as 인공 지능, share its glosses."""
        for place in range(len(parts) - 1):
            first, second = parts[place : place + 2]
            if not first.ending and min(len(first.stem), len(second.stem)) > 1:
                for entry in self._find(first.stem + second.stem):
                    if entry.joint == "noun" and entry.glosses:
                        parts[place] = first._replace(glosses=())
                        parts[place + 1] = second._replace(glosses=entry.glosses)
        return parts


def _with_rival(readings: list[Reading]) -> Reading:
    """사는 is `live` or `buy`. A reading that is almost as likely as the best adds its gloss."""
    if len(readings) < 2 or readings[1][0] > readings[0][0] + RIVAL:
        return readings[0] if readings else NO_READING
    (cost, (best,)), (_, (rival,)) = readings[:2]
    own = [gloss.english for gloss in best.glosses[:2]]
    more = tuple(gloss for gloss in rival.glosses[:1] if own and gloss.english not in own)
    return cost, (best._replace(glosses=best.glosses[: 3 - len(more)] + more),)


def _may_part(typed: str, place: int) -> bool:
    """A run of digits or of foreign letters is never cut."""
    pair = typed[place - 1 : place + 1]
    return len(pair) < 2 or any(map(is_syllable, pair)) or (pair[0].isdigit() and pair[1].isalpha())


def _as_name(entry: Entry) -> tuple[Gloss, ...]:
    """지수 is an index, and also Jisu. The network chooses."""
    is_common_noun = entry.joint == "noun" and all(kind != "name" for kind, _ in entry.glosses)
    if is_common_noun and entry.cost > RARE and is_given_name(entry.stem):
        return (Gloss("name", given_name(entry.stem)),)
    return ()


def _with_clock_times(parts: list[Part]) -> list[Part]:
    """열 시 삼십 분 and 10시 반 are both 10:30."""
    for place in range(len(parts) - 2):
        hour, unit, *after = parts[place : place + 4]
        if unit.text != "시" or not is_number(hour):
            continue
        if after[0].stem == "반":
            minutes, after = 30, after[:1]
        elif is_number(after[0]) and after[-1].stem == "분":
            minutes = numbers.value_of(after[0].stem) or 0
        else:
            continue
        time = Gloss("number", f"{numbers.value_of(hour.stem)}:{minutes:02}")
        silent = [part._replace(glosses=()) for part in (unit, *after)]
        parts[place : place + 2 + len(after)] = [hour._replace(glosses=(time,)), *silent]
    return parts


def is_number(part: Part) -> bool:
    """Whether it is a whole number."""
    is_numeral = any(kind == "number" for kind, _ in part.glosses)
    return is_numeral and numbers.value_of(part.stem) is not None
