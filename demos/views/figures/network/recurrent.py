"""A recurrent network, unrolled: one chain of cells, or an encoder's and a decoder's."""

from core.tasks.inside.values import Inside
from demos.locales import Locale
from demos.views.drawing import size_to_fit
from demos.views.figure import Figure, Panel
from demos.views.figures.network import attention_steps, cell_steps
from demos.views.figures.network.attention_steps import AttentionStep, scores_by_word
from demos.views.figures.network.cell_steps import GATES, STAGES, CellStep
from demos.views.figures.network.chain import Chain, lay_out
from demos.views.figures.network.lens import (
    Working,
    lens,
    lens_height,
    shades,
    terms_that_fit,
)
from demos.views.figures.network.walk import Line, Place, Walk
from demos.views.figures.subject import Subject
from demos.views.render import render, signed_number

LOOKING = ["scores", "attention", "context"]


def recurrent(subject: Subject, cell: str, layer: int, panel: Panel, _: Locale) -> Figure:
    inside = Inside(run := subject.run)
    looking = LOOKING if "attention" in inside else []
    target = Line.of_target(run, [*STAGES[cell], *looking, "softmax"])
    lines, opening = [target], Place(target, len(target.words) - 1, STAGES[cell][-1])
    if cell == "lstm":
        opening = opening._replace(stage="cell_state")
    if run.source:
        both_ways = ["both_ways"] if "backward_encoder.0.hidden_state" in inside else []
        lines.insert(0, Line.of_source(run, STAGES[cell] + both_ways))
        opening = Place(target, run.first_word, "attention" if looking else opening.stage)
    walk = Walk(lines, opening, panel)
    here, count = walk.here, terms_that_fit(panel)

    attending = None
    if looking and not here.line.is_source:
        attending = _attention(inside, here, lines[0], count, _)
    source_focus = attending.favourite if attending else len(lines[0].words) - 1
    focus = [here.column if line is here.line else source_focus * line.is_source for line in lines]
    is_before_output = cell == "lstm" and here.stage in STAGES[cell][:-1]
    state = "cell_state" if is_before_output else "hidden_state"
    chains = [
        Chain(inside, cell, line, layer, state, *where)
        for line, where in zip(lines, lay_out(lines, focus, panel), strict=True)
    ]
    chain = chains[lines.index(here.line)]

    working: Working
    if here.stage == "embedding":
        working = cell_steps.embedding(inside, here, count, _)
    elif here.stage == "softmax":
        working = attention_steps.softmax(inside, here, count, _)
    elif attending and here.stage in LOOKING:
        working = attending.working()
    else:
        working = CellStep(inside, cell, chain.layer, here, _).working()

    rows = [("word", "value", "of", "number"), *(row for each in chains for row in each.rows())]
    python = f"inside = model.inside(result{subject.which})\n"
    python += "".join(each.python() for each in chains)
    tokens = [predicted.token for predicted in chains[-1].predictions.values()]
    python += f"print(inside.probabilities[rows, {tokens}])\n"
    looks: dict[int, tuple[float, str]] = {}  # on each source word: its share, and what is printed
    if attending:
        scores = scores_by_word(attending.scores, lines[0])
        for place, share in enumerate(attending.weights.tolist()):
            label = signed_number(scores[place]) if here.stage == "scores" else f"{share:.0%}"
            looks[place] = share, label
            rows.append((here.word, "attention", lines[0].words[place], share))
        python += f"print(inside['attention'][{here.row}], inside.source_words)  # by piece\n"

    top = chains[-1].area.bottom + 4
    drawing = render(
        "figures/network/recurrent",
        _,
        chains=chains,
        current=chain,
        walk=walk,
        looks=looks,
        gates=GATES[cell],
        shades=shades,
        size_to_fit=size_to_fit,
        panel=panel,
    )
    return Figure(
        drawing + lens(working, walk, top, panel, _),
        working.caption,
        rows,
        subject.python + python,
        working.equation,
        walk.step,
        len(walk.places),
        top + lens_height(panel),
        render("figures/network/controls", _, layer=chain.depth, layers=chain.layers),
    )


def _attention(inside: Inside, place: Place, source: Line, count: int, _: Locale) -> AttentionStep:
    is_dot, memory = "queries" in inside, inside["memory"]
    formula = ("=", "·", "") if is_dot else ("= v · tanh(", "+", ")")
    names = "scores", "attention", "queries" if is_dot else "decoder.0.hidden_state"
    scores, attention, query = (inside[name][place.row] for name in names)
    return AttentionStep(place, source, scores, attention, query, memory, memory, formula, count, _)
