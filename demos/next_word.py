"""The Next word tab."""

from typing import Any

import gradio as gr

from core import limits
from core.library import Library
from core.tasks.next_word import generate, next_words
from core.text.pipelines import PIPELINES
from demos import common
from demos.views import neural

EXAMPLES = {"English": ["how to", "i", "trump and the"], "Korean": ["나는 너를", "나", "나 추억"]}
CORPORA = {"English": "NYT headlines", "Korean": "Korean lyrics"}
KINDS = {"lstm": "LSTM", "gru": "GRU", "classic": "Classic"}
ABOUT = (
    "The Korean models learnt from lyric poetry of about 1920 to 1950, since pop lyrics are in "
    "copyright, and they write in Okt morphemes. The headline models learnt mostly from open news. "
    f"Up to {limits.PROMPT_CHARACTERS:,} characters."
)


def build(library: Library, manifests: common.Manifests, opened: Any) -> None:
    models = _models_by_language(manifests)
    asking, answer, settings = common.layout()
    with asking:
        corpora = [(label, language) for language, label in CORPORA.items()]
        language = gr.Radio(corpora, value="English", label="Text", show_label=False)
        # Both rows exist from the start, so the server need not remember which one is shown.
        choosers = {
            name: gr.Radio(
                choices, value=choices[0][1], show_label=False, visible=name == "English"
            )
            for name, choices in models.items()
        }
        text = gr.Textbox(EXAMPLES["English"][0], label="The first words of a line", max_lines=4)
        button = gr.Button("Predict and generate", variant="primary")
        rows, examples = [], []
        for name, prompts in EXAMPLES.items():
            with gr.Column(visible=name == "English") as row:
                examples += common.example_buttons({prompt: prompt for prompt in prompts}, text)
            rows.append(row)
    with settings:
        words = gr.Slider(1, 50, value=10, step=1, label="Words to generate")
        with gr.Accordion("Sampling", open=False):
            temperature = gr.Slider(0, 2, value=0, step=0.05, label="Temperature (0 is greedy)")
            seed = gr.Number(None, label="Seed (empty draws a new one)", precision=0)
        common.note(ABOUT)
    with answer:
        result = common.result_box("next-result")

    def switch(language: str, text: str) -> list[Any]:
        """An example gives way to the other language's; a visitor's own words stay."""
        is_own = text.strip() and all(text not in prompts for prompts in EXAMPLES.values())
        shown = [gr.update(visible=name == language) for name in EXAMPLES]
        return [text if is_own else EXAMPLES[language][0], *shown, *shown]

    def view(
        text: str,
        language: str,
        english: str,
        korean: str,
        words: int,
        temperature: float,
        seed: int | None,
    ) -> str:
        model = library.load(english if language == "English" else korean, "next")
        written = generate(model, text, words, temperature, seed)
        return neural.next_words(next_words(model, text)) + neural.generation(written)

    switched = language.change(
        switch, [language, text], [text, *choosers.values(), *rows], **common.DIRECT
    )
    triggers = [
        opened,
        button.click,
        text.submit,
        switched.then,
        words.release,
        temperature.release,
        seed.submit,
    ]
    triggers += [*examples, *(chooser.change for chooser in choosers.values())]
    inputs = [text, language, *choosers.values(), words, temperature, seed]
    common.answer_on(triggers, view, inputs, result)


def _models_by_language(manifests: common.Manifests) -> dict[str, list[tuple[str, str]]]:
    """(label, name) pairs: the shipped kinds first, then a host's own models by name."""
    models = {
        language: [(label, f"{family}-{kind}") for kind, label in KINDS.items()]
        for language, family in {"English": "headlines", "Korean": "lyrics"}.items()
    }
    for name, manifest in manifests.items():
        choices = models[PIPELINES[manifest.model.target.pipeline].language]
        if manifest.model.task == "next" and all(name != known for _, known in choices):
            choices.append((name, name))
    return models
