"""Korean text to words. Morphemes come from `okt`."""

import re
import unicodedata

FINAL_CONSONANT = re.compile("[\u11a8-\u11ff]")  # of a decomposed syllable
WORD_OR_MARK = re.compile(r"[^\W_]+(?:[.,]\d\w*)*|[.,!?%]")


def split_sentence(text: str) -> list[str]:
    """Space-separated words and their marks, without the closing full stop that typists omit."""
    words = WORD_OR_MARK.findall(re.sub(r"([.,!?])\1+", r"\1", text))
    return words[:-1] if words[-1:] == ["."] else words


def decompose(word: str) -> str:
    """Lower case, with each Hangul syllable as its letters, so that 간 and 갔 share 가."""
    return unicodedata.normalize("NFD", word.lower())
