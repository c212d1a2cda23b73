"""The TextRank tab."""

from pathlib import Path
from typing import Any

import gradio as gr

from core import limits
from core.documents import HTML, MARKDOWN, read_document
from core.errors import Refusal
from core.tasks.extract import DEFAULT_RATIO, extract
from core.textrank.peer import summa_summary
from core.textrank.terms import LANGUAGES
from demos import common
from demos.views import textrank
from demos.views.render import FOLDER, message

EXAMPLES = {
    "English": (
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
    "Korean": (
        "지난주에 주문한 전기 주전자의 배송이 하루 만에 끝났다. "
        "배송은 빨랐지만 포장 상자가 조금 찌그러져 있었다. "
        "다행히 포장 안의 주전자는 멀쩡했다. 이 주전자는 물이 이 분이면 끓고 소음도 적다. "
        "물이 끓으면 전원이 저절로 꺼진다. 색깔은 사진보다 어둡다. "
        "가격과 배송도 만족스러워서 이 주전자를 추천한다."
    ),
    "A tie": "The shop sells cake and coffee. Green tea suits cake. The shop brews green tea.",
}
UNITS = {"sentences": 2, "words": 50, "ratio": DEFAULT_RATIO}  # and the amount that each starts at


def build(opened: Any) -> None:
    asking, answer, settings = common.layout()
    with asking:
        text = gr.Textbox(
            EXAMPLES["English"], label="A text in English or Korean", lines=7, max_lines=7
        )
        button = gr.Button("Find key sentences", variant="primary")
        examples = common.example_buttons(EXAMPLES, text)
        with gr.Row():
            unit = gr.Radio(
                list(UNITS), value="sentences", label="Length by", scale=4, min_width=200
            )
            amount = gr.Number(UNITS["sentences"], label="Amount", min_width=80)
        with gr.Accordion("Use a file", open=False):
            kinds = [".txt", *sorted(MARKDOWN | HTML)]
            file = gr.File(label="A .txt, .md or .html file", file_types=kinds, height=130)
    with settings:
        with gr.Accordion("Ranking, language and stop words", open=False):
            ranking = gr.Radio(["default", "classic"], value="default", label="Ranking")
            language = gr.Dropdown(["auto", *LANGUAGES], label="Language")
            stop_words = gr.Textbox(label="More stop words, separated by commas")
            with_summa = gr.Checkbox(label="Show summa's answer too (short texts)")
        common.note(f"Up to {limits.DOCUMENT_CHARACTERS:,} characters: a whole book fits.")
    with answer:
        result = common.result_box("extract-result", (FOLDER / "textrank.js").read_text("utf-8"))

    # A file stands in for the text box until it is removed, or an example is chosen.
    filed = file.change(lambda path: gr.update(visible=not path), file, text, **common.DIRECT)
    cleared = [then(lambda: None, None, file, **common.DIRECT).then for then in examples]
    amount_reset = unit.change(UNITS.get, unit, amount, **common.DIRECT)
    triggers = [opened, button.click, text.submit, filed.then, amount_reset.then, *cleared]
    triggers += [
        amount.submit,
        ranking.change,
        language.change,
        stop_words.submit,
        with_summa.change,
    ]
    inputs = [text, file, unit, amount, ranking, language, stop_words, with_summa]
    common.answer_on(triggers, view, inputs, result, show_progress="minimal", **common.QUEUED)


def view(
    text: str,
    file: str | None,
    unit: str,
    amount: float | None,
    ranking: str,
    language: str,
    stop_words: str,
    with_summa: bool,
) -> str:
    text = read_document(Path(file)) if file else text
    length: dict[str, Any] = {unit: UNITS[unit] if amount is None else amount}
    result = extract(
        text, **length, ranking=ranking, language=language, stop_words=stop_words or ""
    )
    peer = None
    if with_summa:
        try:
            peer = summa_summary(text, result.language, stop_words or "", **length)
        except Refusal as refusal:
            return message(str(refusal)) + textrank.extract(result, None)
    return textrank.extract(result, peer)
