"""The HTTP API. Each endpoint returns what the command prints with `--json`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import gradio as gr

from core.errors import Refusal
from core.library import DEFAULTS, Library
from core.tasks import extract as extractive
from core.tasks import next_word, rewrite
from demos.common import QUEUED

Json = dict[str, Any]


def build(library: Library) -> None:
    def summarize(text: str, model: str = DEFAULTS["summarize"], beam: int | None = None) -> Json:
        """Write a short title for an English review."""
        return _json(lambda: rewrite.summarize(library.load(model, "summarize"), text, beam))

    def translate(text: str, model: str = DEFAULTS["translate"], beam: int | None = None) -> Json:
        """Translate Korean into English."""
        return _json(lambda: rewrite.translate(library.load(model, "translate"), text, beam))

    def next_words(text: str, model: str = DEFAULTS["next"], top: int = 3) -> Json:
        """List the likeliest next words, with their probabilities."""
        return _json(lambda: next_word.next_words(library.load(model, "next"), text, top))

    def generate(
        text: str,
        model: str = DEFAULTS["next"],
        words: int = 10,
        temperature: float | None = None,
        seed: int | None = None,
        top_k: int | None = None,
        top_p: float | None = None,
        beam: int | None = None,
    ) -> Json:
        """Write on from the first words of a line."""
        settings = (words, temperature, seed, top_k, top_p, beam)
        return _json(lambda: next_word.generate(library.load(model, "next"), text, *settings))

    def extract(
        text: str,
        ratio: float | None = None,
        words: int | None = None,
        sentences: int | None = None,
        ranking: str = "default",
        language: str = "auto",
        stop_words: str = "",
        keywords: int = extractive.DEFAULT_KEYWORDS,
    ) -> Json:
        """Pick the key sentences of a text with TextRank."""
        settings = (ratio, words, sentences, ranking, language, stop_words, keywords)
        return _json(lambda: extractive.extract(text, *settings))

    gr.api(summarize, api_name="summarize", queue=False)
    gr.api(translate, api_name="translate", queue=False)
    gr.api(next_words, api_name="next", queue=False)
    gr.api(generate, api_name="generate", queue=False)
    gr.api(extract, api_name="extract", **QUEUED)


def _json(task: Callable[[], Any]) -> Json:
    try:
        return asdict(task())
    except Refusal as refusal:
        return {"error": str(refusal)}
