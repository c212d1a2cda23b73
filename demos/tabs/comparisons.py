"""The Compare view: which answers stand side by side. Only the chosen comparison is run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from core.errors import Phrase, Refusal, attempt
from core.models.model import Model
from core.tasks.extract import extract
from core.tasks.next_word import generate, next_words
from core.tasks.options import CALLS
from core.text.cleaning import strip_markup
from demos.locales import Locale
from demos.tabs.pretrained import LargeRow
from demos.tabs.remembering import rewrite
from demos.views import python_code
from demos.views.figure import Figure, Panel
from demos.views.figures.compare import Answer, compare
from demos.views.render import render

Call = Literal["summarize", "translate", "next", "generate", "extract"]
Load = Callable[[str], Model]
PRINTED = {"next": "result.candidates", "extract": "result.output"}
BEAM_SEARCH, GREEDY = Phrase("Beam search"), Phrase("Greedy")


@dataclass(frozen=True)
class Side:
    label: str
    model: str
    call: Call
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    title: Phrase
    sides: Sequence[Side]
    large: Callable[[], Sequence[LargeRow]] = list  # a large pretrained model's row, if any


def beam_and_greedy(model: str, call: Call, beam: Mapping[str, Any], **both: Any) -> Comparison:
    sides = [
        Side(GREEDY, model, call, {"beam": 1, **both}),
        Side(BEAM_SEARCH, model, call, {**beam, **both}),
    ]
    return Comparison(Phrase("Greedy and beam"), sides)


def compared(
    comparisons: Sequence[Comparison], text: str, load: Load, panel: Panel, _: Locale
) -> Figure:
    """Each comparison is a step."""
    step = panel.step_among(len(comparisons))
    sides = comparisons[step].sides
    answers = [_answer(side, text, load, _) for side in sides]
    python = ["from statistics import geometric_mean", "", "import seqlab", "", f"text = {text!r}"]
    python += [_python(side) for side, a in zip(sides, answers, strict=True) if not a.message]
    answers += [
        Answer(row.label, row.note or row.name, row.output, (), row.candidates, row.message)
        for row in comparisons[step].large()
    ]
    controls = render("figures/comparisons", _, comparisons=comparisons, step=step)
    figure = compare(answers, "\n".join(python), panel, _)
    return replace(figure, step=step, steps=len(comparisons), controls=controls)


def _python(side: Side) -> str:
    owner = "seqlab" if side.call == "extract" else f"seqlab.load({side.model!r})"
    shown = PRINTED.get(side.call, "result.output, geometric_mean(result.probabilities)")
    return f"result = {owner}.{side.call}(text{python_code.keywords(side.options)})\nprint({shown})"


def _answer(side: Side, text: str, load: Load, _: Locale) -> Answer:
    beam = side.options.get("beam", 1)
    note = side.model if beam == 1 else f"{side.model} · {_('width {beam}', beam=beam)}"
    blank = Answer(_(side.label), note)
    answer = attempt(_filled, blank, side, text, load)
    return replace(blank, message=_.message(answer)) if isinstance(answer, Refusal) else answer


def _filled(blank: Answer, side: Side, text: str, load: Load) -> Answer:
    options: Any = CALLS[side.call][0](**side.options)
    if side.call == "extract":
        return replace(blank, output=extract(strip_markup(text), options).output)
    model = load(side.model)
    if side.call == "next":
        return replace(blank, candidates=next_words(model, text, options).candidates)
    if side.call == "generate":
        written = generate(model, text, options)
        return replace(
            blank, output=_with_a_short_prompt(written.output, text), tokens=written.tokens
        )
    result = rewrite(model, text, options)
    tokens = [token for passage in result.passages for token in passage.tokens]
    return replace(blank, output=result.output, tokens=tokens)


def _with_a_short_prompt(output: str, prompt: str, kept: int = 6) -> str:
    """Or a long prompt would leave no room for what the models add to it."""
    before = len(prompt.split()) - kept
    return f"… {output.split(maxsplit=before)[-1]}" if before > 0 else output
