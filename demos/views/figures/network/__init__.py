"""The network, unrolled: a column for each word, and under them one step worked out.

`walk` numbers the steps, `cell_steps` and `attention_steps` work each one out, and `lens` lays that
out. `recurrent`, `transformer` and `counts` draw the three kinds of model.
"""

from dataclasses import replace

from core.models.spec import RecurrentSpec, TransformerSpec
from demos.locales import Locale
from demos.views.figure import Figure, Panel
from demos.views.figures.network.counts import counted
from demos.views.figures.network.recurrent import recurrent
from demos.views.figures.network.transformer import transformer
from demos.views.figures.subject import Subject
from demos.views.render import render

USUAL = Panel(880, 430)  # on a larger panel, the whole drawing is enlarged
LEAST_HEIGHT = 270


def network(subject: Subject, layer: int, head: int, panel: Panel, _: Locale) -> Figure:
    """Layers and heads count from 1. 0 asks for the first."""
    zoom = max(1, min(panel.width / USUAL.width, panel.height / USUAL.height))
    height = max(LEAST_HEIGHT, int(panel.height / zoom))
    inner, spec = Panel(int(panel.width / zoom), height, panel.step), subject.model.spec.network
    layer, head = max(0, layer - 1), max(0, head - 1)
    if isinstance(spec, RecurrentSpec):
        figure = recurrent(subject, spec.cell, layer, inner, _)
    elif isinstance(spec, TransformerSpec):
        figure = transformer(subject, spec, layer, head, inner, _)
    else:
        figure = counted(subject, spec, inner, _)
    drawing = render("figures/network/whole", _, drawing=figure.drawing, zoom=zoom)
    return replace(figure, drawing=drawing, height=int(zoom * figure.height))
