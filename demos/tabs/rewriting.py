"""The Review summary and Translation tabs, which differ only in their words and their models."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from core.errors import Phrase, attempt
from core.files.batch import Answerer
from core.models.library import DEFAULTS, Library
from core.models.spec import Task
from core.tasks.extract import extract
from core.tasks.inside import look_inside
from core.tasks.options import ExtractOptions, SummarizeOptions, TranslateOptions, VerdictName
from core.tasks.results import Rewriting
from core.tasks.rewrite import Steering, rewrite, rewrite_all
from core.text.cleaning import strip_markup
from demos.tabs.request import Form, Request, control
from demos.tabs.tab import STEERING, Slots
from demos.tabs.whole_file import TableTab
from demos.views.render import render

REVIEWS = {
    Phrase("Coffee"): "This dark roast coffee is smooth and rich, with no bitter aftertaste. "
    "I drink it every morning.",
    Phrase("Complaint"): "Not good. I would not buy this again.",
    Phrase("Guitar"): "These guitar strings sound bright and stay in tune for weeks. "
    "You cannot beat the price.",
    Phrase("Mixed"): "The cookies taste fine, but the box was crushed "
    "and half of them were broken.",
    Phrase("Sarcasm"): "Wonderful. The charger lasted two whole days. Just what I always wanted.",
}
SENTENCES = {
    Phrase("Everyday"): "나는 어제 친구와 영화를 봤어요.",
    Phrase("Question"): "지금 어디에 살고 있어요?",
    Phrase("Three sentences"): "안녕하세요. 저는 학생입니다. 오늘 날씨가 좋네요.",
    Phrase("Proverb"): "원숭이도 나무에서 떨어진다.",
}
Side = tuple[Phrase, str, object]  # of a comparison: a label, a model's name, and its result


class RewritingForm(Form):
    text: str
    model: str
    search: Literal["own", "greedy", "beam"] = "own"
    beam: int = control(SummarizeOptions, "beam", 4, ge=2)
    length_penalty: float = control(SummarizeOptions, "length_penalty", 1)
    begin: str = control(SummarizeOptions, "begin", "")
    verdict: Literal["", VerdictName] = ""
    picked: str = ""  # the word that was tapped

    def search_settings(self) -> dict[str, Any]:
        chosen = self.model_dump(include={"beam", "length_penalty"})
        return {"own": {}, "greedy": {"beam": 1}, "beam": chosen}[self.search]

    def options(self, **chosen: Any) -> Steering:
        return SummarizeOptions(**chosen)


class ReviewForm(RewritingForm):
    text: str = next(iter(REVIEWS.values()))
    model: str = DEFAULTS["summarize"]


class TranslationForm(RewritingForm):
    text: str = next(iter(SENTENCES.values()))
    model: str = DEFAULTS["translate"]
    dictionary: bool = TranslateOptions().dictionary

    def options(self, **chosen: Any) -> Steering:
        return TranslateOptions(**chosen, dictionary=self.dictionary)


class RewritingTab(TableTab[RewritingForm]):
    name: Task
    template = "rewriting"

    def models(self, request: Request) -> list[str]:
        return list(dict.fromkeys([DEFAULTS[self.name], *self.model_names(self.name)]))

    def answerer(self, form: RewritingForm) -> Callable[[Library], Answerer]:
        return partial(_answerer, form.model, self.name, form.options(**form.search_settings()))

    def slots(self, form: RewritingForm, request: Request) -> Slots:
        model = self.host.library.load(form.model, self.name)
        steered = form.model_dump(include=set(STEERING), exclude_defaults=True)
        steering = form.options(**form.search_settings(), **steered, explain=True)
        result = rewrite(model, form.text, steering)
        show = partial(render, locale=request.locale, form=form, result=result, model=model)
        slots = {"answer": show("results/rewriting")}
        for fold in filter(form.shows, ("attention", "tree", "saw")):
            slots[fold] = show(f"results/{fold}", passages=result.passages)
        if form.shows("cell"):
            read = {str(n): p.input for n, p in enumerate(result.passages) if p.tokens}
            chosen = number if (number := form.picked.split(".")[0]) in read else next(iter(read))
            inside = look_inside(model, read[chosen])
            slots["cell"] = show("results/cell", inside=inside, sentences=read, chosen=chosen)
        if form.shows("compare"):
            slots["compare"] = show("results/compare", rows=self.comparisons(form))
        return slots

    def comparisons(self, form: RewritingForm) -> list[list[Side]]:
        tuned, classic = DEFAULTS[self.name], f"{DEFAULTS[self.name]}-classic"
        beam = form.options(beam=form.beam, length_penalty=form.length_penalty)
        return [
            [
                self._side(Phrase("Tuned"), tuned, form),
                self._side(Phrase("Classic"), classic, form),
            ],
            [
                self._side(Phrase("Beam search"), form.model, form, beam),
                self._side(Phrase("Greedy"), form.model, form, form.options(beam=1)),
            ],
        ]

    def _side(
        self, label: Phrase, name: str, form: RewritingForm, steering: Steering | None = None
    ) -> Side:
        def answer() -> Rewriting:
            model = self.host.library.load(name, self.name)
            return rewrite(model, form.text, steering or form.options())

        return label, name, attempt(answer)


class ReviewTab(RewritingTab):
    name, title, form_type, examples = "summarize", Phrase("Review summary"), ReviewForm, REVIEWS

    def comparisons(self, form: RewritingForm) -> list[list[Side]]:
        kinds, searches = super().comparisons(form)
        tuned, classic = (side[1:] for side in kinds)
        without = self._side(Phrase("Without attention"), "reviews-no-attention", form)
        picked = attempt(extract, strip_markup(form.text), ExtractOptions(sentences=1, keywords=0))
        return [
            kinds,
            [(Phrase("With attention"), *classic), without],
            searches,
            [(Phrase("Abstractive"), *tuned), (Phrase("Extractive"), "TextRank", picked)],
        ]


class TranslationTab(RewritingTab):
    name, title = "translate", Phrase("Translation")
    form_type, examples = TranslationForm, SENTENCES


def _answerer(name: str, task: Task, steering: Steering, library: Library) -> Answerer:
    return Answerer(task, partial(rewrite_all, library.load(name, task), steering=steering))
