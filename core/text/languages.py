"""Which language a text is in."""

import re

LETTER = re.compile(r"[^\W\d_]")
HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
KOREAN_SHARE = 0.15  # of words. K-pop and manuals are full of English, which Korean tools read too


def korean_share(text: str) -> float:
    """Of the words with letters, the share that have Hangul in them."""
    if not HANGUL.search(text):
        return 0.0
    words = [word for word in text.split() if LETTER.search(word)]
    return sum(HANGUL.search(word) is not None for word in words) / len(words)


def is_korean(text: str) -> bool:
    return korean_share(text) >= KOREAN_SHARE
