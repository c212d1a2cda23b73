"""summa's own answer, to show beside ours."""

import re
import threading

from core import limits
from core.errors import Refusal

_one_at_a_time = threading.Lock()  # summa keeps its language and stop words in globals


def summa_summary(
    text: str,
    language: str,
    stop_words: str,
    ratio: float = 0.2,
    words: int | None = None,
    sentences: int | None = None,
) -> list[str]:
    try:
        from summa.summarizer import summarize
    except ImportError as error:
        raise Refusal("summa needs SciPy, so it runs only on a server.") from error

    if language == "korean":
        raise Refusal("summa has no Korean, so there is nothing to compare with.")
    if (
        len(text) > limits.SUMMA_CHARACTERS
        or len(re.findall(r"[.!?\n]\s", text)) > limits.SUMMA_SENTENCES
    ):
        raise Refusal(
            "summa is slow on long texts, so it is shown for up to {characters:,} characters "
            "and {sentences} sentences.",
            characters=limits.SUMMA_CHARACTERS,
            sentences=limits.SUMMA_SENTENCES,
        )
    extra = re.findall(r"\w+", stop_words.lower())
    with _one_at_a_time:
        if sentences is not None:  # summa has no sentence count, so ask for the matching ratio
            total = len(summarize(text, 1, None, language, True, additional_stopwords=extra))
            ratio = (sentences + 0.5) / max(total, 1)
        return list(summarize(text, ratio, words, language, True, additional_stopwords=extra))
