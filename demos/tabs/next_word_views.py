"""The views of the Next word tab, and what each needs from the models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import Phrase, Refusal, attempt
from core.models.model import Model
from core.tasks.next_word import generate, next_words
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.prompts import Prompt
from core.tasks.results import Generation, NextWords, Scoring
from core.tasks.sampling import Odds
from core.tasks.score import score
from demos.locales import Locale
from demos.tabs.next_word_form import NextWordForm
from demos.tabs.request import Request
from demos.views.figure import Figure, Panel
from demos.views.figures.sampling import Settings, sampling
from demos.views.figures.surprise import surprise


@dataclass(frozen=True)
class Asked:
    """One request, and its results, each worked out when it is first needed."""

    form: NextWordForm
    request: Request
    model: Model
    prompt: Prompt
    rivals: dict[str, str]  # a label for each model of the same language, with the chosen one
    load: Callable[[str], Model]

    @property
    def place(self) -> tuple[Panel, Locale]:
        return self.request.panel(self.form), self.request.locale

    @cached_property
    def predicted(self) -> NextWords:
        return next_words(self.model, self.prompt, NextOptions(top=self.form.top))

    @cached_property
    def odds(self) -> Odds:
        return Odds.after(self.model, self.prompt)

    def settings(self) -> dict[str, Any]:
        is_headline = self.model.spec.target.pipeline == "headline"
        return self.form.settings() | ({"lines": self.form.lines} if is_headline else {})

    def written(self) -> Generation:
        return generate(self.model, self.prompt, GenerateOptions(**self.settings(), explain=True))

    def chances(self) -> dict[str, float] | None:
        """That each of the likeliest words is drawn, if the strategy draws."""
        chosen = self.form.settings()
        if "temperature" not in chosen:
            return None
        drawn = self.odds.reshaped(
            chosen["temperature"], chosen.get("top_k"), chosen.get("top_p", 1)
        )
        return dict(zip(self.odds.words(self.form.top + 1), map(float, drawn), strict=False))


def _surprise(asked: Asked) -> Figure:
    def scored(name: str) -> Scoring:
        return score(asked.load(name), asked.form.text)

    # A rival that knows none of the words is left out.
    own = score(asked.model, asked.form.text)
    found = {n: own if n == asked.form.model else attempt(scored, n) for n in asked.rivals}
    scorings = [(asked.rivals[n], s) for n, s in found.items() if not isinstance(s, Refusal)]
    return surprise(scorings, own.model, asked.form.text, *asked.place)


def _sampling(asked: Asked) -> Figure:
    form = asked.form
    settings = Settings(form.strategy, form.temperature, form.top_k, form.top_p)
    return sampling(asked.odds, settings, asked.model.name, form.text, *asked.place)


VIEWS: dict[str, tuple[Phrase, Callable[[Asked], Figure]]] = {
    "surprise": (Phrase("Surprise"), _surprise),
    "sampling": (Phrase("Sampling"), _sampling),
}
