"""The HTTP API. Each endpoint returns what the command prints with `--json`."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from core.errors import Refusal
from core.models.library import DEFAULTS
from core.models.spec import Task
from core.tasks import extract as extractive
from core.tasks import next_word
from core.tasks.rewrite import Steering, rewrite
from demos.server.site import Site
from demos.server.workers import Workers
from demos.tabs.request import Json, as_json


def build(site: Site) -> None:
    async def ask(name: str, task: Task, answer: Callable[..., Any], *arguments: Any) -> Json:
        def with_model() -> Any:
            return answer(site.library.load(name, task), *arguments)

        return await _json(site.short_calls, with_model)

    async def summarize(
        text: str,
        model: str = DEFAULTS["summarize"],
        beam: int | None = None,
        length_penalty: float | None = None,
        begin: str = "",
        verdict: str | None = None,
        explain: bool = False,
    ) -> Json:
        """Write a short title for an English review."""
        steering = Steering(beam, length_penalty, begin, verdict, explain)
        return await ask(model, "summarize", rewrite, text, steering)

    async def translate(
        text: str,
        model: str = DEFAULTS["translate"],
        beam: int | None = None,
        length_penalty: float | None = None,
        begin: str = "",
        explain: bool = False,
    ) -> Json:
        """Translate Korean into English."""
        steering = Steering(beam, length_penalty, begin, None, explain)
        return await ask(model, "translate", rewrite, text, steering)

    async def next_words(text: str, model: str = DEFAULTS["next"], top: int = 3) -> Json:
        """List the likeliest next words, with their probabilities."""
        return await ask(model, "next", next_word.next_words, text, top)

    async def generate(
        text: str,
        model: str = DEFAULTS["next"],
        words: int = 10,
        temperature: float | None = None,
        seed: int | None = None,
        top_k: int | None = None,
        top_p: float | None = None,
        beam: int | None = None,
        begin: str = "",
        explain: bool = False,
    ) -> Json:
        """Write on from the first words of a line."""
        settings = (words, temperature, seed, top_k, top_p, beam, begin, explain)
        return await ask(model, "next", next_word.generate, text, *settings)

    async def extract(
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
        return await _json(site.workers_for(text), extractive.extract, text, *settings)

    gr.api(summarize, api_name="summarize", queue=False)
    gr.api(translate, api_name="translate", queue=False)
    gr.api(next_words, api_name="next", queue=False)
    gr.api(generate, api_name="generate", queue=False)
    # The queue keeps a proxy from hanging up on a book, and `site` limits how many run.
    gr.api(extract, api_name="extract", queue=True, concurrency_limit=None)


async def _json(workers: Workers, task: Callable[..., Any], *arguments: Any) -> Json:
    try:
        return await workers.run(as_json, task, *arguments)
    except Refusal as refusal:
        return {"error": str(refusal)}
