"""The Next word tab."""

from functools import partial
from typing import Any, Literal

from core import limits
from core.errors import Phrase, attempt
from core.models.library import DEFAULTS
from core.models.model import Model
from core.tasks.inside import look_inside
from core.tasks.next_word import continuation, generate, next_words, read_prompt
from core.tasks.options import GenerateOptions, NextOptions
from core.tasks.results import Generation, NextWords
from core.text.pipelines import PIPELINES
from demos.tabs.request import Form, Request, control
from demos.tabs.tab import Slots, Tab
from demos.views.render import render

EXAMPLES = {"English": ["how to", "i", "trump and the"], "Korean": ["나는 너를", "나", "나 추억"]}
FAMILIES = {"English": "headlines", "Korean": "lyrics"}
KINDS = {"lstm": "LSTM", "gru": "GRU", "classic": Phrase("Classic")}


class NextWordForm(Form):
    text: str = EXAMPLES["English"][0]
    model: str = DEFAULTS["next"]
    top: int = control(NextOptions, "top", NextOptions().top, le=10)
    words: int = control(
        GenerateOptions, "words", GenerateOptions().words, le=limits.EXPLAINED_WORDS
    )
    strategy: Literal["greedy", "temperature", "top_k", "top_p", "beam"] = "greedy"
    temperature: float = control(GenerateOptions, "temperature", 1, le=2)
    top_k: int = control(GenerateOptions, "top_k", 10, ge=1, le=100)
    top_p: float = control(GenerateOptions, "top_p", 0.9)
    beam: int = control(GenerateOptions, "beam", 4, ge=2)
    seed: int = control(GenerateOptions, "seed", 1, le=10**15)  # JavaScript rounds larger ones
    begin: str = control(GenerateOptions, "begin", "")
    picked: str = ""  # the word that was tapped

    def settings(self) -> dict[str, Any]:
        """Those of the chosen strategy alone, by the names that `generate` gives them."""
        drawing = {"temperature", "seed", self.strategy}
        wanted = {"greedy": set(), "beam": {"beam"}}.get(self.strategy, drawing)
        return self.model_dump(include={"words", "begin", *wanted})

    def hidden(self) -> set[str]:
        return {"seed"} - self.settings().keys()


class NextWordTab(Tab[NextWordForm]):
    name, title, template, form_type = "next", Phrase("Next word"), "next_word", NextWordForm
    examples, families, kinds = EXAMPLES, FAMILIES, KINDS

    def models(self, request: Request) -> list[str]:
        return self.model_names("next") + [self.own] * bool(request.own_model)

    def language_of(self, name: str) -> str:
        manifest = self.host.manifests.get(name)
        return PIPELINES[manifest.model.target.pipeline].language if manifest else ""

    def slots(self, form: NextWordForm, request: Request) -> Slots:
        model = self._model(form.model, request)
        prompt = read_prompt(model, form.text)
        predicted = next_words(model, prompt, NextOptions(top=form.top))
        result = generate(model, prompt, GenerateOptions(**form.settings(), explain=True))
        last = prompt.words[-1].text
        endings = [continuation(model, last, [[c.token]]) for c in predicted.candidates]
        show = partial(render, locale=request.locale, form=form, result=result, model=model)
        slots = {"answer": show("results/next_word", predicted=predicted, endings=endings)}
        if form.shows("tree"):
            searched = result
            if form.strategy != "beam":
                beam = GenerateOptions(
                    words=form.words, beam=form.beam, begin=form.begin, explain=True
                )
                searched = generate(model, form.text, beam)
            slots["tree"] = show("results/tree", passages=[searched])
        if form.shows("saw"):
            slots["saw"] = show("results/saw", passages=[result])
        if form.shows("cell"):
            slots["cell"] = show("results/cell", inside=look_inside(model, result.input))
        if form.shows("compare"):
            slots["compare"] = show("results/compare", rows=self._comparisons(model, form, request))
        return slots

    def _model(self, name: str, request: Request) -> Model:
        if name == self.own:
            return self.host.own_model(request.own_model)
        return self.host.library.load(name, "next")

    def _comparisons(self, model: Model, form: NextWordForm, request: Request) -> list[list[Any]]:
        def predicted(name: str) -> NextWords:
            return next_words(self._model(name, request), form.text, NextOptions(top=form.top))

        def written(name: str, beam: int = 1) -> Generation:
            return generate(
                self._model(name, request), form.text, GenerateOptions(words=form.words, beam=beam)
            )

        family = FAMILIES[model.source.pipeline.language]
        labels = {f"{family}-{kind}": label for kind, label in KINDS.items()}
        labels.setdefault(form.model, Phrase("Chosen"))
        return [
            [(label, name, attempt(predicted, name)) for name, label in labels.items()],
            [(label, name, attempt(written, name)) for name, label in labels.items()],
            [
                (Phrase("Beam search"), form.model, written(form.model, form.beam)),
                (Phrase("Greedy"), form.model, written(form.model)),
            ],
        ]
