"""A visitor's own model as it learns: its two losses, and what it writes after an epoch."""

from typing import Any

from markupsafe import Markup

from demos.locales import Locale
from demos.views.chart import Chart, ticks
from demos.views.drawing import wrapped
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.prose import first_lines, text_literal
from demos.views.render import render

UNBEGUN: dict[str, Any] = {"history": [], "samples": [], "epochs": 40, "held_out_epochs": 0}
LINE_HEIGHT = 1.3  # ems
CLEAR_RISE = 0.1  # of the held-out loss; less than this is noise, and not called overfitting


def losses(
    learning: dict[str, Any], text: str | None, cell: str, size: str, panel: Panel, _: Locale
) -> Figure:
    """`learning` is a `Learning` as JSON, or empty. `text` is what it learns, if at hand."""
    learning = learning or UNBEGUN
    training = [epoch["loss"] for epoch in learning["history"]]
    held_out = [epoch["valid_loss"] for epoch in learning["history"][: learning["held_out_epochs"]]]
    step = panel.step_among(len(training), len(training))
    best = held_out.index(min(held_out)) if held_out else 0

    sample = learning["samples"][step].replace("\n", " / ") if training else ""
    lines = 3 if panel.is_narrow else 1
    top = 30 + lines * LINE_HEIGHT * panel.word_size + (66 if panel.is_narrow else 46)
    highest = 1.08 * max(training + held_out, default=5)
    chart = Chart(
        30, top, panel.width - 12, panel.height - 26, (1, learning["epochs"]), (0, highest)
    )
    drawing = render(
        "figures/losses",
        _,
        panel=panel,
        chart=chart,
        x_ticks=[tick for tick in ticks(1, learning["epochs"], panel.width / 70) if tick % 1 == 0],
        y_ticks=ticks(0, highest, (chart.bottom - chart.top) / 40),
        training=list(enumerate(training, 1)),
        held_out=list(enumerate(held_out, 1)),
        held_out_epochs=learning["held_out_epochs"],
        step=step,
        best=best,
        overfits=bool(held_out) and held_out[-1] - held_out[best] > CLEAR_RISE,
        sample=first_lines(sample, panel.width, lines, panel.word_size),
        wrapped=wrapped,
        line_height=LINE_HEIGHT * panel.word_size,
    )
    rows = [
        (epoch + 1, loss, held_out[epoch] if epoch < len(held_out) else "", sample)
        for epoch, (loss, sample) in enumerate(zip(training, learning["samples"], strict=True))
    ]
    return Figure(
        drawing,
        _caption(training, held_out, step, best, _),
        [("epoch", "training loss", "held-out loss", "sample"), *rows],
        _python(text, cell, size),
        step=step,
        steps=len(training),
    )


def _caption(
    training: list[float], held_out: list[float], step: int, best: int, _: Locale
) -> Markup:
    if not training:
        return sentence(
            _("Once training starts, a new network learns the text by heart, epoch by epoch.")
        )
    latest = min(step, len(held_out) - 1)
    values = {
        "epoch": step + 1,
        "loss": bold(f"{training[step]:.2f}"),
        "held_out": bold(f"{held_out[latest]:.2f}"),
        "lowest": bold(f"{held_out[best]:.2f}"),
        "best": best + 1,
    }
    if latest > best and held_out[latest] - held_out[best] > CLEAR_RISE:
        words = _(
            "Epoch {epoch}: the training loss is {loss}. On held-out lines it rose from {lowest} "
            "at epoch {best} to {held_out}: that is overfitting."
        )
    elif step > latest:
        words = _(
            "Epoch {epoch}: the training loss is {loss}. On held-out lines it was "
            "{held_out} when they joined the rest."
        )
    else:
        words = _(
            "Epoch {epoch}: the loss is {loss} on its own lines, and {held_out} on held-out ones."
        )
    return sentence(words, **values)


def _python(text: str | None, cell: str, size: str) -> str:
    return f"""
import seqlab

text = {text_literal(text)}
learning = seqlab.quick_train(text, cell="{cell}", size="{size}")
for epoch, (losses, sample) in enumerate(zip(learning.history, learning.samples), 1):
    held_out = losses["valid_loss"] if epoch <= learning.held_out_epochs else None
    print(epoch, losses["loss"], held_out, repr(sample))
"""
