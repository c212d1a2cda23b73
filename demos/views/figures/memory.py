"""The memory experiment: the task, and each cell's gradient by steps back and its accuracy."""

import math
from dataclasses import dataclass

from markupsafe import Markup

from core.tasks.memory import LETTERS, UPDATES, Curves, MemoryExperiment, MemoryOptions
from demos.locales import Locale
from demos.views.chart import Chart
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.render import render

POWERS = (-10, 2)  # of ten, on the gradient's axis
GUESSING = 1 / len(LETTERS)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
TASK_HEIGHT, HEADING, AXIS = 76, 30, 24  # px
PHONE_ROW, PHONE_CURVE, NARROWEST_LETTER = 100, 84, 15


@dataclass(frozen=True)
class Row:
    """One cell."""

    name: str
    curves: Curves
    gradient: Chart  # over the places of the letters, so each bar stands under its own
    accuracy: Chart


def memory(result: MemoryExperiment, python: str, panel: Panel, _: Locale) -> Figure:
    step, letters = panel.step_among(len(result.updates), len(result.updates)), len(result.example)
    charts = [
        (_on_a_phone if panel.is_narrow else _side_by_side)(n, letters, panel) for n in range(3)
    ]
    rows = [
        Row(cell.upper(), curves, *pair)
        for (cell, curves), pair in zip(result.cells.items(), charts, strict=True)
    ]
    pitch = rows[0].gradient.x(1) - rows[0].gradient.x(0)
    drawing = render(
        "figures/memory",
        _,
        panel=panel,
        result=result,
        rows=rows,
        step=step,
        pitch=pitch,
        letters=_with_a_gap(result.example, int(letters * pitch / NARROWEST_LETTER)),
        guessing=GUESSING,
        power_of=_power_of,
        as_text=_as_text,
    )
    return Figure(
        drawing,
        _caption(result, step, _),
        result.rows(),
        python,
        step=step,
        steps=len(result.updates),
        height=rows[-1].accuracy.bottom + 2 * AXIS if panel.is_narrow else 0,
    )


def _side_by_side(row: int, letters: int, panel: Panel) -> tuple[Chart, Chart]:
    height = (panel.height - TASK_HEIGHT - HEADING - AXIS) / 3
    top = TASK_HEIGHT + HEADING + row * height
    top, bottom, split = top + 12, top + height - 4, 0.66 * panel.width
    return (
        Chart(128, top, split - 70, bottom, (0, letters), POWERS),
        Chart(split + 70, top, panel.width - 86, bottom, (0, UPDATES), (0, 1)),
    )


def _on_a_phone(row: int, letters: int, panel: Panel) -> tuple[Chart, Chart]:
    top, third = TASK_HEIGHT + HEADING + row * PHONE_ROW, (panel.width + 14) / 3
    below = TASK_HEIGHT + HEADING + 3 * PHONE_ROW + AXIS + 3 * HEADING
    return (
        Chart(36, top + 32, panel.width - 26, top + PHONE_ROW - 4, (0, letters), POWERS),
        Chart(
            row * third, below, (row + 1) * third - 14, below + PHONE_CURVE, (0, UPDATES), (0, 1)
        ),
    )


def _with_a_gap(line: str, room: int) -> str:
    """A line that is too long loses its middle."""
    half = (room - 1) // 2
    return line if len(line) <= room else f"{line[:half]}…{line[-half:]}"


def _power_of(size: float) -> float:
    return math.log10(size) if size else -math.inf


def _as_text(size: float) -> str:
    """0.72, or 5×10⁻⁷."""
    if not size or 0.001 <= size < 10_000:
        return f"{float(f'{size:.2g}'):,g}"
    digit, power = f"{size:.0e}".split("e")
    return f"{digit}×10{str(int(power)).translate(SUPERSCRIPTS)}"


def _caption(result: MemoryExperiment, step: int, _: Locale) -> Markup:
    if not result.updates:
        return sentence(_("Three new networks are about to learn. Which of them will remember?"))
    if step == 0:
        return sentence(
            _(
                "Before learning, the gradient that reaches the first letter is {rnn} of the "
                "last one's in the RNN, {lstm} in the LSTM and {gru} in the GRU."
            ),
            **{cell: bold(_as_text(c.gradients[0][-1])) for cell, c in result.cells.items()},
        )
    return sentence(
        _(
            "After {updates} updates, the RNN gets {rnn} of new lines right, "
            "the LSTM {lstm} and the GRU {gru}. Guessing gets {guessing:.0%}."
        ),
        updates=result.updates[step],
        guessing=GUESSING,
        **{cell: bold(f"{c.accuracy[step]:.0%}") for cell, c in result.cells.items()},
    )


def python_for(options: MemoryOptions) -> str:
    keywords = ", ".join(f"{name}={value}" for name, value in options)
    return f"""
import seqlab

result = seqlab.memory_experiment({keywords})
for cell, curves in result.cells.items():
    # gradients[k] is at the letter k steps back, as a multiple of that at the last letter
    for updates, accuracy, gradients in zip(result.updates, curves.accuracy, curves.gradients):
        print(cell, updates, accuracy, gradients)
"""
