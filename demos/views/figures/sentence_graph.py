"""TextRank's graph: sentences joined where they share words, round by round of the voting."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from markupsafe import Markup

from core.tasks.extract import Edge, Extract
from core.textrank.pagerank import DAMPING
from demos.locales import Locale
from demos.views.drawing import SMALL
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.prose import first_lines
from demos.views.render import render

DRAWN_EDGES = 45  # the strongest; tapping a sentence shows all of its own
LABEL_SIZE = 24  # px, if the rows are that high. A tap shows the rest of a sentence
LEADING = 1.15  # ems
ARCS, PHONE_RADIUS = 56, 22  # px
PHONE_LINES = 36  # that all the labels share
EQUATION = Markup(
    "s<sub>i</sub> ← {:.2f} s<sub>i</sub><sup>0</sup> + {:.2f} Σ w<sub>ji</sub> s<sub>j</sub>"
).format(1 - DAMPING, DAMPING)


@dataclass(frozen=True)
class Spot:
    """Where a sentence's circle stands, and the room that it and its label have."""

    x: float
    y: float
    side: int  # of the label: 1 to the right, -1 to the left
    radius: float
    width: float
    height: float


def sentence_graph(
    result: Extract, picked: Collection[int], python: str, panel: Panel, _: Locale
) -> Figure:
    """`picked` holds the place of a tapped sentence, or the two places of a tapped edge."""
    graph = result.graph
    history = [*graph.rounds, [result.sentences[place].final_score for place in graph.nodes]]
    step = panel.step_among(len(history), len(history))
    scores = dict(zip(graph.nodes, history[step], strict=True))
    lit = edges_of(result, picked)

    labels = {place: result.sentences[place].text for place in graph.nodes}
    if panel.is_narrow:
        spots, size = dict(zip(labels, _down_a_phone(labels, picked, panel), strict=True)), SMALL
    else:
        spots = dict(zip(labels, _round_an_ellipse(len(labels), panel), strict=True))
        lowest = min(spot.height for spot in spots.values())
        size = max(SMALL, min(LABEL_SIZE, int(lowest / 2)))
    for edge in lit if len(picked) == 1 else []:
        [other] = {edge.first, edge.second} - set(picked)
        labels[other] = _("shares: {words}", words=", ".join(edge.shared))
    strongest = sorted(graph.edges, key=lambda edge: -edge.weight)[:DRAWN_EDGES]
    drawing = render(
        "figures/sentence_graph",
        _,
        result=result,
        spots=spots,
        radii={p: _radius(scores[p] / max(map(max, history)), spots[p]) for p in graph.nodes},
        lines={p: _lines(f"{scores[p]:.2f} {labels[p]}", spots[p], size) for p in graph.nodes},
        size=size,
        line_height=LEADING * size,
        edges=[(e, _curve(e, spots, panel)) for e in graph.edges if e in strongest or e in lit],
        thickest=7 if len(graph.nodes) < 12 else 3.5,
        heaviest=strongest[0].weight if strongest else 1,
        lit=lit,
        picked=picked,
        is_final=step == len(graph.rounds),
    )
    rounds = (f"round {number}" for number in range(len(graph.rounds)))
    rows: list[list[object]] = [["sentence", "text", *rounds, "final score"]]
    rows += [
        [place + 1, result.sentences[place].text, *own]
        for place, *own in zip(graph.nodes, *history, strict=True)
    ]
    return Figure(
        drawing,
        _caption(result, scores, step, _),
        rows,
        python,
        equation=EQUATION if 0 < step < len(graph.rounds) else "",
        step=step,
        steps=len(history),
        height=sum(spot.height for spot in spots.values()) if panel.is_narrow else 0,
    )


def edges_of(result: Extract, picked: Collection[int]) -> list[Edge]:
    """The strongest first."""
    edges = [e for e in result.graph.edges if picked and {e.first, e.second}.issuperset(picked)]
    return sorted(edges, key=lambda edge: -edge.weight)


def _down_a_phone(labels: dict[int, str], picked: Collection[int], panel: Panel) -> list[Spot]:
    """A tapped sentence gets room to be read. So do all of them, if they are few."""
    x, top, spots = ARCS + PHONE_RADIUS, 0.0, []
    width = panel.width - x - PHONE_RADIUS - 8
    for place, label in labels.items():
        most = 20 if place in picked else max(2, PHONE_LINES // len(labels))
        lines = len(first_lines(f"0.00 {label}", width, most))
        height = max(2, lines) * LEADING * SMALL + 12
        spots.append(Spot(x, top + height / 2, 1, PHONE_RADIUS, width, height))
        top += height
    return spots


def _round_an_ellipse(count: int, panel: Panel) -> list[Spot]:
    """Clockwise, in the order of the text."""
    on_the_right, spots = math.ceil(count / 2), []
    half_width = min(0.13 * panel.width, panel.height / 2)
    radius = min(0.5 * panel.height / on_the_right + 1, 0.3 * half_width)
    for side, many in ((1, on_the_right), (-1, count - on_the_right)):
        for n in range(many):
            down = side * (2 * (n + 0.5) / many - 1)  # from -1 at the top to 1 at the bottom
            out = half_width * math.sqrt(1 - down**2)
            x, y = panel.width / 2 + side * out, panel.height / 2 * (1 + down)
            width = panel.width / 2 - out - radius - 12
            spots.append(Spot(x, y, side, radius, width, panel.height / many))
    return spots


def _radius(share: float, spot: Spot) -> float:
    """Beyond what its number needs, a circle's area grows with its score."""
    return math.sqrt(10**2 + max(0, share) * (spot.radius**2 - 10**2))


def _lines(label: str, spot: Spot, size: int) -> list[str]:
    return first_lines(label, spot.width, max(1, int(spot.height / (LEADING * size) - 0.4)), size)


def _curve(edge: Edge, spots: dict[int, Spot], panel: Panel) -> str:
    """An SVG path: an arc beside a phone's column, or else a chord that bends to the middle."""
    start, end = spots[edge.first], spots[edge.second]
    if panel.is_narrow:
        down = end.y - start.y
        out = -1.3 * (PHONE_RADIUS + ARCS * math.sqrt(down / sum(s.height for s in spots.values())))
        return f"M{start.x} {start.y:.0f}c{out:.0f} 0 {out:.0f} {down:.0f} 0 {down:.0f}"
    x = (start.x + end.x + 2 * panel.width) / 6
    y = (start.y + end.y + panel.height / 2) / 3
    return f"M{start.x:.0f} {start.y:.0f}Q{x:.0f} {y:.0f} {end.x:.0f} {end.y:.0f}"


def _caption(result: Extract, scores: dict[int, float], step: int, _: Locale) -> Markup:
    rounds, leader = len(result.graph.rounds) - 1, max(scores, key=lambda place: scores[place])
    if step > rounds:
        leader = min(scores, key=lambda place: result.sentences[place].rank or 0)
        words = _("After round {round} of the voting, sentence {number} is first, with {score}.")
        if any(result.sentences[place].repeats is not None for place in scores):
            words += " " + _("A dashed one lost score for resembling a better one.")
    elif step:
        words = _(
            "Round {round}: scores flow along the lines. Sentence {number} leads with {score}."
        )
    elif result.ranking == "classic":
        words = _("Before the voting, every sentence has the same score: {score}.")
    else:
        words = _(
            "Before the voting, early and plain statements get a head start. "
            "Sentence {number} has most: {score}."
        )
    values = {"number": bold(leader + 1), "score": bold(f"{scores[leader]:.2f}")}
    return sentence(words, round=min(step, rounds), **values)
