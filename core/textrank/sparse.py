"""A matrix that is mostly zeros, kept as the list of its other cells."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Sparse:
    rows: Indices  # [cells], in rising order
    columns: Indices  # [cells]
    values: Floats  # [cells]
    shape: tuple[int, int]

    @classmethod
    def counting(cls, rows: Indices, columns: Indices, shape: tuple[int, int]) -> "Sparse":
        """How often each (row, column) occurs."""
        width = shape[1]  # a browser's indices have 32 bits, too few to number every cell
        cells, counts = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)
        rows, columns = (cells // width).astype(np.intp), (cells % width).astype(np.intp)
        return cls(rows, columns, counts.astype(float), shape)

    def with_values(self, values: Floats) -> "Sparse":
        return replace(self, values=values)

    def where(self, kept: NDArray[np.bool_]) -> "Sparse":
        return Sparse(self.rows[kept], self.columns[kept], self.values[kept], self.shape)

    def transposed(self) -> "Sparse":
        order = np.argsort(self.columns, kind="stable")
        return Sparse(self.columns[order], self.rows[order], self.values[order], self.shape[::-1])

    def row_sums(self) -> Floats:
        return np.bincount(self.rows, self.values, self.shape[0]).astype(float)

    def column_sums(self) -> Floats:
        return np.bincount(self.columns, self.values, self.shape[1]).astype(float)

    def __matmul__(self, vector: Floats) -> Floats:
        return self.with_values(self.values * vector[self.columns]).row_sums()

    def row_starts(self) -> Indices:
        """Row i has the cells from row_starts[i] up to row_starts[i + 1]."""
        return np.searchsorted(self.rows, np.arange(self.shape[0] + 1))

    def row_slices(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.row_starts().tolist())]

    def row_products(self, among: Indices) -> Floats:
        """The dot product of each two of a few rows: [among, among]."""
        place = np.full(self.shape[0], -1)
        place[among] = np.arange(len(among))
        few = self.where(place[self.rows] >= 0)
        used, columns = np.unique(few.columns, return_inverse=True)
        dense = np.zeros((len(among), len(used)))
        dense[place[few.rows], columns] = few.values
        return dense @ dense.T
