"""The compiled loops behind rows.py, which says what each of them gives."""

import numpy as np

from sidelight.index.arrays import best_places, chained, compiled
from sidelight.index.prefetch import prefetch
from sidelight.index.types import Array, Floats, Ints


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
def _ask_ahead(stored: Array, firsts: Ints, sizes: Ints, place: int) -> None:
    """For the start of the row after next. The processor foresees the rest of a long one."""
    if place + 2 < len(firsts):
        for offset in range(0, min(sizes[place + 2], 192), 16):
            prefetch(stored, firsts[place + 2] + offset)


@compiled
def positions(starts: Ints, items: Array, rows: Ints) -> tuple[Ints, Ints]:
    firsts, sizes = _spans(starts, items, rows)
    found, owners, filled = np.empty(sizes.sum(), np.int64), np.empty(sizes.sum(), np.int64), 0
    for place, first in enumerate(firsts):
        for position in range(first, first + sizes[place]):
            found[filled], owners[filled] = position, place
            filled += 1
    return found, owners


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
def weighted_sum(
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
        _ask_ahead(items, firsts, sizes, place)
        _ask_ahead(values, firsts, sizes, place)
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
def cells(
    starts: Ints, items: Ints, values: Floats, rows: Ints, columns: Ints
) -> tuple[Ints, Ints, Floats]:
    firsts, sizes = _spans(starts, items, rows)
    first, following = chained(columns)
    mask, most, count = len(first) - 1, sizes.sum() + 1, 0
    places, held = np.empty(most, np.int64), np.empty(most, np.int64)
    # Without a branch, keep the few items whose bucket is in use. Then look closely at those.
    for place, start in enumerate(firsts):
        _ask_ahead(items, firsts, sizes, place)
        for at in range(start, start + sizes[place]):
            places[np.uint64(count)], held[np.uint64(count)] = place, at
            count += first[np.uint64(items[np.uint64(at)] & mask)] >= 0
    found, kept = np.empty(count + 1, np.int64), 0
    for at in range(count):
        item = items[held[at]]
        column = first[item & mask]
        while column >= 0 and columns[column] != item:
            column = following[column]
        places[kept], held[kept], found[kept] = places[at], held[at], column
        kept += column >= 0
    return places[:kept], found[:kept], values[held[:kept]]


@compiled
def top(numbers: Ints, weights: Floats, count: int, first: int, end: int) -> tuple[Ints, Floats]:
    if end > first:
        weights = weights * ((numbers < first) | (numbers >= end))
    order = best_places(weights, count)
    return numbers[order], weights[order]


@compiled
def column_sums(rows: Ints, columns: Ints, values: Floats, weights: Floats, width: int) -> Floats:
    sums = np.zeros((len(weights), width), np.float32)
    for cell in range(len(rows)):
        row, column = np.uint64(rows[cell]), np.uint64(columns[cell])
        value = values[cell] if len(values) else np.float32(1)
        for kind in range(np.uint64(len(weights))):
            sums[kind, column] += value * weights[kind, row]
    return sums


@compiled
def column_most(rows: Ints, columns: Ints, weights: Floats, width: int) -> Floats:
    most = np.zeros(width, np.float32)
    for cell, column in enumerate(columns):
        most[column] = max(most[column], weights[rows[cell]])
    return most


@compiled
def lookup(starts: Ints, items: Ints, values: Floats, rows: Ints, columns: Ints) -> Floats:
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
def mean_and_max(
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
