"""Sparse rows that can be memory-mapped: postings, links, and any list of lists."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sidelight.index import row_loops
from sidelight.index.types import Array, Floats, Ints

_SCRATCH = threading.local()
_NO_VALUES = np.empty(0, np.float32)


@dataclass(frozen=True)
class Weighted:
    """A sparse vector: distinct numbers, each with a weight."""

    numbers: Ints
    weights: Floats

    def top(self, count: int, without: range = range(0)) -> "Weighted":
        """Best first."""
        weights = np.ascontiguousarray(self.weights, np.float32)
        return Weighted(
            *row_loops.top(_wide(self.numbers), weights, count, without.start, without.stop)
        )


@dataclass(frozen=True)
class Cells:
    """The cells of a submatrix that are not zero, by their places in it."""

    rows: Ints
    columns: Ints
    values: Floats
    width: int

    def sums(self, weights: Floats, values: Array | None = None) -> Floats:
        """`weights` [kinds, rows] @ the submatrix, where each cell is 1 or else its `values`."""
        values = _NO_VALUES if values is None else np.asarray(values, np.float32)
        weights = np.ascontiguousarray(weights, np.float32)
        return row_loops.column_sums(self.rows, self.columns, values, weights, self.width)

    def most(self, weights: Floats) -> Floats:
        """For each column, the largest weight of a row that has a cell there."""
        return row_loops.column_most(
            self.rows, self.columns, np.ascontiguousarray(weights, np.float32), self.width
        )


@dataclass(frozen=True)
class Lists:
    """List i is `items[starts[i]:starts[i + 1]]`."""

    starts: Ints
    items: Array

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int | np.integer[Any]) -> Array:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def sizes(self, rows: Ints | None = None) -> Ints:
        return np.diff(self.starts) if rows is None else self.starts[rows + 1] - self.starts[rows]

    def owners(self) -> Ints:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes())

    def positions(self, rows: Ints) -> tuple[Ints, Ints]:
        """Where the rows' items are stored, and for each, its row's place in `rows`."""
        return row_loops.positions(self.starts, self.items, _wide(rows))


def starts_of(sizes: Any) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int64)
    starts[1:] = sizes
    return starts.cumsum(out=starts)


@dataclass(frozen=True)
class Rows(Lists):
    """A sparse matrix: the items are column numbers, and each has a value."""

    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """With each row's items in order."""
        from scipy import sparse  # slow to import, and no default answer needs it

        rows = sparse.csr_array(matrix)
        rows.sort_indices()
        items, values = np.asarray(rows.indices, np.int32), np.asarray(rows.data, np.float32)
        return cls(rows.indptr.astype(np.int64), items, values, rows.shape[1])

    def matrix(self) -> Any:
        """As one of scipy's, over the same memory: it would copy the items to match wide starts."""
        from scipy import sparse

        starts = self.starts.astype(sparse.get_index_dtype(maxval=len(self.items)))
        return sparse.csr_array((self.values, self.items, starts), (len(self), self.width))

    def sum(
        self,
        rows: Ints,
        weights: Array,
        binary: bool = False,
        budget: int = 0,
        into: Floats | None = None,
    ) -> Weighted:
        """Σ weight · row, for positive weights. `binary` counts every stored value as 1.

        With a `budget` of items, it reads only the start of long rows, so these must be `ranked`.
        `into`, zeros as wide as a row, gets the sums too.
        """
        # Fresh memory as wide as a row would cost more than the sum, so each thread keeps some.
        if len(getattr(_SCRATCH, "sums", ())) <= self.width:
            _SCRATCH.sums = np.zeros(self.width + 1, np.float32)
            _SCRATCH.touched = np.zeros(self.width + 1, np.uint32)
        weights = np.ascontiguousarray(weights, np.float32).reshape(len(rows))
        scratch = _SCRATCH.sums if into is None else into, _SCRATCH.touched, into is None
        matrix = self.starts, self.items, self.values
        return Weighted(
            *row_loops.weighted_sum(*matrix, _wide(rows), weights, binary, budget, *scratch)
        )

    def cells(self, rows: Ints, columns: Ints) -> Cells:
        """Of the submatrix [rows, columns]. The columns are distinct."""
        found = row_loops.cells(self.starts, self.items, self.values, _wide(rows), _wide(columns))
        return Cells(*found, len(columns))

    def dense(self, rows: Ints, columns: Ints) -> Floats:
        cells, table = self.cells(rows, columns), np.zeros((len(rows), len(columns)), np.float32)
        table[cells.rows, cells.columns] = cells.values
        return table

    def lookup(self, rows: Ints, columns: Ints) -> Floats:
        """Like `dense`, by bisection, for long rows in order. Row -1, for none, is zeros."""
        return row_loops.lookup(self.starts, self.items, self.values, _wide(rows), _wide(columns))

    def row_at(self, row: int, columns: Ints) -> Floats:
        if row < 0:
            return np.zeros(len(columns), np.float32)
        return self.lookup(np.array([row]), columns).ravel()

    def mean_and_max(self, rows: Ints, signals: Floats, skip: int, sample: int) -> Floats:
        """Each signal [signals, width] over an even sample of a row's columns, but for `skip`.

        Returns [2, signals, rows].
        """
        return row_loops.mean_and_max(self.starts, self.items, _wide(rows), signals, skip, sample)


def _wide(numbers: Ints) -> Ints:
    """One integer type, so that each loop is compiled once."""
    return np.ascontiguousarray(numbers, np.int64)
