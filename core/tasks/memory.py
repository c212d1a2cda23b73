"""The memory experiment's options and result. `core.training.memory` runs it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from core.errors import Phrase
from core.models.spec import Cell
from core.tasks.options import Options

LETTERS = "ABCD"
CELLS: tuple[Cell, ...] = ("rnn", "lstm", "gru")
DISTANCE, UPDATES, MEASURE_EVERY = 30, 100, 5
KEEP_BIAS = 4.0  # a gate that starts at sigmoid(4) keeps 98% of the memory at each step


class MemoryOptions(Options):
    """Train an RNN, an LSTM and a GRU to read a line of random letters and name the first."""

    distance: int = Field(
        default=DISTANCE,
        ge=1,
        le=60,
        title=Phrase("The number of steps back"),
        description="How many letters follow the one to recall.",
    )
    seed: int = Field(
        default=0,
        ge=0,
        le=2**32 - 1,
        title=Phrase("The seed"),
        description="Draws the first weights and the lines.",
    )
    keep_bias: bool = Field(
        default=True, description="The gates start out keeping their memory, not halving it."
    )


@dataclass(frozen=True)
class Curves:
    """One cell, at each time that it was measured."""

    accuracy: list[float] = field(default_factory=list)  # on lines that are not trained on
    # [times, distance + 1]: the size of the loss's gradient at the letter 0, 1, 2... steps back,
    # as a multiple of that at the last letter.
    gradients: list[list[float]] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # to the example


@dataclass(frozen=True)
class MemoryExperiment:
    example: str  # the first of the lines on which the cells are measured
    updates: list[int]  # how many were done at each measuring
    cells: dict[Cell, Curves]

    @staticmethod
    def unbegun(options: MemoryOptions) -> "MemoryExperiment":
        [line] = random_lines(np.random.default_rng(options.seed), 1, options.distance)
        example = "".join(LETTERS[letter] for letter in line)
        return MemoryExperiment(example, [], {cell: Curves() for cell in CELLS})

    @staticmethod
    def read(values: dict[str, Any]) -> "MemoryExperiment":
        """The opposite of `asdict`."""
        cells = {cell: Curves(**curves) for cell, curves in values["cells"].items()}
        return MemoryExperiment(values["example"], values["updates"], cells)

    @property
    def is_finished(self) -> bool:
        return UPDATES in self.updates

    def rows(self) -> list[list[str | float]]:
        """A header, then a row for each cell at each measuring."""
        steps_back = [f"gradient_{steps}_back" for steps in range(len(self.example))]
        rows: list[list[str | float]] = [["cell", "updates", "accuracy", *steps_back]]
        for cell, curves in self.cells.items():
            measured = zip(self.updates, curves.accuracy, curves.gradients, strict=True)
            rows += [[cell, updates, accuracy, *sizes] for updates, accuracy, sizes in measured]
        return rows


def random_lines(rng: np.random.Generator, count: int, distance: int) -> NDArray[np.int64]:
    """[count, distance + 1] letters, by number. The answer to a line is its first."""
    lines = rng.integers(len(LETTERS), size=(count, distance + 1))
    lines[:, 0] = (lines[0, 0] + np.arange(count)) % len(LETTERS)  # each answer as often
    return lines
