"""What the tabs share: the layout of a result, the model chooser, and wiring."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ParamSpec

import gradio as gr

from core.errors import Refusal
from core.folder import Manifest
from core.library import DEFAULTS
from core.spec import Task
from demos.views.render import message

Manifests = Mapping[str, Manifest]
Parameters = ParamSpec("Parameters")
# Short calls skip Gradio's queue, which costs more than the models do.
DIRECT: dict[str, Any] = {"queue": False, "api_visibility": "private", "show_progress": "hidden"}
# A text may be a whole book, so those wait their turn and leave the short calls alone.
QUEUED: dict[str, Any] = {"queue": True, "concurrency_id": "documents", "concurrency_limit": 3}


def layout() -> tuple[gr.Column, gr.Column, gr.Column]:
    """Input, answer and settings. style.css puts the answer on the right, or second on a phone."""
    with gr.Row(elem_classes="workbench"):
        return gr.Column(min_width=0), gr.Column(min_width=0), gr.Column(min_width=0)


def result_box(elem_id: str, script: str | None = None) -> gr.HTML:
    return gr.HTML(
        '<p class="note">Loading…</p>',
        elem_id=elem_id,
        elem_classes="result",
        apply_default_css=False,
        js_on_load=script,
    )


def note(text: str) -> gr.HTML:
    """A fixed remark of ours, never a visitor's text."""
    return gr.HTML(f'<p class="note">{text}</p>', apply_default_css=False, js_on_load=None)


def model_chooser(manifests: Manifests, task: Task) -> gr.Radio:
    names = [name for name, manifest in manifests.items() if manifest.model.task == task]
    return gr.Radio(
        list(dict.fromkeys([DEFAULTS[task], *names])), value=DEFAULTS[task], label="Model"
    )


def example_buttons(examples: Mapping[str, str], text: gr.Textbox) -> list[Any]:
    """A button for each example, which fills the box. Returns a trigger for after each has."""
    with gr.Row(elem_classes="examples"):
        buttons = {gr.Button(label, size="sm"): example for label, example in examples.items()}
    return [
        button.click(lambda example=example: example, None, text, **DIRECT).then
        for button, example in buttons.items()
    ]


def refusal_shown(view: Callable[Parameters, str]) -> Callable[Parameters, str]:
    """A refusal takes the result's place, so that no stale answer stays on the page."""

    @functools.wraps(view)
    def shown(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> str:
        try:
            return view(*arguments, **keywords)
        except Refusal as refusal:
            return message(str(refusal))

    return shown


def answer_on(
    triggers: Sequence[Any],
    view: Callable[..., str],
    inputs: Sequence[Any],
    result: gr.HTML,
    **options: Any,
) -> None:
    for trigger in triggers:
        trigger(
            refusal_shown(view),
            list(inputs),
            result,
            trigger_mode="always_last",
            **DIRECT | options,
        )
