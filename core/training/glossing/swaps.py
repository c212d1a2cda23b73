"""Put other names, numbers and nouns into a pair, on both sides.

A network that sees `Tom` a thousand times learns to write `Tom`. If the name is new each time, all
that it can learn is to copy the gloss.
"""

import random
from collections.abc import Sequence

from core.text.dictionary import numbers
from core.text.dictionary.analysis import RARE, Dictionary, Part
from core.text.dictionary.entries import Entry
from core.text.dictionary.hangul import final_of, is_syllable
from core.text.dictionary.inflection import inflect
from core.text.dictionary.romanization import (
    NAME_SYLLABLES,
    SURNAMES,
    full_name,
    given_name,
    romanize,
)
from core.training.glossing.alignment import Link, Role, align

SWAP_RATES = {
    "person": 0.6,
    "place": 0.4,
    "name": 0.25,
    "noun": 0.12,
    "plural": 0.12,
    "number": 0.6,
}
LONE_WORD_RATE = 0.012  # of pairs give way to one word, as people look single words up
# After a consonant, and after a vowel.
PARTICLES = (
    *(("이" + rest, rest) for rest in ("랑", "야", "라", "나", "다", "네", "지", "고", "니")),
    *(("이에", "예"), ("이었", "였"), ("으로", "로"), ("은", "는"), ("을", "를"), ("과", "와")),
)
COMMON_SURNAMES = "김김김김이이이박박최정" + "".join(SURNAMES)
RANGES = {"살": (2, 45), "시": (2, 12), "월": (1, 12), "학년": (1, 4), "분": (2, 59), "일": (2, 30)}
CURRENCIES = {"달러": ("dollar", "dollars", "bucks"), "엔": ("yen",), "원": ("won",)}
ARTICLES = ("a", "an", "the")


class Swapper:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        entries = map(Entry.parse, dictionary.entries.lines)
        nouns = [e for e in entries if e.joint == "noun" and e.glosses and len(e.stem) > 1]
        self.nouns = [entry for entry in nouns if entry.glosses[0].kind == "noun"]
        self.nouns += 5 * [entry for entry in self.nouns if entry.cost < RARE]
        self.names = [entry for entry in nouns if entry.glosses[0].kind == "name"]

    def vary(
        self, words: Sequence[str], english: Sequence[str], rng: random.Random
    ) -> tuple[list[str], list[str]]:
        if rng.random() < LONE_WORD_RATE:
            role: Role = rng.choice(("noun", "noun", "noun", "place", "person"))
            word, gloss = self._word(Link(role, 0, 0, 1), Part("", ""), [], rng)
            return word.split(), [*gloss.split(), "."]
        parts = self.dictionary.read(words)
        korean = [part.text for part in parts]
        slots = list(english)  # a slot may come to hold several words, or none
        for link in align(parts, english):
            part, swapped = parts[link.part], rng.random() < SWAP_RATES[link.role]
            if (
                link.role == "number"
            ):  # swapped or not, the English is to spell it as the gloss does
                written = _number(link, parts, korean, slots, rng) if swapped else None
                written = written or part.glosses[0].english
            elif swapped and (not part.ending or is_syllable(part.ending[0])):
                korean[link.part], written = self._word(link, part, slots, rng)
            else:
                continue
            slots[link.start : link.end] = [written] + [""] * (link.end - link.start - 1)
        if slots == list(english):
            return list(words), slots
        return " ".join(korean).split(), " ".join(slots).split()

    def _word(
        self, link: Link, part: Part, slots: list[str], rng: random.Random
    ) -> tuple[str, str]:
        role, draw = link.role, rng.random()
        if role == "noun" and draw < 0.4 and link.start and slots[link.start - 1] in ARTICLES:
            role, slots[link.start - 1] = rng.choice(("person", "person", "name", "number")), ""
            draw = rng.random()
        if role == "number":
            numeral = _numeral(_price(rng), "원", rng)
            price = _with_particle(f"{numeral} 원", part.ending, rng)
            return price, f"{numbers.in_english(numeral)} won"
        if role == "person":
            return _person(part.ending, rng)
        entry = rng.choice(self.nouns if role in ("noun", "plural") else self.names)
        stem, english = entry.stem, entry.glosses[0].english
        if role in ("noun", "plural") and rng.random() < 0.25:  # a compound of two nouns
            modifier = rng.choice(self.nouns)
            stem, english = f"{modifier.stem} {stem}", f"{modifier.glosses[0].english} {english}"
        if role == "plural":
            *first, last = english.split()
            english = " ".join([*first, inflect(last, "-s")])
        elif draw > (0.5 if role == "name" else 0.92):  # typed in Latin letters
            stem = english = rng.choice((english, english, english.upper()[:3])).split()[0]
        elif draw < (0.3 if role == "place" else 0.05):  # in no dictionary
            stem = rng.choice(self.nouns).stem[0] + rng.choice(self.names).stem[-2:]
            english = romanize(stem)
        return _with_particle(stem, part.ending, rng), english


def _person(ending: str, rng: random.Random) -> tuple[str, str]:
    stem = "".join(rng.choices(NAME_SYLLABLES, k=2))
    if rng.random() < 0.45:
        stem = rng.choice(COMMON_SURNAMES) + stem
    english = full_name(stem) if len(stem) == 3 else given_name(stem)
    if ending in ("은", "는", "이", "가", "을", "를", "의", "에게", "한테", "도"):
        draw = rng.random()
        stem += (
            " 씨"
            if draw < 0.15
            else "이"
            if draw < 0.6 and len(stem) == 2 and final_of(stem)
            else ""
        )
    elif not ending and len(stem) == 2 and rng.random() < 0.5:  # calling a friend
        stem += "아" if final_of(stem) else "야"
    return _with_particle(stem, ending, rng), english


def _with_particle(stem: str, ending: str, rng: random.Random) -> str:
    is_closed = bool(final_of(stem)) if is_syllable(stem[-1]) else rng.random() < 0.5
    if ending in ("이", "가"):
        return stem + ("이" if is_closed else "가")
    for closed, opened in PARTICLES:
        for old in (closed, opened):
            if ending.startswith(old):
                return stem + (closed if is_closed else opened) + ending.removeprefix(old)
    return stem + ending


def _number(
    link: Link, parts: Sequence[Part], korean: list[str], slots: list[str], rng: random.Random
) -> str | None:
    """Write another number into the Korean, and return its English."""
    old = numbers.value_of(parts[link.part].stem)
    unit = parts[link.part + 1] if link.part + 1 < len(parts) else Part("", "")
    counter, following = unit.stem, slots[link.end].lower() if link.end < len(slots) else ""
    if not old or (old == 1 and counter not in RANGES) or counter not in numbers.COUNTERS:
        return None
    if ":" in parts[link.part].glosses[0].english:
        return None
    value = rng.randint(*RANGES.get(counter, (max(2, old // 2), max(12, old * 3 // 2))))
    if counter == "년" and old > 1000:
        value = rng.randint(1950, 2035)
    suffix = ""
    if counter in CURRENCIES and (following in CURRENCIES[counter] or slots[link.start - 1] == "$"):
        slots[link.end if following in CURRENCIES[counter] else link.start - 1] = ""
        value, counter, suffix = _price(rng), "원", " won"
        korean[link.part + 1] = _with_particle(counter, unit.ending, rng)
    numeral = _numeral(value, counter, rng)
    korean[link.part] = numeral
    if counter == "시" and is_syllable((unit.ending or "시")[0]) and rng.random() < 0.35:
        minutes = rng.choice((30, 30, *range(5, 60, 5)))
        said = "반" if minutes == 30 and rng.random() < 0.5 else f"{_numeral(minutes, '분', rng)}분"
        korean[link.part + 1] = "시 " + _with_particle(said, unit.ending, rng)
        if following == "o'clock":
            slots[link.end] = ""
        return f"{value}:{minutes:02}"
    return numbers.in_english(numeral, counter) + suffix


def _price(rng: random.Random) -> int:
    return rng.randint(1, 99) * rng.choice((100, 500, 1000))


def _numeral(value: int, counter: str, rng: random.Random) -> str:
    if rng.random() < 0.5 or value >= 10**8 or counter == "월":
        return str(value)
    if counter in numbers.NATIVE_COUNTERS and value < 100:
        tens, ones = divmod(value, 10)
        native = ("", *numbers.NATIVE_TENS)[tens] + ("", *numbers.NATIVE_ONES)[ones]
        return "스무" if value == 20 else native
    return _sino(value) if value != 2 else "2"


def _sino(value: int) -> str:
    for sign, unit in (("만", 10**4), ("천", 1000), ("백", 100), ("십", 10)):
        if value >= unit:
            count, rest = divmod(value, unit)
            return (_sino(count) if count > 1 else "") + sign + _sino(rest)
    return ("", *numbers.SINO_DIGITS)[value]
