"""What a network reads in place of an unknown word: a marker that keeps a hint of its grammar."""

import functools
from collections.abc import Callable

from core.text import okt
from core.text.korean import FINAL_CONSONANT, decompose

CONJUGATED = ("Verb", "Adjective")  # Okt's tags


def by_ending(word: str) -> str:
    """`-ed` hints at a verb, and `-ㄴ` at 은 over 는."""
    return f"<unk:{decompose(word)[-2:]}>"


@functools.lru_cache(2**16)
def by_word_class(word: str) -> str:
    """For Korean. A verb's ending says what follows it; a noun's says only 은 or 는."""
    part = "".join(part for _, part in okt.tag(word)[-1:])
    letters = decompose(word)
    ending = letters[-2:] if part in CONJUGATED else "".join(FINAL_CONSONANT.findall(letters[-1:]))
    return f"<unk:{part}:{ending}>"


STAND_INS: dict[str, Callable[[str], str]] = {"ending": by_ending, "word-class": by_word_class}
