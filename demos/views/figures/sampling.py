"""Sampling: the model's own probabilities, and what temperature, top-k and top-p make of them."""

from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from core.decoding.steps import Floats
from core.tasks.next_word import COLDEST
from core.tasks.results import LINE_END
from core.tasks.sampling import Odds
from demos.locales import Locale
from demos.views.drawing import size_to_fit, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.render import percent, render

STEPS = ("temperature", "top_k", "top_p")
HEAD, ROW, GAP = 54, 34, 16  # px
EQUATIONS = (
    Markup("q<sub>i</sub> ∝ p<sub>i</sub><sup>1/T</sup>"),
    Markup("q<sub>i</sub> = 0, i &gt; k"),
    Markup("q<sub>1</sub> + … + q<sub>n</sub> ≥ p"),
)
PYTHON = """
import numpy as np
import seqlab

model = seqlab.load({model!r})
p = model.start({text!r}).probabilities.astype(float)
p[{forbidden}] = 0  # markers and repeats are never drawn
order = np.argsort(-p, kind="stable")
own = p[order]

heated = (own / own[0]) ** (1 / {temperature})
heated /= heated.sum()
top_k = heated * (np.arange(len(p)) < {top_k})
top_p = heated * (heated.cumsum() - heated < {top_p})

for rank, token in enumerate(order[:{shown}]):
    drawn = [q[rank] / q.sum() for q in (heated, top_k, top_p)]
    print(model.vocabulary[token], own[rank], *drawn)
"""


@dataclass(frozen=True)
class Settings:
    strategy: str
    temperature: float
    top_k: int
    top_p: float


@dataclass(frozen=True)
class Column:
    title: str
    probabilities: Floats  # likeliest first, up to its cut
    step: int | None = None


def sampling(
    odds: Odds, settings: Settings, model: str, text: str, panel: Panel, _: Locale
) -> Figure:
    temperature, top_k, top_p = settings.temperature, settings.top_k, settings.top_p
    step = panel.step_among(3, STEPS.index(settings.strategy) if settings.strategy in STEPS else 0)
    own = Column(_("Its own"), odds.own)
    reshaped = [
        Column(_("Temperature {t:g}", t=temperature), odds.reshaped(temperature), 0),
        Column(f"Top-k {top_k}", odds.reshaped(temperature, top_k), 1),
        Column(f"Top-p {top_p:g}", odds.reshaped(temperature, top_p=max(top_p, 1e-9)), 2),
    ]
    everything = [own, *reshaped]
    columns = [own, reshaped[step]] if panel.is_narrow else everything

    # The likeliest words get a row each. The rest are added up, between one cut and the next.
    words = odds.words(max(3, min(12, (panel.height - HEAD) // ROW - 3)))
    cuts = {len(column.probabilities) for column in everything}
    edges = [*range(len(words) + 1), *sorted(cut for cut in cuts if cut > len(words))]
    ranks = list(pairwise(edges))
    labels = [_("line end") if word == LINE_END else word for word in words]
    labels += [_("{count:,} more", count=last - first) for first, last in ranks[len(words) :]]
    sums = {c.title: [float(c.probabilities[a:b].sum()) for a, b in ranks] for c in everything}

    size = size_to_fit(labels[: len(words)], panel.width / 3.4, min(24, panel.word_size))
    left = max(text_width(label, size if n < len(words) else 15) for n, label in enumerate(labels))
    left = min(left, panel.width / 3.4) + GAP
    row = ROW if panel.is_narrow else min(46, (panel.height - HEAD - 4) / len(ranks))
    drawing = render(
        "figures/sampling",
        _,
        columns=columns,
        sums=sums,
        labels=labels,
        edges=edges,
        shown=len(words),
        step=step,
        size=size,
        left=left,
        top=HEAD,
        row=row,
        width=(panel.width - left) / len(columns),
        longest=max(column.probabilities.item(0) for column in everything),
    )
    python = PYTHON.format(
        model=model,
        text=text,
        forbidden=odds.forbidden,
        temperature=max(temperature, COLDEST),
        top_k=top_k,
        top_p=max(top_p, 1e-9),
        shown=len(words),
    )
    return Figure(
        drawing,
        _caption(labels[0], own, reshaped[step], settings, _),
        [("word", "own", *STEPS), *zip(labels, *sums.values(), strict=True)],
        python,
        EQUATIONS[step],
        step,
        len(STEPS),
        height=HEAD + row * len(ranks) + 4 if panel.is_narrow else 0,
    )


def _caption(word: str, own: Column, chosen: Column, settings: Settings, _: Locale) -> str:
    kept = len(chosen.probabilities)
    if chosen.step == 1:
        words = _(
            "Top-k keeps the likeliest {kept}, which the model gave {held}, and shares 100% "
            "among them. So {word} goes from {before} to {after}."
        )
    elif chosen.step == 2:
        words = _(
            "Top-p keeps the fewest words that add up to {p:.0%}: here {kept} of {all:,}. "
            "So {word} goes from {before} to {after}."
        )
    elif settings.temperature < 1:
        words = _(
            "Below 1, the temperature favours the likeliest: {word} goes from {before} to {after}."
        )
    elif settings.temperature > 1:
        words = _(
            "Above 1, the temperature favours rare words: {word} goes from {before} to {after}."
        )
    else:
        words = _(
            "At a temperature of 1, {word} is drawn {after} of the time. Only what may not be "
            "written is left out. Move the temperature to reshape the bars."
        )
    return sentence(
        words,
        word=bold(word),
        before=percent(own.probabilities.item(0)),
        after=bold(percent(chosen.probabilities.item(0))),
        kept=bold(f"{kept:,}"),
        held=percent(float(own.probabilities[:kept].sum())),
        p=settings.top_p,
        all=len(own.probabilities),
    )
