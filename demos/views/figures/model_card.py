"""One model at a glance: its layers, how its loss fell, and its score beside the baselines."""

from markupsafe import Markup

from core.models.folder import BLEU_BY_LENGTH, Manifest
from core.models.glossary import plain_name
from core.models.plots import loss_curves
from demos.locales import Locale
from demos.views.chart import ticks
from demos.views.drawing import wrapped
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.bars_and_lines import Area, Bar, Column, Line, LineChart
from demos.views.figures.model_parts import colour_of, stacks_of
from demos.views.render import render

GAP = 40  # px
CLEAR_RISE = 0.05  # of the held-out loss; a smaller one is noise
PYTHON = """import seqlab

card = seqlab.card({name!r})
for number, epoch in enumerate(card.run.history, 1):
    print(number, epoch["loss"], epoch["valid_loss"])
for figure in card.figures:
    print(figure.rows, figure.system, figure.metric, figure.value, figure.interval)
"""


def model_card(name: str, manifest: Manifest, panel: Panel, _: Locale) -> Figure:
    stacks, history = stacks_of(manifest.model, _), manifest.run.history
    curves = {_(k): v for k, v in loss_curves(history, manifest.held_out_epochs).items()}
    has_curve, figures = len(history) > 1, manifest.figures  # one epoch is shown as bars
    first = figures[0] if figures else None
    # Its main measure, with that of each baseline, and for each length of sentence.
    scores = [f for f in figures if first and f.rows == first.rows and first.metric in f.metric]
    if panel.is_narrow:
        deepest = max(map(len, stacks.values()))
        layers = Area(0, 0, panel.width, 34 + 58 * deepest)
        losses = Area(0, layers.height + 14, panel.width, 320 if has_curve else 170)
        tests = Area(0, losses.y + losses.height + 20, panel.width, 60 + 50 * len(scores))
    else:
        unit = (panel.width - 2 * GAP) / 100
        layers = Area(0, 0, (22 if len(stacks) == 1 else 34) * unit, panel.height)
        losses = Area(layers.width + GAP, 0, 73 * unit - layers.width, panel.height)
        tests = Area(panel.width - 27 * unit, 0, 27 * unit, panel.height)

    epochs = {int(n) - 1: f"{n:g}" for n in ticks(1, len(history), 6) if n == int(n)}
    lines = [
        Line(f"{label} {values[-1]:.2f}", colour, values)
        for (label, values), colour in zip(curves.items(), ("neutral", "probability"), strict=False)
    ]
    unit_of_loss = _("surprise at a word; lower is better")
    last_losses = [Bar(n.values[-1], f"{n.values[-1]:.2f}", colour=n.colour) for n in lines]
    bars = [Bar.of(figure, colour_of(manifest.model)) for figure in scores]
    rows: list[tuple[object, ...]] = [("measure", "of", "value")]
    rows += [(k, n, loss) for k, values in curves.items() for n, loss in enumerate(values, 1)]
    return Figure(
        drawing=render(
            "figures/model_card",
            _,
            stacks=stacks,
            wrapped=wrapped,
            areas=(layers, losses, tests),
            chart=LineChart(_("Loss by epoch"), unit_of_loss, lines, epochs, losses),
            last_losses=not has_curve and Column(_("Loss"), unit_of_loss, last_losses),
            curves=list(curves),
            scores=first and Column(_(first.metric), _(plain_name(first.rows)), bars),
            systems=[_(f.metric if f.metric in BLEU_BY_LENGTH else f.system) for f in scores],
        ),
        caption=_reading_of_the_loss(manifest, _),
        rows=rows + [(figure.metric, figure.system, figure.value) for figure in scores],
        python=PYTHON.format(name=name),
        height=tests.y + tests.height,
    )


def _reading_of_the_loss(manifest: Manifest, _: Locale) -> Markup:
    history, epochs = manifest.run.history, manifest.held_out_epochs
    if not epochs:
        words = _("No rows were held out, so its loss of {own} shows only how well it recites.")
        return sentence(words, own=bold(f"{history[-1]['loss']:.2f}"))
    held_out = [epoch["valid_loss"] for epoch in history[:epochs]]
    own, last, least = history[epochs - 1]["loss"], held_out[-1], min(held_out)
    if last > least + CLEAR_RISE:
        words = _(
            "The held-out loss was lowest after epoch {best} ({least}), then rose to {last} while "
            "the training loss fell to {own}: from there on, it was learning its rows by heart."
        )
    elif last < own:
        words = _(
            "It ends at {last} on held-out rows, below its {own} in training. The training "
            "loss covers other sources too, and is measured while the network still learns."
        )
    else:
        words = _(
            "It ends at {own} on what it learnt from and {last} on held-out rows. "
            "The gap is what does not carry over to new text."
        )
    numbers = {k: bold(f"{v:.2f}") for k, v in {"own": own, "last": last, "least": least}.items()}
    return sentence(words, best=held_out.index(least) + 1, **numbers)
