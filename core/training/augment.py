"""Vary a Korean sentence from epoch to epoch: its speech level, and how its words are split."""

import random
import re
from collections.abc import Callable

from core.text.subwords import SubwordVocabulary

RESPLIT = 0.25  # of the words. Their pieces drop out the more, and the rest come from a cache
# Every syllable that ends in ㅆ: the past tense, 있 and 겠.
ENDS_IN_DOUBLE_S = "".join(chr(code) for code in range(ord("가") + 20, ord("힣") + 1, 28))
TAKES_EO = f"(?<=[{ENDS_IN_DOUBLE_S}없싶])"
# Each pattern finds any member of a family of forms that translate alike.
FAMILIES = {
    rf"{TAKES_EO}(?:다|어|어요|습니다)$": ["다", "어", "어요", "습니다"],
    rf"{TAKES_EO}(?:니|어|어요|나요|습니까)(?= \?)": ["니", "어", "어요", "나요", "습니까"],
    r"(?<=[좋많않같])(?:다|아|아요|습니다)$": ["다", "아", "아요", "습니다"],
    r"(?<=\w)(?:해요|합니다|한다|하다)$": ["해", "해요", "합니다"],
    r"(?<=\w)(?:이야|이다|이에요)$": ["이야", "이다", "이에요", "입니다"],
    r"(?<!\w)(?:거야|거예요|것이다|겁니다|것입니다)$": ["거야", "거예요", "것이다", "겁니다"],
    r"(?<=[해워봐줘돼래게네파라])요?(?= [?!.]|$)": ["", "요"],
    r"^(?:나는|난|저는) ": ["나는 ", "난 ", "저는 ", ""],
    r"^(?:너는|넌|당신은) ": ["너는 ", "넌 ", "너 ", "당신은 "],
    r"^(?:우리는|우린|저희는) ": ["우리는 ", "우린 ", "저희는 "],
    r"(?<!\w)(?:내가|제가)(?= )": ["내가", "제가"],
    r"(?<!\w)(?:내|제|나의|저의)(?= \D)": ["내", "제", "나의"],
}


def vary_politeness(words: list[str], rng: random.Random) -> list[str]:
    sentence = " ".join(words)
    for pattern, forms in FAMILIES.items():
        if rng.random() < 0.5:
            sentence = re.sub(pattern, rng.choice(forms), sentence)
    return sentence.split()


def resplitting(
    vocabulary: SubwordVocabulary, dropout: float, rng: random.Random
) -> Callable[[str], list[int]]:
    """A way to split the words of one sentence, with merges skipped at about this rate."""
    rate = dropout * rng.random() * 2 / RESPLIT
    return lambda word: (
        vocabulary.split(word, rate, rng) if rng.random() < RESPLIT else vocabulary.encode(word)
    )
