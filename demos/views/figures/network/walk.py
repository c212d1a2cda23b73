"""The walk through a network: every stage of every word is a step. Only some words are in view."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

from core.errors import Phrase
from core.tasks.inside.runs import Run
from core.text.tokenizer import first_pieces, ids_of
from core.verdicts.markers import MARKERS
from demos.views.drawing import SMALL, shortened, text_width
from demos.views.figure import Panel

TITLES = {
    "embedding": Phrase("Embedding"),
    "gates": Phrase("Gates"),
    "candidate": Phrase("Candidate state"),
    "cell_state": Phrase("Cell state"),
    "hidden_state": Phrase("Hidden state"),
    "both_ways": Phrase("Both directions"),
    "scores": Phrase("Attention scores"),
    "attention": Phrase("Attention weights"),
    "context": Phrase("Context vector"),
    "cross_scores": Phrase("Scores on the source"),
    "cross_attention": Phrase("Cross-attention"),
    "cross_context": Phrase("Context vector"),
    "feed_forward": Phrase("Feed-forward"),
    "softmax": Phrase("Softmax"),
    **dict.fromkeys("654", Phrase("Longer contexts")),
    "3": Phrase("Trigram counts"),
    "2": Phrase("Bigram counts"),
    "1": Phrase("Unigram counts"),
    "sum": Phrase("Adding up"),
}
WIDEST_COLUMN = 190


def label_of(token: str) -> str:
    """A marker such as `<verdict:positive>` is too long for a column."""
    return token.partition(":")[0] + ">" if token in MARKERS else token


@dataclass(frozen=True, eq=False)
class Line:
    """The words that an encoder, a decoder or a language model reads, and the stages of each."""

    words: list[str]
    first_rows: list[int]  # of each word's pieces, in the network's arrays
    last_rows: list[int]
    stages: Sequence[str]
    is_source: bool = False

    @classmethod
    def of_source(cls, run: Run, stages: Sequence[str]) -> Self:
        firsts = first_pieces(run.source)
        lasts = [row - 1 for row in [*firsts[1:], len(ids_of(run.source))]]
        return cls([word.text for word in run.source], firsts, lasts, stages, is_source=True)

    @classmethod
    def of_target(cls, run: Run, stages: Sequence[str]) -> Self:
        rows = list(range(len(run.tokens)))
        return cls(list(map(label_of, run.tokens)), rows, rows, stages)

    def has_more_than(self, shown: Sequence["Column"]) -> bool:
        """Whether any word is out of view. `<start>` is none."""
        return shown[0].place > (not self.is_source) or shown[-1].place < len(self.words) - 1


class Place(NamedTuple):
    line: Line
    column: int
    stage: str

    @property
    def word(self) -> str:
        return self.line.words[self.column]

    @property
    def row(self) -> int:
        """A word of several pieces is shown as it stands after the last of them."""
        return self.line.last_rows[self.column]


class Walk:
    def __init__(self, lines: Sequence[Line], opening: Place, panel: Panel) -> None:
        self.places = [
            Place(line, column, stage)
            for line in lines
            for column in range(len(line.words))
            for stage in line.stages
        ]
        self.step = panel.step_among(len(self.places), self._steps[opening])
        self.here = self.places[self.step]

    @cached_property
    def _steps(self) -> dict[Place, int]:
        return {place: step for step, place in enumerate(self.places)}

    def step_to(self, line: Line, column: int, stage: str = "") -> int:
        """A tap on another word keeps the stage, if that word has it."""
        stage = stage or self.here.stage
        return self._steps[Place(line, column, stage if stage in line.stages else line.stages[-1])]

    def has_reached(self, line: Line, column: int) -> bool:
        return self._steps[Place(line, column, line.stages[0])] <= self.step


class Column(NamedTuple):
    place: int  # among the line's words
    label: str
    left: float
    width: float
    size: float = SMALL

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


def size_of(word: str, size: float) -> float:
    """Markers are not words, and take less room."""
    return min(size, 17) if len(word) > 2 and word[0] + word[-1] == "<>" else size


def widths_of(words: Sequence[str], size: float, least: float) -> list[float]:
    widths = (text_width(word, size_of(word, size)) + size / 2.4 for word in words)
    return [min(WIDEST_COLUMN, max(least, width)) for width in widths]


def window(widths: Sequence[float], focus: int, room: float) -> range:
    """As many neighbours of the focus as there is room for, from each side in turn."""
    nearest = sorted(range(len(widths)), key=lambda place: abs(place - focus))
    used = accumulate(widths[place] for place in nearest)
    shown = [place for place, total in zip(nearest, used, strict=True) if total <= room] or [focus]
    return range(min(shown), max(shown) + 1)


def columns(
    words: Sequence[str], focus: int, left: float, room: float, size: float, least: float
) -> list[Column]:
    """The words in view. What room is left over widens them, up to a point."""
    widths = widths_of(words, size, least)
    shown = window(widths, focus, room)
    spare = min(least, (room - sum(widths[place] for place in shown)) / len(shown))
    placed = []
    for place in shown:
        width, own = widths[place] + spare, size_of(words[place], size)
        placed.append(Column(place, shortened(words[place], width - 4, own), left, width, own))
        left += width
    return placed
