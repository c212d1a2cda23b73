"""The views of the Next word tab, and what each needs from the models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from core.errors import Phrase, Refusal, attempt
from core.models.model import Model
from core.tasks.next_word import generate, next_words
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.prompts import Prompt
from core.tasks.results import Generation, NextWords, Scoring
from core.tasks.sampling import Odds
from demos.locales import Locale
from demos.tabs.comparisons import Comparison, Side, beam_and_greedy, compared
from demos.tabs.next_word_form import NextWordForm
from demos.tabs.pretrained import large_rows
from demos.tabs.remembering import score
from demos.tabs.request import Request
from demos.views import python_code
from demos.views.figure import Figure, Panel
from demos.views.figures.beam_tree import beam_tree
from demos.views.figures.influence import influence
from demos.views.figures.network import network
from demos.views.figures.sampling import Settings, sampling
from demos.views.figures.subject import Subject
from demos.views.figures.surprise import surprise
from demos.views.figures.tokens import tokens
from demos.views.figures.word_map import word_map

COMPARED_WORDS = 3  # of each model
TWINS = ("-rnn", "-lstm", "-gru", "-transformer")  # how their names end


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

    @property
    def subject(self) -> Subject:
        return Subject(self.model, self.predicted, self.form.text)

    @cached_property
    def odds(self) -> Odds:
        return Odds.after(self.model, self.prompt)

    @property
    def length(self) -> dict[str, int]:
        """How much to write. A headline stops at its end, and a verse runs on."""
        is_headline = self.model.spec.target.pipeline == "headline"
        return self.form.model_dump(include={"words", "lines"} if is_headline else {"words"})

    def written(self, settings: dict[str, Any]) -> Generation:
        options = GenerateOptions(**{**settings, **self.length}, explain=True)
        return generate(self.model, self.prompt, options)

    def python(self, call: str, **options: object) -> str:
        return python_code.asking(self.model.name, call, self.form.text, options)

    def chances(self) -> dict[str, float] | None:
        """That each of the likeliest words is drawn, if the strategy draws."""
        chosen = self.form.settings()
        if "temperature" not in chosen:
            return None
        drawn = self.odds.reshaped(
            chosen["temperature"], chosen.get("top_k"), chosen.get("top_p", 1)
        )
        return dict(zip(self.odds.words(self.form.top + 1), map(float, drawn), strict=False))


def _network(asked: Asked) -> Figure:
    return network(asked.subject, asked.form.layer, asked.form.head, *asked.place)


def _influence(asked: Asked) -> Figure:
    names = [name for name in asked.rivals if name.endswith(TWINS)]
    if not (asked.form.model in names or asked.model.ngram):
        names = []  # it has other words than they have
    return influence(asked.subject, list(map(asked.load, names)), *asked.place)


def _words(asked: Asked) -> Figure:
    return word_map(asked.subject, asked.form.word, *asked.place)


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


def _tree(asked: Asked) -> Figure:
    def steer(words: Sequence[str]) -> dict[str, object]:
        return {"strategy": "beam", "begin": " ".join(words)}

    search = asked.form.model_dump(include={"beam", "begin"} if asked.form.begin else {"beam"})
    explanation = asked.written(search).explanation
    assert explanation is not None
    python = asked.python("generate", **search, **asked.length, explain=True)
    python += "explanation = result.explanation"
    return beam_tree(asked.model, explanation, steer, python, *asked.place, asked.form.text)


def _tokens(asked: Asked) -> Figure:
    python = asked.python("next") + "words = result.input"
    return tokens(asked.model, asked.form.text, asked.prompt.words, python, *asked.place)


def _compare(asked: Asked) -> Figure:
    form, rivals, length = asked.form, asked.rivals.items(), asked.length
    predicting = [Side(label, name, "next", {"top": COMPARED_WORDS}) for name, label in rivals]
    writing = [Side(label, name, "generate", length) for name, label in rivals]
    large = partial(large_rows, asked.request, "next", form.text, COMPARED_WORDS)
    comparisons = [
        Comparison(Phrase("Next words"), predicting, large),
        Comparison(Phrase("Writing on"), writing),
        beam_and_greedy(form.model, "generate", {"beam": form.beam}, **length),
    ]
    return compared(comparisons, form.text, asked.load, *asked.place)


VIEWS: dict[str, tuple[Phrase, Callable[[Asked], Figure]]] = {
    "network": (Phrase("Network"), _network),
    "influence": (Phrase("Influence"), _influence),
    "surprise": (Phrase("Surprise"), _surprise),
    "sampling": (Phrase("Sampling"), _sampling),
    "words": (Phrase("Word map"), _words),
    "tree": (Phrase("Beam tree"), _tree),
    "saw": (Phrase("Tokens"), _tokens),
    "compare": (Phrase("Compare"), _compare),
}
