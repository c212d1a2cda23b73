"""A recurrent network, unrolled: one chain of cells, or an encoder's and a decoder's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.decoding.steps import Floats
from core.tasks.inside.values import Inside
from core.tasks.results import Token
from demos.locales import Locale
from demos.views.figure import Figure, Panel
from demos.views.figures.inside import Subject
from demos.views.figures.network import attention_steps, cell_steps
from demos.views.figures.network.attention_steps import AttentionStep, scores_by_word
from demos.views.figures.network.cell_steps import GATES, STAGES, CellStep
from demos.views.figures.network.lens import (
    UNITS,
    Working,
    lens,
    lens_height,
    shades,
    signed_number,
    terms_that_fit,
)
from demos.views.figures.network.walk import Column, Line, Place, Walk, columns, label_of, widths_of
from demos.views.render import render

LABELS_WIDTH, BETWEEN_CHAINS = 100, 26
PHONE_CHAIN_HEIGHT = 260
LOOKING = ["scores", "attention", "context"]


class Part(NamedTuple):
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height


@dataclass(frozen=True)
class Chain:
    """One layer along one line, and where it is drawn."""

    inside: Inside
    cell: str
    line: Line
    stack: str  # stack, encoder or decoder
    asked_layer: int
    columns: list[Column]
    area: Part
    headroom: int  # for the heading, and for what comes out of the cells

    @cached_property
    def layers(self) -> int:
        names = (name for name in self.inside if name.endswith("hidden_state"))
        return sum(name.startswith(self.stack) for name in names)

    @property
    def depth(self) -> int:
        return min(self.asked_layer, self.layers - 1)

    @property
    def layer(self) -> str:
        return f"{self.stack}.{self.depth}"

    @property
    def states(self) -> list[str]:
        return ["hidden_state", "cell_state"] if self.cell == "lstm" else ["hidden_state"]

    @cached_property
    def names(self) -> dict[str, str]:
        """Of the arrays that are drawn."""
        drawn = [*self.states, *GATES[self.cell].values()]
        embedding = "source_embedding" if self.line.is_source else "embedding"
        return {"embedding": embedding} | {name: f"{self.layer}.{name}" for name in drawn}

    def value(self, name: str, column: Column) -> Floats:
        return self.inside[self.names[name]][self.line.last_rows[column.place]]  # type: ignore[no-any-return]

    @cached_property
    def box_width(self) -> float:
        return min(104, 0.78 * min(column.width for column in self.columns))

    @cached_property
    def parts(self) -> dict[str, Part]:
        """From the top down. The states get what height the rest leave."""
        word = Part(self.area.bottom - 34, 32)
        embedding = Part(word.top - 22, 18)
        box = Part(top := self.area.top + self.headroom, embedding.top - 17 - top)
        gates = min(52, max(40, 0.36 * box.height)) if GATES[self.cell] else 0
        height = (box.height - gates - 6) / len(self.states)
        states = {
            name: Part(box.top + 3 + n * height, height) for n, name in enumerate(self.states)
        }
        gate_part = {"gates": Part(box.bottom - gates - 2, gates)} if gates else {}
        output = {"output": Part(box.top - 56, 44), "box": box}
        return output | states | gate_part | {"embedding": embedding, "word": word}

    @cached_property
    def grid(self) -> tuple[int, float]:
        """How many of a state's squares stand in a row, and their side: whatever is largest."""
        width, height = self.box_width - 10, self.parts["hidden_state"].height - 6
        sides = {across: min(width / across, height * across / UNITS) for across in (2, 3, 4, 6)}
        return max(sides.items(), key=lambda item: item[1])

    def part_of(self, stage: str) -> Part:
        in_cell = {"candidate": "hidden_state", "both_ways": "hidden_state"}.get(stage, stage)
        return self.parts.get(in_cell, self.parts["output"])

    @cached_property
    def predictions(self) -> dict[int, Token]:
        """The likeliest word after each word in view; of a decoder, the one that it wrote."""
        run, rows = self.inside.run, slice(self.columns[0].place, self.columns[-1].place + 1)
        table = self.inside.probabilities_of(rows, self.inside.logits_of(rows))
        found = {}
        for row, probabilities in enumerate(table, rows.start):
            if run.source:
                token = run.written_after(row)
                found[row] = Token(label_of(run.spelling.word(token)), probabilities.item(token))
            else:
                [found[row]] = run.spelling.likeliest(probabilities, 1, may_end=True)
        return found

    def rows(self) -> Iterator[tuple[object, ...]]:
        for column in self.columns:
            word = self.line.words[column.place]
            for name, full_name in self.names.items():
                vector = self.value(name, column)
                if name.endswith("gate"):
                    yield word, full_name, "mean", float(vector.mean())
                else:
                    yield from (
                        (word, full_name, *u) for u in enumerate(vector[:UNITS].tolist(), 1)
                    )
            if not self.line.is_source:
                predicted = self.predictions[column.place]
                yield word, "probabilities", predicted.token, predicted.probability

    def python(self) -> str:
        rows = [self.line.last_rows[column.place] for column in self.columns]
        printed = (
            f"print(inside[{name!r}][rows"
            + ("].mean(axis=1))" if "gate" in name else f", :{UNITS}])")
            for name in self.names.values()
        )
        return "\n".join([f"rows = {rows}", *printed, ""])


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
    chains = _chains(inside, cell, lines, focus, layer, panel)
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
    python += "".join(each.python() for each in chains) + "print(inside.probabilities[rows])\n"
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
    is_dot = "query.kernel" in inside.run.model.weights
    formula = "e = (Ws + b) · h" if is_dot else "e = v · tanh(s + h)"
    scores, attention = inside["scores"][place.row], inside["attention"][place.row]
    return AttentionStep(
        place, source, scores, attention, inside["memory"], formula, False, count, _
    )


def _word_size(panel: Panel) -> int:
    return 16 if panel.is_narrow else 24


def _chains(
    inside: Inside, cell: str, lines: list[Line], focus: list[int], layer: int, panel: Panel
) -> list[Chain]:
    """Side by side, or on a phone one under the other."""
    size, stacks = _word_size(panel), ["encoder", "decoder"] if len(lines) > 1 else ["stack"]
    if panel.is_narrow:
        height = PHONE_CHAIN_HEIGHT + 20 * (cell == "lstm") - 22 * (len(lines) - 1)
        areas = [Part(n * height, height) for n in range(len(lines))]
        least, headroom, lefts, rooms = 50, 78, [0.0, 0.0], [float(panel.width)] * 2
    else:
        areas = [Part(0, panel.height - lens_height(panel) - 4)] * 2
        least, headroom = (84, 78) if len(lines) == 1 else (68, 88)
        room = panel.width - LABELS_WIDTH - BETWEEN_CHAINS * (len(lines) - 1)
        *source, target = (sum(widths_of(line.words, size, least)) for line in lines)
        # If both fit, they share the room by their needs. If not, each may have half.
        fair = sum(source) * room / (sum(source) + target)
        first = max(min(fair, room / 2), min(sum(source), max(room / 2, room - target)))
        rooms = [first, room - first] if source else [room]
        lefts = [LABELS_WIDTH, LABELS_WIDTH + first + BETWEEN_CHAINS]
    placed = [
        columns(line.words, *where, size, least)
        for line, *where in zip(lines, focus, lefts, rooms, strict=False)
    ]
    return [
        Chain(inside, cell, line, stack, layer, shown, area, headroom)
        for line, stack, shown, area in zip(lines, stacks, placed, areas, strict=False)
    ]
