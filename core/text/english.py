"""English text to words, and words back to text."""

import re
import string
from collections.abc import Sequence

from core.text.cleaning import is_word, strip_markup

TOKEN = re.compile(r"'s\b|\d+(?:[.,:]\d+)+|[^\W_]+(?:['-][^\W_]+)*|[^\w\s]")
# "it's" is one word, while "Tom's" is two, so that every name need not be learnt twice.
POSSESSIVE = re.compile(
    r"\b(?!(?:it|that|he|she|what|there|here|let|who|where|how)'s)(\w+)'s\b", re.IGNORECASE
)
REPEATED_MARK = re.compile(r"([^\w\s])\1+")
SENTENCE_ENDS = (".", "!", "?")
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def split_words(text: str) -> list[str]:
    return TOKEN.findall(POSSESSIVE.sub(r"\1 's", REPEATED_MARK.sub(r"\1", text)))


def split_review(text: str) -> list[str]:
    return split_words(strip_markup(text))


def split_title(text: str) -> list[str]:
    """Words and commas: `Great!!! Works well.` becomes `Great , Works well`."""
    words: list[str] = []
    for token in split_review(text):
        if is_word(token) or token in "&$%/":
            words.append(token)
        elif token in ",.!?;:-(" and words and words[-1] != ",":
            words.append(",")
    return words[:-1] if words[-1:] == [","] else words


def split_sentence(text: str) -> list[str]:
    """Words and plain punctuation, always with a closing mark."""
    words = [token for token in split_words(text) if is_word(token) or token in ".,!?$%"]
    return [*words, "."] if words and words[-1] not in SENTENCE_ENDS else words


def split_headline(text: str) -> list[str]:
    """The textbook cleaner: lower case, ASCII, no punctuation."""
    words = []
    for typed in text.lower().split():
        word = typed.encode("ascii", "ignore").decode().translate(NO_PUNCTUATION)
        if word or is_word(typed):  # a word in another script stays, to be marked as unknown
            words.append(word or typed)
    return words


def join_words(words: Sequence[str]) -> str:
    """Close up punctuation and give each sentence its capital."""
    text = re.sub(r" (?=[.,!?%/]|'s\b)|(?<=[$/]) ", "", " ".join(words))
    return re.sub(r"(?:^|[.!?] )[a-z](?![A-Z])", lambda start: start[0].upper(), text)
