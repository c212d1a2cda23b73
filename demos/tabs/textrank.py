"""The TextRank tab."""

import tempfile
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar, Literal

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
from demos.tabs.pretrained import large_rows
from demos.tabs.request import Form, Json, Request, Upload, control, look
from demos.tabs.tab import Slots
from demos.tabs.whole_file import TableTab
from demos.views import python_code
from demos.views.figure import Figure
from demos.views.figures.compare import Answer, compare
from demos.views.figures.sentence_graph import edges_of, sentence_graph
from demos.views.prose import text_literal
from demos.views.render import render
from demos.views.sentence_pages import page_of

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
RANKINGS = {"default": Phrase("Tuned"), "classic": Phrase("Classic")}
GRAPH_PYTHON = """
import seqlab

text = {}
result = seqlab.extract(text{})
for place, *rounds in zip(result.graph.nodes, *result.graph.rounds):
    print(place + 1, rounds, result.sentences[place].final_score)
print(result.graph.edges)
"""


class TextRankForm(Form):
    text: str = EXAMPLES[Phrase("English")]
    unit: Literal["sentences", "words", "ratio"] = "sentences"
    sentences: int = control(ExtractOptions, "sentences", 2)
    words: int = control(ExtractOptions, "words", 50)
    ratio: float = control(ExtractOptions, "ratio", DEFAULT_RATIO)
    ranking: Literal["default", "classic"] = "default"
    language: str = control(ExtractOptions, "language", "auto")
    stop_words: str = control(ExtractOptions, "stop_words", "")
    picked: str = look("", max_length=20)  # a sentence's number, or an edge's two: "3" or "3-5"
    text_page: int = look(0, ge=0)
    ranks_page: int = look(0, ge=0)

    @field_validator("language")
    @classmethod
    def _is_offered(cls, language: str) -> str:
        if language not in ("auto", *LANGUAGES):
            raise ValueError(language)
        return language

    def settings(self) -> dict[str, Any]:
        return self.model_dump(include={self.unit, "ranking", "language", "stop_words"})

    def picked_among(self, places: list[int]) -> list[int]:
        return [place for place in places if str(place + 1) in self.picked.split("-")]

    def hidden(self) -> set[str]:
        return {"sentences", "words", "ratio"} - {self.unit}


class TextRankTab(TableTab[TextRankForm]):
    name, title, template, form_type = "extract", Phrase("TextRank"), "textrank", TextRankForm
    views: ClassVar = {"graph": Phrase("Graph"), "compare": Phrase("Compare")}
    examples, languages, scripts = EXAMPLES, LANGUAGES, ("textrank",)
    documents = (*sorted(DOCUMENT_SUFFIXES), ".gz")

    def opening(self, request: Request) -> dict[str, str]:
        return {"text": EXAMPLES[Phrase("Korean")]} if request.language == "ko" else {}

    def answer(self, request: Request) -> Json:
        if request.file and request.file.withheld and request.file.key not in _last_file:
            return {"wants_file": True}
        return super().answer(request)

    def slots(self, form: TextRankForm, request: Request) -> Slots:
        file, _, panel = request.file, request.locale, request.panel(form)
        text = _text_of(file) if file else form.text
        result = _extract(text, ExtractOptions(**form.settings()))
        picked = form.picked_among(result.graph.nodes)
        slots: Slots = {"answer": render("results/summary", _, result=result)}
        if form.view == "compare":
            slots["figure"] = _compare(text, result.language, form, request)
        else:
            python = GRAPH_PYTHON.format(text_literal(text), _keywords(form.settings()))
            slots["figure"] = sentence_graph(result, picked, python, panel, _)
            shown = {"result": result, "picked": picked, "edges": edges_of(result, picked)}
            slots["detail"] = render("results/tapped_sentence", _, **shown)
            slots["hint"] = render("results/graph_hint", _, result=result)
        for fold, number in (("text", form.text_page), ("ranks", form.ranks_page)):
            if form.shows(fold):
                page = page_of(result, number, by_rank=fold == "ranks")
                slots[fold] = render("results/sentences", _, result=result, fold=fold, page=page)
        return slots

    def answerer(self, form: TextRankForm) -> Callable[[Library], Answerer]:
        return partial(_answerer, form)


# Each tap on the figure asks again, and a book takes seconds to read and rank. So a process
# remembers the last text alone. Only the very same text, or its file's key, finds it.
_extract = lru_cache(maxsize=1)(extract)
_last_file: dict[str, str] = {}  # its text, by its key


def _text_of(file: Upload) -> str:
    if not file.withheld:
        _last_file.clear()
        with tempfile.TemporaryDirectory() as folder:
            if is_table(path := file.save(Path(folder)), {}):
                raise Refusal("This is a table. Give it to 'Run a whole file', below.")
            _last_file[file.key] = read_document(path)
    return _last_file[file.key]


def _compare(text: str, language: str, form: TextRankForm, request: Request) -> Figure:
    _, settings, answers = request.locale, form.settings(), list[Answer]()
    python = f"import seqlab\n\ntext = {text_literal(text)}\n"
    for ranking, label in RANKINGS.items():
        ranked: dict[str, Any] = settings | {"ranking": ranking}
        summary = extract(text, ExtractOptions(**ranked)).summary
        answers.append(Answer(_(label), ranking, " ".join(summary)))
        python += f"print(seqlab.extract(text{_keywords(ranked)}).summary)\n"
    length = {form.unit: settings[form.unit]}
    peer = attempt(summa_summary, text, language, form.stop_words, **length)
    output, message = ("", _.message(peer)) if isinstance(peer, Refusal) else (" ".join(peer), "")
    answers.append(Answer(_("Another library"), "summa", output, message=message))
    answers += [
        Answer(row.label, row.note or row.name, row.output, message=row.message)
        for row in large_rows(request, "extract", text)
    ]
    return compare(answers, python, request.panel(form), _)


def _keywords(settings: dict[str, Any]) -> str:
    """Those that a Python call must give."""
    return python_code.keywords(ExtractOptions(**settings).model_dump(exclude_defaults=True))


def _answerer(form: TextRankForm, library: Library) -> Answerer:
    return Answerer.one_by_one(
        "extract", partial(extract, options=ExtractOptions(**form.settings(), keywords=0))
    )
