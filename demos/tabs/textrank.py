"""The TextRank tab."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from core.errors import Phrase, Refusal, attempt
from core.files.batch import Answerer
from core.files.documents import DOCUMENT_SUFFIXES, read_document
from core.files.tables import is_table
from core.models.library import Library
from core.tasks.extract import DEFAULT_RATIO, extract
from core.tasks.options import ExtractOptions
from core.text.languages import LANGUAGES
from core.textrank.peer import summa_summary
from demos.tabs.request import Form, Request, control
from demos.tabs.tab import Slots
from demos.tabs.whole_file import TableTab
from demos.views import textrank
from demos.views.render import render

EXAMPLES = {
    Phrase("English"): (
        "A recurrent network reads a sentence one word at a time. "
        "After each word, the network updates a hidden state that sums up what it has read. "
        "Plain recurrent networks soon forget the first words of a long sentence. "
        "The LSTM adds gates that decide what the hidden state keeps and what it forgets. "
        "The GRU does the same job with fewer gates. "
        "Both became popular around 2014.\n\n"
        "In translation, one network reads the sentence and a second network writes it again. "
        "Attention lets the second network look back at every word that was read. "
        "Students often draw attention as a grid."
    ),
    Phrase("Korean"): (
        "지난주에 주문한 전기 주전자의 배송이 하루 만에 끝났다. "
        "배송은 빨랐지만 포장 상자가 조금 찌그러져 있었다. "
        "다행히 포장 안의 주전자는 멀쩡했다. 이 주전자는 물이 이 분이면 끓고 소음도 적다. "
        "물이 끓으면 전원이 저절로 꺼진다. 색깔은 사진보다 어둡다. "
        "가격과 배송도 만족스러워서 이 주전자를 추천한다."
    ),
    Phrase("A tie"): "The shop sells cake and coffee. Green tea suits cake. "
    "The shop brews green tea.",
}


class TextRankForm(Form):
    text: str = EXAMPLES[Phrase("English")]
    unit: Literal["sentences", "words", "ratio"] = "sentences"
    sentences: int = control(ExtractOptions, "sentences", 2)
    words: int = control(ExtractOptions, "words", 50)
    ratio: float = control(ExtractOptions, "ratio", DEFAULT_RATIO)
    ranking: Literal["default", "classic"] = "default"
    language: str = control(ExtractOptions, "language", "auto")
    stop_words: str = control(ExtractOptions, "stop_words", "")

    @field_validator("language")
    @classmethod
    def _is_offered(cls, language: str) -> str:
        if language not in ("auto", *LANGUAGES):
            raise ValueError(language)
        return language

    def settings(self) -> dict[str, Any]:
        return self.model_dump(include={self.unit, "ranking", "language", "stop_words"})

    def hidden(self) -> set[str]:
        return {"sentences", "words", "ratio"} - {self.unit}


class TextRankTab(TableTab[TextRankForm]):
    name, title, template, form_type = "extract", Phrase("TextRank"), "textrank", TextRankForm
    examples, languages = EXAMPLES, LANGUAGES
    documents = (*sorted(DOCUMENT_SUFFIXES), ".gz")

    def slots(self, form: TextRankForm, request: Request) -> Slots:
        text, settings = form.text, form.settings()
        if request.file:
            with tempfile.TemporaryDirectory() as folder:
                if is_table(path := request.file.save(Path(folder)), {}):
                    raise Refusal("This is a table. Give it to 'Run a whole file', below.")
                text = read_document(path)
        result = extract(text, options := ExtractOptions(**settings))
        slots = {"answer": textrank.extract(result, request.locale)}
        if form.shows("compare"):
            length = {form.unit: settings[form.unit]}

            def ours(ranking: str) -> object:
                return attempt(extract, text, options.model_copy(update={"ranking": ranking}))

            peer = attempt(summa_summary, text, result.language, form.stop_words, **length)
            sides = [
                (Phrase("Tuned"), "default", ours(ranking="default")),
                (Phrase("Classic"), "classic", ours(ranking="classic")),
                (Phrase("Another library"), "summa", peer),
            ]
            slots["compare"] = render("results/compare", request.locale, rows=[sides])
        return slots

    def answerer(self, form: TextRankForm) -> Callable[[Library], Answerer]:
        return partial(_answerer, form)


def _answerer(form: TextRankForm, library: Library) -> Answerer:
    return Answerer.one_by_one(
        "extract", partial(extract, options=ExtractOptions(**form.settings(), keywords=0))
    )
