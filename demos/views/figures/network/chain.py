"""A chain of cells, one for each word in view: its values, and where its parts go."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.decoding.steps import Floats
from core.tasks.inside.values import Inside
from demos.views.figure import Panel
from demos.views.figures.network.cell_steps import GATES
from demos.views.figures.network.lens import (
    UNITS,
    lens_height,
)
from demos.views.figures.network.walk import Column, Line, columns, label_of, widths_of

LABELS_WIDTH, BETWEEN_CHAINS = 100, 26
PHONE_HEIGHTS = {1: 270, 2: 236}  # of each chain, by their number


class Part(NamedTuple):
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Prediction(NamedTuple):
    token: int
    word: str
    probability: float


@dataclass(frozen=True)
class Chain:
    """One layer along one line, and where it is drawn."""

    inside: Inside
    cell: str
    line: Line
    asked_layer: int
    state: str  # the one that is drawn: an LSTM has two
    columns: list[Column]
    area: Part
    headroom: int  # for the heading, and for what comes out of the cells

    @property
    def stack(self) -> str:
        return (
            "encoder" if self.line.is_source else "decoder" if self.inside.run.source else "stack"
        )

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

    @cached_property
    def names(self) -> dict[str, str]:
        """Of the arrays that are drawn."""
        drawn = [self.state, *GATES[self.cell].values()]
        embedding = "source_embedding" if self.line.is_source else "embedding"
        return {"embedding": embedding} | {name: f"{self.layer}.{name}" for name in drawn}

    def value(self, name: str, column: Column) -> Floats:
        return self.inside[self.names[name]][self.line.last_rows[column.place]]  # type: ignore[no-any-return]

    @cached_property
    def box_width(self) -> float:
        return min(104, 0.76 * min(column.width for column in self.columns))

    @cached_property
    def parts(self) -> dict[str, Part]:
        """The state gets what height the rest leave."""
        air = int(max(0, min(10, (self.area.height - self.headroom - 150) / 6)))
        word = Part(self.area.bottom - 30 - air, 30)
        embedding = Part(word.top - 14 - air, 12 + air)
        box = Part(top := self.area.top + self.headroom, embedding.top - 15 - air / 2 - top)
        gates = min(52, max(38, 0.36 * box.height)) if GATES[self.cell] else 0
        return {
            "output": Part(box.top - 56, 44),
            "box": box,
            "state": Part(box.top + 3, box.height - gates - 6),
            **({"gates": Part(box.bottom - gates - 2, gates)} if gates else {}),
            "embedding": embedding,
            "word": word,
        }

    @cached_property
    def grid(self) -> tuple[int, float]:
        """How many of a state's squares stand in a row, and their side: whatever is largest."""
        width, height = self.box_width - 12, self.parts["state"].height - 8
        sides = {across: min(width / across, height * across / UNITS) for across in (2, 3, 4, 6)}
        return max(sides.items(), key=lambda item: item[1])

    def part_of(self, stage: str) -> Part:
        is_state = stage in ("candidate", "cell_state", "hidden_state", "both_ways")
        return self.parts.get("state" if is_state else stage, self.parts["output"])

    @cached_property
    def predictions(self) -> dict[int, Prediction]:
        """The likeliest word after each word in view; of a decoder, the one that it wrote."""
        run, rows = self.inside.run, slice(self.columns[0].place, self.columns[-1].place + 1)
        table, found = self.inside.probabilities_of(rows, self.inside.logits_of(rows)), {}
        for row, probabilities in enumerate(table, rows.start):
            likeliest = int(run.spelling.offered(probabilities, may_end=True).argmax())
            token = run.written_after(row) if run.source else likeliest
            word = label_of(run.spelling.word(token))
            found[row] = Prediction(token, word, probabilities.item(token))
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
                yield word, "probabilities", predicted.word, predicted.probability

    def python(self) -> str:
        rows = [self.line.last_rows[column.place] for column in self.columns]
        printed = (
            f"print(inside[{name!r}][rows"
            + ("].mean(axis=1))" if "gate" in name else f", :{UNITS}])")
            for name in self.names.values()
        )
        return "\n".join([f"rows = {rows}", *printed, ""])


def lay_out(
    lines: list[Line], focus: list[int], panel: Panel
) -> list[tuple[list[Column], Part, int]]:
    """Each chain's columns, area and headroom: side by side, or on a phone one under the other."""
    if panel.is_narrow:
        height = PHONE_HEIGHTS[len(lines)]
        return [
            (
                columns(line.words, at, 0, panel.width, 16, 52),
                Part(n * (height + 8), height),
                78 - 14 * line.is_source,
            )
            for n, (line, at) in enumerate(zip(lines, focus, strict=True))
        ]
    area, room = Part(0, panel.height - lens_height(panel) - 4), panel.width - LABELS_WIDTH
    if len(lines) == 1:
        shown = columns(lines[0].words, focus[0], LABELS_WIDTH, room, 26, 100)
        return [(shown, area, 80 if lines[0].has_more_than(shown) else 60)]

    # If both fit, they share the room by their needs. If not, each may have half.
    room -= BETWEEN_CHAINS
    source, target = (sum(widths_of(line.words, 24, 70)) for line in lines)
    fair = source * room / (source + target)
    first = max(min(fair, room / 2), min(source, max(room / 2, room - target)))
    spans = (LABELS_WIDTH, first), (LABELS_WIDTH + first + BETWEEN_CHAINS, room - first)
    return [
        (columns(line.words, at, *span, 24, 70), area, int(min(88, 0.35 * area.height)))
        for line, at, span in zip(lines, focus, spans, strict=True)
    ]
