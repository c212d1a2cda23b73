"""The Next word tab."""

from typing import ClassVar

from core.errors import Phrase
from core.models.model import Model
from core.tasks.next_word import continuation, read_prompt
from core.text.pipelines import PIPELINES
from demos.tabs.next_word_form import FAMILIES, KINDS, USUAL_KIND, NextWordForm
from demos.tabs.next_word_views import VIEWS, Asked
from demos.tabs.request import Request
from demos.tabs.tab import Slots, Tab
from demos.views import next_word


class NextWordTab(Tab[NextWordForm]):
    name, title, template, form_type = "next", Phrase("Next word"), "next_word", NextWordForm
    views: ClassVar = {name: title for name, (title, draw) in VIEWS.items()}
    scripts = ("next_word",)
    families, kinds, usual_kind = FAMILIES, KINDS, USUAL_KIND

    def models(self, request: Request) -> list[str]:
        return self.model_names("next") + [self.own] * bool(request.own_model)

    def opening(self, request: Request) -> dict[str, str]:
        """A Korean visitor starts with verse. A link with a text means the same to everyone."""
        if "text" in request.values:
            return {}
        language = self.language_of(request.values.get("model", ""))
        family = FAMILIES[language or ("Korean" if request.language == "ko" else "English")]
        return {"text": family.examples[0], "model": f"{family.name}-{USUAL_KIND}"}

    def language_of(self, name: str) -> str:
        manifest = self.host.manifests.get(name)
        is_offered = manifest is not None and manifest.model.task == "next"
        return PIPELINES[manifest.model.target.pipeline].language if manifest and is_offered else ""

    def slots(self, form: NextWordForm, request: Request) -> Slots:
        def load(name: str) -> Model:
            if name == self.own:
                return self.host.own_model(request.own_model)
            return self.host.library.load(name, "next")

        model, _ = load(form.model), request.locale
        family = FAMILIES[model.source.pipeline.language]
        ladder = {f"{family.name}-{kind}": _(label) for kind, label in KINDS.items()}
        rivals = {name: label for name, label in ladder.items() if name in self.host.manifests}
        rivals.setdefault(form.model, _("Your model") if form.model == self.own else form.model)
        asked = Asked(form, request, model, read_prompt(model, form.text), rivals, load)
        last, words = asked.prompt.words[-1].text, asked.predicted.candidates
        endings = [continuation(model, last, [[word.token]]) for word in words]
        return {
            "answer": next_word.written(asked.prompt, asked.written(form.settings()), form, _),
            "bars": next_word.bars(asked.predicted, endings, asked.chances(), _),
            "figure": VIEWS[form.view][1](asked),
        }
