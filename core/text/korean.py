"""Korean text to words. Morphemes come from `okt`."""

import re
import unicodedata

FINAL_CONSONANT = re.compile("[\u11a8-\u11ff]")  # of a decomposed syllable
WORD_OR_MARK = re.compile(r"[^\W_]+(?:[.,]\d\w*)*|[.,!?%]")
# Keeps 10:30, K-pop and C++ whole, and leaves out the loose letters of ㅠㅠ and ㅋㅋ.
TYPED_WORD_OR_MARK = re.compile(
    r"(?:[^\W_ㄱ-ㆎ]|(?<=[0-9])[.,:-](?=[0-9])|(?<=[A-Za-z])['&.-](?=[A-Za-z0-9])"
    r"|(?<=[A-Za-z])(?:\+\+|#))+|[.,!?%]"
)


def split_sentence(text: str, word_or_mark: re.Pattern[str] = WORD_OR_MARK) -> list[str]:
    """Space-separated words and their marks, without the closing full stop that typists omit."""
    words = word_or_mark.findall(re.sub(r"([.,!?])\1+", r"\1", text))
    return words[:-1] if words[-1:] == ["."] else words


def split_typed(text: str) -> list[str]:
    return split_sentence(text, TYPED_WORD_OR_MARK)


def decompose(word: str) -> str:
    """Lower case, with each Hangul syllable as its letters, so that 간 and 갔 share 가."""
    return unicodedata.normalize("NFD", word.lower())
