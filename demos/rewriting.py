"""The Review summary and Translation tabs, which differ only in their words and their task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gradio as gr

from core import limits
from core.library import Library
from core.model import Model
from core.spec import Task
from core.tasks.results import Rewriting
from core.tasks.rewrite import summarize, translate
from demos import common
from demos.views import neural


@dataclass(frozen=True)
class RewritingTab:
    task: Task
    run: Callable[[Model, str, int | None], Rewriting]
    label: str
    about: str
    lines: int
    examples: dict[str, str]

    def build(self, library: Library, manifests: common.Manifests, opened: Any) -> None:
        asking, answer, settings = common.layout()
        with asking:
            first = next(iter(self.examples.values()))
            text = gr.Textbox(first, label=self.label, lines=self.lines, max_lines=10)
            button = gr.Button(self.task.capitalize(), variant="primary")
            examples = common.example_buttons(self.examples, text)
        with settings:
            model = common.model_chooser(manifests, self.task)
            greedy = gr.Checkbox(label="Greedy: take the likeliest word, with no beam search")
            common.note(self.about)
        with answer:
            result = common.result_box(f"{self.task}-result")

        def view(text: str, model: str, greedy: bool) -> str:
            loaded = library.load(model, self.task)
            return neural.rewriting(self.run(loaded, text, 1 if greedy else None))

        triggers = [opened, button.click, text.submit, model.change, greedy.change, *examples]
        common.answer_on(triggers, view, [text, model, greedy], result)


REVIEWS = RewritingTab(
    task="summarize",
    run=summarize,
    label="A product review in English",
    about="An LSTM encoder-decoder reads the start of the review and writes a title. "
    f"Up to {limits.REVIEW_CHARACTERS:,} characters.",
    lines=4,
    examples={
        "Coffee": "This dark roast coffee is smooth and rich, with no bitter aftertaste. "
        "I drink it every morning.",
        "Complaint": "Not good. I would not buy this again.",
        "Guitar": "These guitar strings sound bright and stay in tune for weeks. "
        "You cannot beat the price.",
        "Mixed": "The cookies taste fine, but the box was crushed and half of them were broken.",
        "Sarcasm": "Wonderful. The charger lasted two whole days. Just what I always wanted.",
    },
)

TRANSLATION = RewritingTab(
    task="translate",
    run=translate,
    label="A Korean sentence",
    about="A GRU encoder-decoder, and a toy: it handles short everyday sentences and is often "
    f"wrong on others. Up to {limits.TRANSLATION_CHARACTERS:,} characters.",
    lines=1,
    examples={
        "Everyday": "나는 어제 친구와 영화를 봤어요.",
        "Question": "지금 어디에 살고 있어요?",
        "Three sentences": "안녕하세요. 저는 학생입니다. 오늘 날씨가 좋네요.",
        "Proverb": "원숭이도 나무에서 떨어진다.",
    },
)
