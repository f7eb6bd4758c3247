"""Sparse rows that can be memory-mapped: postings, links, and any list of lists."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sidelight.index.arrays import best_places, chained, compiled
from sidelight.index.prefetch import prefetch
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
        return Weighted(*_top(_wide(self.numbers), weights, count, without.start, without.stop))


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
        return _sums(self.rows, self.columns, values, weights, self.width)

    def most(self, weights: Floats) -> Floats:
        """For each column, the largest weight of a row that has a cell there."""
        return _most(self.rows, self.columns, np.ascontiguousarray(weights, np.float32), self.width)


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
        return _positions(self.starts, self.items, _wide(rows))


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
        return Weighted(*_sum(*matrix, _wide(rows), weights, binary, budget, *scratch))

    def cells(self, rows: Ints, columns: Ints) -> Cells:
        """Of the submatrix [rows, columns]. The columns are distinct."""
        found = _cells(self.starts, self.items, self.values, _wide(rows), _wide(columns))
        return Cells(*found, len(columns))

    def dense(self, rows: Ints, columns: Ints) -> Floats:
        cells, table = self.cells(rows, columns), np.zeros((len(rows), len(columns)), np.float32)
        table[cells.rows, cells.columns] = cells.values
        return table

    def lookup(self, rows: Ints, columns: Ints) -> Floats:
        """Like `dense`, by bisection, for long rows in order. Row -1, for none, is zeros."""
        return _lookup(self.starts, self.items, self.values, _wide(rows), _wide(columns))

    def row_at(self, row: int, columns: Ints) -> Floats:
        if row < 0:
            return np.zeros(len(columns), np.float32)
        return self.lookup(np.array([row]), columns).ravel()

    def mean_and_max(self, rows: Ints, signals: Floats, skip: int, sample: int) -> Floats:
        """Each signal [signals, width] over an even sample of a row's columns, but for `skip`.

        Returns [2, signals, rows].
        """
        return _mean_and_max(self.starts, self.items, _wide(rows), signals, skip, sample)


def _wide(numbers: Ints) -> Ints:
    """One integer type, so that each loop is compiled once."""
    return np.ascontiguousarray(numbers, np.int64)


@compiled
def _spans(starts: Ints, items: Array, rows: Ints, least: int = 0) -> tuple[Ints, Ints]:
    """Where the rows start, and their sizes. Their first items are then on their way."""
    # Compiled loops check no bounds, and row numbers can come from another process.
    if len(rows) and (rows.min() < least or rows.max() >= len(starts) - 1):
        raise IndexError("no such row")
    firsts, sizes = starts[rows], (starts[rows + 1] - starts[rows]) * (rows >= 0)
    for first in firsts:
        prefetch(items, first)
    return firsts, sizes


@compiled
def _positions(starts: Ints, items: Array, rows: Ints) -> tuple[Ints, Ints]:
    firsts, sizes = _spans(starts, items, rows)
    positions, owners, filled = np.empty(sizes.sum(), np.int64), np.empty(sizes.sum(), np.int64), 0
    for place, first in enumerate(firsts):
        for position in range(first, first + sizes[place]):
            positions[filled], owners[filled] = position, place
            filled += 1
    return positions, owners


@compiled
def _quotas(sizes: Ints, weights: Floats, budget: int) -> Ints:
    """Shares of the budget by weight². What a short row leaves over goes to the others."""
    rate = 0.0
    for _ in range(5):
        left, wanting = budget, 1e-30
        for place, size in enumerate(sizes):
            is_whole = size <= rate * weights[place] ** 2
            left -= size * is_whole
            wanting += weights[place] ** 2 * (not is_whole)
        rate = max(rate, left / wanting)
    return np.minimum(sizes, rate * weights.astype(np.float64) ** 2).astype(np.int64)


@compiled
def _sum(
    starts: Ints,
    items: Ints,
    values: Floats,
    rows: Ints,
    weights: Floats,
    binary: bool,
    budget: int,
    sums: Floats,
    touched: Array,
    to_clear: bool,
) -> tuple[Ints, Floats]:
    firsts, sizes = _spans(starts, items, rows)
    if 0 < budget < sizes.sum():
        sizes = _quotas(sizes, weights, budget)
    count = 0
    for place, first in enumerate(firsts):
        if place + 2 < len(rows):
            for ahead in range(
                firsts[place + 2], firsts[place + 2] + min(sizes[place + 2], 128), 16
            ):
                prefetch(items, ahead)
                prefetch(values, ahead)
        weight = weights[place]
        for at in range(first, first + sizes[place] * (weight > 1e-20)):
            item = np.uint32(items[np.uint64(at)])
            touched[np.uint32(count)] = item
            count += sums[item] == 0
            sums[item] += weight if binary else weight * values[np.uint64(at)] + np.float32(1e-30)
    numbers, totals = np.empty(count, np.int64), np.empty(count, np.float32)
    for at in range(count):
        numbers[at], totals[at] = touched[at], sums[touched[at]]
        if to_clear:
            sums[touched[at]] = 0
    return numbers, totals


@compiled
def _cells(
    starts: Ints, items: Ints, values: Floats, rows: Ints, columns: Ints
) -> tuple[Ints, Ints, Floats]:
    firsts, sizes = _spans(starts, items, rows)
    first, following = chained(columns)
    mask, most, count = len(first) - 1, sizes.sum() + 1, 0
    places, positions = np.empty(most, np.int64), np.empty(most, np.int64)
    # Without a branch, keep the few items whose bucket is in use. Then look closely at those.
    for place, start in enumerate(firsts):
        if place + 2 < len(rows):
            for ahead in range(
                firsts[place + 2], firsts[place + 2] + min(sizes[place + 2], 256), 16
            ):
                prefetch(items, ahead)
        for at in range(start, start + sizes[place]):
            places[np.uint64(count)], positions[np.uint64(count)] = place, at
            count += first[np.uint64(items[np.uint64(at)] & mask)] >= 0
    found, kept = np.empty(count + 1, np.int64), 0
    for at in range(count):
        item = items[positions[at]]
        column = first[item & mask]
        while column >= 0 and columns[column] != item:
            column = following[column]
        places[kept], positions[kept], found[kept] = places[at], positions[at], column
        kept += column >= 0
    return places[:kept], found[:kept], values[positions[:kept]]


@compiled
def _top(numbers: Ints, weights: Floats, count: int, first: int, end: int) -> tuple[Ints, Floats]:
    if end > first:
        weights = weights * ((numbers < first) | (numbers >= end))
    order = best_places(weights, count)
    return numbers[order], weights[order]


@compiled
def _sums(rows: Ints, columns: Ints, values: Floats, weights: Floats, width: int) -> Floats:
    sums = np.zeros((len(weights), width), np.float32)
    for cell in range(len(rows)):
        row, column = np.uint64(rows[cell]), np.uint64(columns[cell])
        value = values[cell] if len(values) else np.float32(1)
        for kind in range(np.uint64(len(weights))):
            sums[kind, column] += value * weights[kind, row]
    return sums


@compiled
def _most(rows: Ints, columns: Ints, weights: Floats, width: int) -> Floats:
    most = np.zeros(width, np.float32)
    for cell, column in enumerate(columns):
        most[column] = max(most[column], weights[rows[cell]])
    return most


@compiled
def _lookup(starts: Ints, items: Ints, values: Floats, rows: Ints, columns: Ints) -> Floats:
    table = np.zeros((len(rows), len(columns)), np.float32)
    firsts, sizes = _spans(starts, items, rows, -1)
    for place, first in enumerate(firsts):
        held = items[first : first + sizes[place]]
        for slot, column in enumerate(columns):
            at = np.searchsorted(held, column)
            if at < len(held) and held[at] == column:
                table[place, slot] = values[first + at]
    return table


@compiled
def _mean_and_max(
    starts: Ints, items: Ints, rows: Ints, signals: Floats, skip: int, sample: int
) -> Floats:
    result = np.zeros((2, len(signals), len(rows)), np.float32)
    picked = np.empty(sample, np.uint32)
    firsts, sizes = _spans(starts, items, rows)
    for place, first in enumerate(firsts):
        size, count = sizes[place], 0
        for position in range(first, first + size, size // sample + 1):
            if items[position] != skip:
                picked[count] = items[position]
                count += 1
        for number, signal in enumerate(signals):
            total, most = np.float32(0), np.float32(0)
            for at in range(count):
                total += signal[picked[at]]
                most = max(most, signal[picked[at]])
            result[0, number, place], result[1, number, place] = total / max(count, 1), most
    return result
