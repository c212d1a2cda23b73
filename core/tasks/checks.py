"""Refuse the input that a model could only answer by making something up."""

import re
from collections.abc import Sequence

from core.errors import Refusal
from core.model import Model
from core.text.cleaning import normalize
from core.text.korean import HANGUL
from core.text.tokenizer import Word

LETTER = re.compile(r"[^\W\d_]")
SCRIPTS = {"Korean": HANGUL, "English": re.compile("[A-Za-z]")}
FOREIGN_SHARE = 0.8  # below this share of words, a text is mixed, and is accepted
WHERE_TO_GO = {
    "Korean": "For Korean, use the Translation tab, the TextRank tab, or the Next word tab with "
    "a lyrics model.",
    "English": "For English, use the Review summary tab, the TextRank tab, or the Next word tab "
    "with a headlines model.",
}


def checked_text(text: object, limit: int, wanted: str) -> str:
    """The text, normalized. `wanted` says what to type, such as "a review"."""
    if not isinstance(text, str | None):
        raise Refusal(f"The input must be text. Type {wanted}.")
    # Decomposed Hangul is up to three times as long, and must meet the same limit.
    too_long = len(text or "") > 3 * limit or len(clean := normalize(text or "")) > limit
    if too_long:
        raise Refusal(f"The text is too long: the limit is {limit:,} characters.")
    if not clean:
        raise Refusal(f"The text is empty. Type {wanted}.")
    if not LETTER.search(clean):
        raise Refusal(f"The text has no words, only symbols or numbers. Type {wanted}.")
    return clean


def check_language(text: str, model: Model) -> None:
    language = model.source.pipeline.language
    other = "Korean" if language == "English" else "English"
    words = [word for word in text.split() if LETTER.search(word)]
    foreign = sum(bool(SCRIPTS[other].search(w)) and not SCRIPTS[language].search(w) for w in words)
    if foreign >= FOREIGN_SHARE * len(words):
        raise Refusal(
            f"This looks like {other}, but the model '{model.name}' reads {language}. "
            + WHERE_TO_GO[other]
        )


def has_known_word(words: Sequence[Word]) -> bool:
    return any(word.status == "known" and LETTER.search(word.text) for word in words)


def check_known(words: Sequence[Word], model: Model) -> None:
    if has_known_word(words):
        return
    if not any(LETTER.search(word.text) for word in words):
        raise Refusal("No words are left once the text is cleaned. Type some whole words.")
    dropped = any(word.status == "dropped" for word in words)
    raise Refusal(
        f"The model '{model.name}' knows none of these words"
        + (", as it drops stop words such as 'the' and 'not'" if dropped else "")
        + f". Try other {model.source.pipeline.language} words."
    )
