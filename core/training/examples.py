"""The token arrays where `prepare` and `fit` meet, and the batches made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.decoding.steps import Ids
from core.text.vocabulary import padded


@dataclass(frozen=True)
class Examples:
    source: Ids  # [rows, S], padded on the right
    target: Ids  # [rows, T], from the start marker to the end marker
    guesses: NDArray[np.integer] | None = None  # [rows, T - 1, many], where a teacher wrote them
    among: Ids | None = None  # a batch that scores only these words; guesses are then places here

    @classmethod
    def of(cls, pairs: Sequence[tuple[list[int], list[int]]]) -> Self:
        return cls(padded([pair[0] for pair in pairs]), padded([pair[1] for pair in pairs]))

    @classmethod
    def load(cls, *paths: Path) -> Self:
        """Several files, whose rows are equally wide, are joined."""
        parts = [dict(np.load(path)) for path in paths]
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **self.arrays)

    @property
    def arrays(self) -> dict[str, NDArray[np.integer]]:
        return {name: array for name, array in vars(self).items() if array is not None}

    def __len__(self) -> int:
        return len(self.target)

    @property
    def predictions(self) -> int:
        return int(np.count_nonzero(self.target[:, 1:]))

    def batches(self, rows: NDArray[np.int64], size: int, rng: np.random.Generator) -> list[Self]:
        """Rows of about the same length go together, so little time is spent on padding."""
        source_lengths = np.count_nonzero(self.source, axis=1)[rows]
        target_lengths = np.count_nonzero(self.target, axis=1)[rows]
        source_bands = np.round(5 * np.log1p(source_lengths))
        rows = rows[np.lexsort((target_lengths + 2 * rng.random(len(rows)), source_bands))]
        groups = np.array_split(rows, -(-len(rows) // size))
        return [self._batch(groups[place]) for place in rng.permutation(len(groups))]

    def in_round_sizes(self) -> Self:
        """Padded to powers of two, for an engine that compiles anew for each shape."""
        lines, words = _round_size(len(self)), _round_size(self.target.shape[1])
        return replace(
            self,
            source=_padded(self.source, lines, _round_size(self.source.shape[1])),
            target=_padded(self.target, lines, words),
            guesses=None if self.guesses is None else _padded(self.guesses, lines, words - 1),
        )

    def _batch(self, rows: NDArray[np.int64]) -> Self:
        target = _trimmed(self.target[rows])
        guesses = None if self.guesses is None else self.guesses[rows, : target.shape[1] - 1]
        return type(self)(_trimmed(self.source[rows]), target, guesses)


def _trimmed(table: Ids) -> Ids:
    return table[:, : max(1, np.count_nonzero(table, axis=1).max())]


def _round_size(size: int) -> int:
    return max(16, 1 << (size - 1).bit_length())


def _padded(table: NDArray[np.integer], rows: int, columns: int) -> Ids:
    larger = np.zeros((rows, columns, *table.shape[2:]), np.int32)
    larger[: len(table), : table.shape[1]] = table
    return larger
