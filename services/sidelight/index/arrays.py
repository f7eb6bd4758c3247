"""The compiler for hot loops, and the few array operations that every stage uses."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from sidelight.index.types import Array, Flags, Floats, Ints

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiles on first use, keeps the result on disk, and lets other threads run."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True)(function))


def best(scores: Array, count: int) -> Ints:
    """The positions of the largest positive scores, best first. A tie goes to the earlier one."""
    return best_places(np.ascontiguousarray(scores, np.float32), count)


def unit(vectors: Array) -> Floats:
    """Rows of length 1. A zero row stays zero."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return cast(Floats, vectors / np.maximum(lengths, 1e-12))


def sigmoid(logits: Floats) -> Floats:
    """It cannot overflow, and scipy's takes long to import."""
    return cast(Floats, np.exp(-np.logaddexp(0, -logits)))


def ordered(values: Array) -> Array:
    """np.unique, which hashes, and so takes several times as long."""
    values = np.sort(values)
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return np.compress(is_new, values)


def distinct(values: Array) -> Array:
    """The values in order of first appearance. They are integers."""
    return values[firsts(np.asarray(values, np.int64))]


def places_in(values: Array, known: Array) -> Ints:
    """Where each value is in `known`, or -1. Both hold integers."""
    return places_of(values.astype(np.int64, copy=False), known.astype(np.int64, copy=False))


def among(values: Array, known: Array) -> Flags:
    """np.isin, at a tenth of its cost on short arrays."""
    return places_in(values, known) >= 0


def columns(features: dict[str, Any], rows: int) -> Floats:
    """A table [rows, features] from named columns, or blocks of them. A scalar fills its column."""
    widths = [len(v) if getattr(v, "ndim", 0) == 2 else 1 for v in features.values()]
    table, filled = np.empty((sum(widths), rows), np.float32), 0
    for width, values in zip(widths, features.values(), strict=True):
        table[filled : filled + width] = values
        filled += width
    return table.T


@compiled
def chained(known: Ints) -> tuple[Ints, Ints]:
    """A hash table, as small as `known` allows: each bucket's first place, and each one's next."""
    mask = 4095
    while mask < 16 * len(known):
        mask = 2 * mask + 1
    first, following = np.full(mask + 1, -1, np.int32), np.empty(len(known), np.int32)
    for place, value in enumerate(known):
        following[place], first[value & mask] = first[value & mask], place
    return first, following


@compiled
def places_of(values: Ints, known: Ints) -> Ints:
    """`places_in`, for compiled code."""
    first, following = chained(known)
    mask = len(first) - 1
    places = np.empty(len(values), np.int64)
    for at, value in enumerate(values):
        place = first[value & mask]
        while place >= 0 and known[place] != value:
            place = following[place]
        places[at] = place
    return places


@compiled
def firsts(values: Ints) -> Flags:
    """Whether each value is the first of its kind."""
    backwards = values[::-1].copy()
    is_last: Flags = places_of(backwards, backwards) == np.arange(len(values))
    return is_last[::-1]


@compiled
def best_places(scores: Floats, count: int) -> Ints:
    """`best`, for compiled code."""
    count = max(min(count, len(scores)), 0)
    # A heap of score and position in one number. Positive floats order as their bits do.
    heap, bits, last = np.zeros(count, np.int64), scores.view(np.int32), 0xFFFFFFFF
    for position in range(len(scores) if count else 0):
        if bits[position] > heap[0] >> 32:
            _replace_least(heap, count, np.int64(bits[position]) << 32 | last - position)
    found, size = np.empty(count, np.int64), np.count_nonzero(heap)
    for left in range(count - 1, -1, -1):
        found[left] = last - (heap[0] & last)
        _replace_least(heap, left, heap[left])
    return found[:size]


@compiled
def _replace_least(heap: Ints, size: int, key: np.int64) -> None:
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[min(child + 1, size - 1)] < heap[child]
        if heap[child] >= key:
            break
        heap[at], at = heap[child], child
    heap[at] = key
