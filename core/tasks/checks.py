"""Refuse the input that a model could only answer by making something up."""

import re
from collections.abc import Sequence

from core import limits
from core.errors import Phrase, Refusal
from core.files.reading import lines_of
from core.models.model import Model
from core.text.cleaning import normalize
from core.text.languages import HANGUL, LETTER
from core.text.tokenizer import Word

SCRIPTS = {"Korean": HANGUL, "English": re.compile("[A-Za-z]")}
FEWEST_LINES = 4  # to train on
FOREIGN_SHARE = 0.8  # below this share of words, a text is mixed, and is accepted
LEARNT_SHARE = 0.5  # of the foreign words; a model that knows so many reads them
LANGUAGES = {"English": Phrase("English"), "Korean": Phrase("Korean")}
WHERE_TO_GO = {
    "Korean": Phrase(
        "For Korean, use the Translate tab, the TextRank tab, or the Next word tab with "
        "a lyrics model."
    ),
    "English": Phrase(
        "For English, use the Review titles tab, the TextRank tab, or the Next word tab "
        "with a headlines model."
    ),
}


def checked_text(text: object, limit: int, wanted: Phrase) -> str:
    """The text, normalized. `wanted` says what to type, such as "a review"."""
    if not isinstance(text, str | None):
        raise Refusal("The input must be text. Type {wanted}.", wanted=wanted)
    # Decomposed Hangul is up to three times as long, and must meet the same limit.
    too_long = len(text or "") > 3 * limit or len(clean := normalize(text or "")) > limit
    if too_long:
        raise Refusal("The text is too long: the limit is {most:,} characters.", most=limit)
    if not clean:
        raise Refusal("The text is empty. Type {wanted}.", wanted=wanted)
    if not LETTER.search(clean):
        raise Refusal(
            "The text has no words, only symbols or numbers. Type {wanted}.", wanted=wanted
        )
    return clean


def checked_lines(text: str) -> list[str]:
    text = checked_text(text, limits.TRAINING_CHARACTERS, Phrase("some lyrics or other lines"))
    lines = lines_of("\n".join(text.splitlines()))
    if len(lines) < FEWEST_LINES:
        raise Refusal("Give at least {count} lines, each on a line of its own.", count=FEWEST_LINES)
    if not any(script.search(text) for script in SCRIPTS.values()):
        raise Refusal("The text must be in Korean or English.")
    return lines


def first_words(begin: str) -> list[str]:
    """The words that each sentence of an answer is to begin with. Empty lines count."""
    return [normalize(line) for line in begin.split("\n")]


def check_language(text: str, model: Model) -> None:
    language = model.source.pipeline.language
    other = "Korean" if language == "English" else "English"
    if not SCRIPTS[other].search(text):
        return
    words = [word for word in text.split() if LETTER.search(word)]
    foreign = [w for w in words if SCRIPTS[other].search(w) and not SCRIPTS[language].search(w)]
    if len(foreign) < FOREIGN_SHARE * len(words):
        return
    # A language model of a K-pop song has learnt that song's English lines too.
    learnt = [model.spec.task == "next" and has_known_word(model.source.read(w)) for w in foreign]
    if sum(learnt) < LEARNT_SHARE * len(foreign):
        raise Refusal(
            "This looks like {other}, but the model '{model}' reads {language}. {advice}",
            other=LANGUAGES[other],
            model=model.name,
            language=LANGUAGES[language],
            advice=WHERE_TO_GO[other],
        )


def has_known_word(words: Sequence[Word]) -> bool:
    return any(word.status == "known" and LETTER.search(word.text) for word in words)


def check_known(words: Sequence[Word], model: Model) -> None:
    if has_known_word(words):
        return
    if not any(LETTER.search(word.text) for word in words):
        raise Refusal("No words are left once the text is cleaned. Type some whole words.")
    names = {"model": model.name, "language": LANGUAGES[model.source.pipeline.language]}
    if any(word.status == "dropped" for word in words):
        raise Refusal(
            "The model '{model}' knows none of these words, as it drops stop words such as 'the' "
            "and 'not'. Try other {language} words.",
            **names,
        )
    raise Refusal(
        "The model '{model}' knows none of these words. Try other {language} words.", **names
    )
