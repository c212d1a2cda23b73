"""The textbook cleaners, faults and all. Words in Hangul stay, to be marked as unknown."""

import re
import unicodedata
from collections.abc import Sequence

from core.text.cleaning import strip_markup
from core.text.english import join_words

ASIDE = re.compile(r"\([^()]*\)")
CONTRACTIONS = [
    (re.compile(pattern), full)
    for pattern, full in {
        r"\bwon't\b": "will not",
        r"\bcan't\b": "cannot",
        r"\bshan't\b": "shall not",
        r"\bain't\b": "is not",
        r"\blet's\b": "let us",
        r"\b(it|that|he|she|what|there|here|who|where|how)'s\b": r"\1 is",
        r"n't\b": " not",
        r"'re\b": " are",
        r"'ve\b": " have",
        r"'ll\b": " will",
        r"'d\b": " would",
        r"'m\b": " am",
        r"'s\b": "",
    }.items()
]


def split_review(text: str) -> list[str]:
    text = ASIDE.sub("", strip_markup(text).lower()).replace('"', "")
    if "'" in text:
        for contraction, full in CONTRACTIONS:
            text = contraction.sub(full, text)
    return re.findall("[a-z]{2,}|[가-힣]+", re.sub("m{3,}", "mm", text))


def split_at_non_words(text: str) -> list[str]:
    return re.findall(r"\w+", strip_markup(text).lower())


def split_korean(text: str) -> list[str]:
    letters = (
        c for c in unicodedata.normalize("NFD", text.lower()) if unicodedata.category(c) != "Mn"
    )
    # Composing again changes no word's identity, and keeps Hangul readable.
    return re.sub("([?.!,'])", r" \1 ", unicodedata.normalize("NFC", "".join(letters))).split()


def split_english(text: str) -> list[str]:
    return re.findall("[a-z]+|[!.?']", " ".join(split_korean(text)))


def join_english(words: Sequence[str]) -> str:
    return join_words(" ".join(words).replace(" ' ", "'").split())
