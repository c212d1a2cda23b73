"""A family of models side by side: how well each does, and what it costs."""

from collections.abc import Iterator
from itertools import accumulate

from markupsafe import Markup

from core.models import folder
from core.models.families import Family, overlap, own_figure
from core.models.folder import BLEU_BY_LENGTH, Manifest
from core.models.glossary import plain_name
from demos.locales import Locale
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.bars_and_lines import Area, Bar, Column, Line, LineChart
from demos.views.figures.model_parts import colour_of, labels_of
from demos.views.render import render

# The first of each task says which rows the family is compared on.
METRICS = {
    "next": ["top-3 accuracy", "perplexity"],
    "translate": ["BLEU"],
    "summarize": ["ROUGE-1", "distinct titles"],
}
LONGEST = list(BLEU_BY_LENGTH)[-1]
NAMES_WIDTH, GAP, HEADING = 226, 30, 56  # px
PYTHON = """import seqlab

for name in {names!r}:
    card = seqlab.card(name)
    print(name, card.parameters, "parameters,", round(card.run.minutes, 2), "minutes")
    for figure in card.figures:
        if figure.system == "this model" and figure.rows == {rows!r}:
            print(" ", figure.metric, figure.value, figure.interval)
"""


def twins(family: Family, alike: Family, panel: Panel, _: Locale) -> Figure:
    """The twins, `alike`, come first. The rest had other data, so they are set apart."""
    family = alike | family
    measured = next((m for m in alike.values() if m.figures), None)
    rows = measured.figures[0].rows if measured else ""
    metrics = METRICS[measured.model.task] if measured else []
    metrics = [m for m in metrics if any(own_figure(twin, rows, m) for twin in alike.values())]
    labels = labels_of(family, alike, _)
    columns = [_scores(family, alike, rows, metric, _) for metric in metrics] + _costs(family, _)
    lines = list(_by_length(alike, rows, labels))

    if panel.is_narrow:
        block = HEADING + 50 * len(family) + 14
        areas = [Area(0, block * place, panel.width, block) for place in range(len(columns))]
        chart_area = Area(0, block * len(columns), panel.width, 380 * bool(lines))
    else:
        width = panel.width * (0.7 if lines else 1)
        areas = _side_by_side(columns, width, panel.height)
        chart_area = Area(width + GAP, 0, panel.width - width - GAP, panel.height)
    bands = dict(enumerate(_(metric).removeprefix("BLEU, ") for metric in BLEU_BY_LENGTH))
    chart = LineChart(
        _("BLEU by sentence length"), _("with 95% intervals"), lines, bands, chart_area
    )

    judged = {metric: _(metric) for metric in metrics} | {LONGEST: _("BLEU on long sentences")}
    verdicts = [
        _verdict({labels[n]: own_figure(m, rows, metric) for n, m in alike.items()}, said, _)
        for metric, said in judged.items()
    ]
    if any(verdicts) and len(alike) < len(family):  # one of the others may do better still
        verdicts.insert(0, sentence(_("Of the twins:")))
    return Figure(
        drawing=render(
            "figures/twins",
            _,
            panel=panel,
            labels=labels,
            twins=len(alike),
            columns=list(zip(columns, areas, strict=True)),
            chart=chart,
            tested_on=_(plain_name(rows)),
        ),
        caption=Markup(" ").join(verdicts).strip()
        or _("These models have no twin with test figures, so only their costs are compared."),
        rows=list(_numbers(family, alike, rows, [*metrics, *BLEU_BY_LENGTH])),
        python=PYTHON.format(names=list(family), rows=rows),
        height=chart_area.y + chart_area.height,
    )


def _scores(family: Family, alike: Family, rows: str, metric: str, _: Locale) -> Column:
    def bar(name: str) -> Bar:
        if metric == "perplexity" and name not in alike:
            return Bar(None, _("another vocabulary"))
        figure, colour = own_figure(family[name], rows, metric), colour_of(family[name].model)
        return Bar.of(figure, colour) if figure else Bar(None, _("not measured on these"))

    note = _("lower is better") if metric == "perplexity" else _("%, higher is better")
    return Column(_(metric), note, list(map(bar, family)))


def _costs(family: Family, _: Locale) -> list[Column]:
    def size(model: Manifest) -> Bar:
        return Bar(model.parameters, f"{model.parameters / 1e6:.2f}")

    def time(model: Manifest) -> Bar:
        minutes, teaching = model.run.minutes, (model.run.teacher_seconds or 0) / 60
        return Bar(minutes, f"{minutes:.0f}" if minutes >= 1 else "<1", extra=teaching)

    is_taught = any(model.run.teacher_seconds for model in family.values())
    minutes = _("minutes; pale: its teacher") if is_taught else _("minutes")
    return [
        Column(_("Parameters"), _("millions"), list(map(size, family.values()))),
        Column(_("Training time"), minutes, list(map(time, family.values()))),
    ]


def _by_length(alike: Family, rows: str, labels: dict[str, str]) -> Iterator[Line]:
    for name, manifest in alike.items():
        found = [f for metric in BLEU_BY_LENGTH if (f := own_figure(manifest, rows, metric))]
        if len(found) == len(BLEU_BY_LENGTH):
            values, intervals = [f.value for f in found], [f.interval for f in found]
            yield Line(labels[name], colour_of(manifest.model), values, intervals)


def _side_by_side(columns: list[Column], width: float, height: float) -> list[Area]:
    """The first column, which matters most, is the widest."""
    shares = [1.6] + [1] * (len(columns) - 1)
    steps = [(width - NAMES_WIDTH + GAP) * share / sum(shares) for share in shares]
    lefts = accumulate(steps, initial=float(NAMES_WIDTH))
    return [Area(x, 0, step - GAP, height) for x, step in zip(lefts, steps, strict=False)]


def _verdict(measured: dict[str, folder.Figure | None], metric: str, _: Locale) -> Markup:
    """Who leads, and over whom that can be said with any confidence."""
    figures = {name: figure for name, figure in measured.items() if figure and figure.interval}
    if len(figures) < 2:
        return Markup()
    lower_is_better = any(figure.metric == "perplexity" for figure in figures.values())
    best, *rest = sorted(figures, key=lambda n: figures[n].value, reverse=not lower_is_better)
    close = [name for name in rest if overlap(figures[best], figures[name])]
    behind = [name for name in rest if name not in close]
    if close and behind:
        words = _("In {metric}, {best} leads: clearly ahead of {behind}, but not of {close}.")
    elif close:
        words = _("In {metric}, {best} leads, but within the margin of error of {close}.")
    else:
        words = _("In {metric}, {best} is clearly ahead of {behind}.")

    def listed(names: list[str]) -> str:
        *first, last = names or [""]
        return _("{some} and {last}", some=", ".join(first), last=last) if first else last

    leader = bold(f"{best} ({figures[best].value:.1f})")
    return sentence(words, metric=metric, best=leader, close=listed(close), behind=listed(behind))


def _numbers(
    family: Family, alike: Family, rows: str, metrics: list[str]
) -> Iterator[tuple[object, ...]]:
    yield "model", "measure", "value", "low", "high"
    for name, manifest in family.items():
        for metric in metrics:
            figure = own_figure(manifest, rows, metric)
            if figure and (name in alike or metric != "perplexity"):
                yield name, metric, figure.value, *(figure.interval or ("", ""))
        yield name, "parameters", manifest.parameters, "", ""
        yield name, "minutes", round(manifest.run.minutes, 2), "", ""
        if teaching := manifest.run.teacher_seconds:
            yield name, "teacher's minutes", round(teaching / 60, 2), "", ""
