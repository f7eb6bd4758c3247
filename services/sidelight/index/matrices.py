"""Sparse matrices the size of the collection, made on every core and with no spare copies."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from sidelight.documents.parallel import CORES
from sidelight.index.arrays import compiled
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.types import Array, Flags, Floats, Ints

Item = TypeVar("Item")
Result = TypeVar("Result")
SHORT_ROW = 8  # items, too few to be worth ranking
BLOCK = 2_000_000  # items, of which one thread takes the rows at a time


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """In order, and a few rounds of threads ahead at most. For work that lets go of the GIL."""
    waiting = list(items)
    with ThreadPoolExecutor(CORES) as threads:
        for first in range(0, len(waiting), 4 * CORES):
            yield from threads.map(function, waiting[first : first + 4 * CORES])


def blocks_of(starts: Ints, size: int = BLOCK) -> list[slice]:
    """Runs of rows that hold about `size` items each."""
    edges = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return [slice(*pair) for pair in pairwise(np.unique([0, *edges, len(starts) - 1]).tolist())]


def each_block(function: Callable[[slice], object], starts: Ints) -> None:
    for _ in in_threads(function, blocks_of(starts)):
        pass


def count_pairs(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
    """A sparse matrix of how often each (row, column) occurs."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def unit_rows(matrix: Any) -> Any:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, 1e-12)) @ matrix


def rows_at(lists: Lists, rows: Ints) -> Lists:
    return Lists(starts_of(lists.sizes(rows)), lists.items[lists.positions(rows)[0]])


def count_items(
    lists: Lists, width: int, more: Lists | None = None, kept: Flags | None = None
) -> Rows:
    """How often each list, with its list in `more`, holds each item. A row is in no order.

    A row that is not `kept` is empty.
    """
    more = more or Lists(np.zeros(len(lists) + 1, np.int64), lists.items[:0])
    rows = np.ones(len(lists), bool) if kept is None else kept
    given = lists.starts, _narrow(lists.items), more.starts, _narrow(more.items), rows, width
    sizes = np.zeros(len(lists), np.int64)

    def count(block: slice, starts: Ints, items: Ints, values: Floats) -> None:
        sizes[block] = _count(*given, block.start, block.stop, starts, items, values)

    unknown = np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, np.float32)
    each_block(lambda block: count(block, *unknown), lists.starts)
    starts = starts_of(sizes)
    items, values = np.empty(starts[-1], np.int32), np.zeros(starts[-1], np.float32)
    each_block(lambda block: count(block, starts, items, values), lists.starts)
    return Rows(starts, items, values, width)


def holders_of(rows: Lists, width: int) -> Ints:
    """np.bincount of the items, without its copy of them in 64 bits."""
    holders = np.zeros(width, np.int64)
    for first in range(0, len(rows.items), 4 * BLOCK):
        holders += np.bincount(rows.items[first : first + 4 * BLOCK], minlength=width)
    return holders


def revalue(rows: Rows, function: Callable[[Rows, slice], Array]) -> Rows:
    """Overwrites the values with those that `function` gives for each block of rows."""

    def overwrite(block: slice) -> None:
        part = _block(rows, block)
        part.values[:] = function(part, block)

    each_block(overwrite, rows.starts)
    return rows


def row_sums(rows: Lists, values: Array) -> Floats:
    return np.bincount(rows.owners(), values, len(rows)).astype(np.float32)


def tf_idf(counts: Rows, idf: Floats) -> Rows:
    """Overwrites the counts with log₂(1 + count) · idf, in rows of length 1."""

    def weighted(part: Rows, _: slice) -> Array:
        weights = np.log2(1 + part.values) * idf[part.items]
        lengths = np.maximum(np.sqrt(row_sums(part, weights**2)), 1e-12)
        return np.asarray(weights / np.repeat(lengths, part.sizes()))

    return revalue(counts, weighted)


def ranked(rows: Rows) -> Rows:
    """Reorders each row but the short ones in place, largest value first. Values are positive."""

    def reorder(block: slice) -> None:
        part = _block(rows, block)
        keys = (~part.values.view(np.uint32)).astype(np.uint64) << np.uint64(32)
        keys |= part.items.view(np.uint32)
        long = np.flatnonzero(part.sizes() > SHORT_ROW)
        for first, end in zip(
            part.starts[long].tolist(), part.starts[long + 1].tolist(), strict=True
        ):
            keys[first:end].sort()
        part.items[:] = keys.astype(np.uint32)
        part.values[:] = (~(keys >> np.uint64(32)).astype(np.uint32)).view(np.float32)

    each_block(reorder, rows.starts)
    return rows


def transposed(rows: Rows) -> Rows:
    columns = rows.matrix().tocsc()
    return Rows(columns.indptr.astype(np.int64), _narrow(columns.indices), columns.data, len(rows))


def product(rows: Rows, dense: Floats) -> Floats:
    result = np.empty((len(rows), dense.shape[1]), np.float32)
    dense = np.ascontiguousarray(dense, np.float32)

    def multiply(block: slice) -> None:
        result[block] = _block(rows, block).matrix() @ dense

    each_block(multiply, rows.starts)
    return result


def _block(rows: Rows, block: slice) -> Rows:
    starts = rows.starts[block.start : block.stop + 1]
    held = slice(starts[0], starts[-1])
    return Rows(starts - starts[0], rows.items[held], rows.values[held], rows.width)


def _narrow(items: Array) -> Ints:
    return np.ascontiguousarray(items, np.int32)


@compiled
def _count(
    starts: Ints,
    items: Ints,
    more_starts: Ints,
    more_items: Ints,
    kept: Flags,
    width: int,
    first: int,
    end: int,
    row_starts: Ints,
    columns: Ints,
    counts: Floats,
) -> Ints:
    """The rows' sizes. Given where they start, it fills them too."""
    sizes, filled = np.zeros(end - first, np.int64), 0
    place_of = np.zeros(width, np.int32)  # in this block, from 1
    for row in range(first, end):
        before = filled
        own = items[starts[row] : starts[row + 1]]
        for held in (own, more_items[more_starts[row] : more_starts[row + 1]]):
            for item in held[: len(held) * kept[row]]:
                if place_of[item] <= before:
                    filled += 1
                    place_of[item] = filled
                if len(row_starts):
                    at = row_starts[first] + place_of[item] - 1
                    columns[at] = item
                    counts[at] += 1
        sizes[row - first] = filled - before
    return sizes
