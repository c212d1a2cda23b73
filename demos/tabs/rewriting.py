"""The Translate and Review titles tabs, which differ only in their words and their models."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal

from core.errors import Phrase
from core.files.batch import Answerer
from core.models.library import DEFAULTS, Library
from core.models.spec import Task
from core.tasks.options import SummarizeOptions, TranslateOptions, VerdictName
from core.tasks.rewrite import Steering, rewrite_all
from demos.tabs.comparisons import Comparison, Side, beam_and_greedy, compared
from demos.tabs.pretrained import large_rows
from demos.tabs.remembering import rewrite
from demos.tabs.request import Form, Request, control, look
from demos.tabs.rewriting_views import VIEWS, Rewritten
from demos.tabs.tab import STEERING, Slots
from demos.tabs.whole_file import TableTab
from demos.views.render import render

REVIEWS = {
    Phrase("praise"): "This dark roast coffee is smooth and rich, with no bitter aftertaste.",
    Phrase("a complaint"): "Not good. I would not buy this again.",
    Phrase("mixed feelings"): "The cookies taste fine, but the box was crushed "
    "and half of them were broken.",
    Phrase("a long review"): "I have played for twenty years and tried most brands of guitar "
    "strings. My brother gave me a set of these for my birthday, and I put them on my old acoustic "
    "the same evening. They settled within an hour, and they have stayed in tune through three "
    "rehearsals and a wedding. The sound is bright and clear without being harsh, and the low "
    "notes are warm. My fingers do not hurt, even after a long night. You cannot beat the price, "
    "so I ordered five more sets. The packet is a little hard to open, and I wish that the ends "
    "were marked with colours, but those are small things. I recommend them to all my students.",
    Phrase("sarcasm"): "Wonderful. The charger lasted two whole days. Just what I always wanted.",
}
SENTENCES = {
    Phrase("a film"): "나는 어제 친구와 영화를 봤어요.",
    Phrase("a question"): "지금 어디에 살고 있어요?",
    Phrase("a name"): "제 이름은 김민수입니다.",
    Phrase("3 sentences"): "안녕하세요. 저는 학생입니다. 오늘 날씨가 좋네요.",
    Phrase("a proverb"): "가는 날이 장날이다.",
}
TEXTBOOK, TUNED, NO_ATTENTION = Phrase("Textbook"), Phrase("Tuned"), Phrase("No attention")
ATTENTION, TRANSFORMER = Phrase("Attention"), Phrase("Transformer")


class RewritingForm(Form):
    text: str
    model: str
    search: Literal["own", "greedy", "beam"] = "own"
    beam: int = control(SummarizeOptions, "beam", 4, ge=2)
    length_penalty: float = control(SummarizeOptions, "length_penalty", 1)
    begin: str = control(SummarizeOptions, "begin", "")
    verdict: Literal["", VerdictName] = ""
    picked: str = ""  # older links name a sentence and a step here, such as "0.2"
    word: str = ""  # that the word map finds
    sentence: int = look(0, ge=0)
    layer: int = look(0, ge=0)  # of a Transformer, from 1; 0 is the last
    head: int = look(0, ge=0)  # from 1; 0 is the mean of them all

    def beam_settings(self) -> dict[str, Any]:
        return self.model_dump(include={"beam", "length_penalty"})

    def model_settings(self) -> dict[str, Any]:
        """Those that hold whatever the search."""
        return self.model_dump(include={"dictionary"}, exclude_defaults=True)

    def settings(self) -> dict[str, Any]:
        """As the Python API names them. Steering is for one text, and is not among them."""
        searches = {"own": {}, "greedy": {"beam": 1}, "beam": self.beam_settings()}
        return searches[self.search] | self.model_settings()


class ReviewForm(RewritingForm):
    text: str = next(iter(REVIEWS.values()))
    model: str = DEFAULTS["summarize"]


class TranslationForm(RewritingForm):
    text: str = next(iter(SENTENCES.values()))
    model: str = DEFAULTS["translate"]
    dictionary: bool = TranslateOptions().dictionary


class RewritingTab(TableTab[RewritingForm]):
    name: Literal["summarize", "translate"]
    template, views = "rewriting", VIEWS
    options: type[Steering]
    labels: ClassVar[dict[str, Phrase]]  # of the shipped models, in teaching order

    def models(self, request: Request) -> list[str]:
        offered = self.model_names(self.name)
        return list(dict.fromkeys([*(name for name in self.labels if name in offered), *offered]))

    def read(self, values: dict[str, str]) -> tuple[RewritingForm, list[str]]:
        if old := re.fullmatch(r"(\d+)\.(\d+)", values.get("picked", "")):
            values = values | {"picked": "", "sentence": old[1], "step": old[2]}
        return super().read(values)

    def answerer(self, form: RewritingForm) -> Callable[[Library], Answerer]:
        return partial(_answerer, form.model, self.name, self.options(**form.settings()))

    def slots(self, form: RewritingForm, request: Request) -> Slots:
        load = partial(self.host.library.load, task=self.name)
        model, panel, _ = load(form.model), request.panel(form), request.locale
        options = form.settings() | form.model_dump(include=set(STEERING), exclude_defaults=True)
        result = rewrite(model, form.text, self.options(**options, explain=True))
        shown = Rewritten(model, form, options, result)
        if form.view == "compare":
            figure = compared(self.comparisons(form, request), form.text, load, panel, _)
        else:
            figure = shown.figure(panel, _)
        show = partial(render, locale=_, form=form, result=result, shown=shown)
        parts = {part: show(f"rewriting/{part}") for part in ("answer", "parts", "notes")}
        return {"figure": figure, **parts}

    @abstractmethod
    def comparisons(self, form: RewritingForm, request: Request) -> list[Comparison]:
        """What the Compare view offers."""

    def sides(self, labels: dict[str, Phrase], **options: Any) -> list[Side]:
        """For those of these models that the library has."""
        offered = self.model_names(self.name)
        return [Side(labels[name], name, self.name, options) for name in labels if name in offered]


class ReviewTab(RewritingTab):
    name, title, examples = "summarize", Phrase("Review titles"), REVIEWS
    form_type, options = ReviewForm, SummarizeOptions
    labels: ClassVar = {
        "reviews-no-attention": NO_ATTENTION,
        "reviews-classic": TEXTBOOK,
        "reviews": TUNED,
        "instruments-classic": Phrase("Instruments"),
    }

    def comparisons(self, form: RewritingForm, request: Request) -> list[Comparison]:
        large = partial(large_rows, request, "summarize", form.text)
        twins = {"reviews-no-attention": NO_ATTENTION, "reviews-classic": ATTENTION}
        picking = Side(Phrase("Extractive"), "TextRank", "extract", {"sentences": 1, "keywords": 0})
        writing = Side(Phrase("Abstractive"), form.model, self.name)
        return [
            Comparison(
                Phrase("Textbook and tuned"),
                self.sides({"reviews-classic": TEXTBOOK, "reviews": TUNED}),
                large,
            ),
            Comparison(Phrase("Twins"), self.sides(twins)),
            beam_and_greedy(form.model, self.name, form.beam_settings()),
            Comparison(Phrase("Extractive"), [writing, picking]),
        ]


class TranslationTab(RewritingTab):
    name, title, examples = "translate", Phrase("Translate"), SENTENCES
    form_type, options = TranslationForm, TranslateOptions
    labels: ClassVar = {
        "ko-en-classic": TEXTBOOK,
        "ko-en-no-attention": NO_ATTENTION,
        "ko-en": ATTENTION,
        "ko-en-transformer": TRANSFORMER,
    }

    def comparisons(self, form: RewritingForm, request: Request) -> list[Comparison]:
        settings = form.model_settings()
        helped = form.model if self.host.manifests[form.model].model.has_dictionary else "ko-en"
        dictionary = [
            Side(Phrase("Network alone"), helped, self.name, {"dictionary": False}),
            Side(Phrase("With dictionary"), helped, self.name),
        ]
        models = self.sides(self.labels, **settings)
        if form.model not in self.labels:
            models.append(Side(Phrase("Chosen"), form.model, self.name, settings))
        return [
            Comparison(Phrase("Models"), models),
            Comparison(Phrase("Dictionary"), dictionary),
            beam_and_greedy(form.model, self.name, form.beam_settings(), **settings),
        ]


def _answerer(name: str, task: Task, steering: Steering, library: Library) -> Answerer:
    return Answerer(task, partial(rewrite_all, library.load(name, task), steering=steering))
