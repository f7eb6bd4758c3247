"""Counts how the collection uses each phrase that it repeats."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from sidelight.builder.keyphrases.spans import Kind, Spans, Text
from sidelight.documents.words import Keys
from sidelight.index.arrays import compiled
from sidelight.index.table import ABSENT, Table, slot_of
from sidelight.index.types import Array, Flags, Floats, Ints

MOST_PHRASES = 3_000_000  # the commonest are kept, so memory stops growing with the collection
MOST_CELLS = 1 << 29
# The tokens from which a phrase needs a second use, and a third. A few notes repeat too little.
REPEATS_FROM = (20_000, 5_000_000)


class Count(IntEnum):
    USES = 0
    DOCUMENTS = 1
    CAPITALS = 2  # uses that begin with a capital, where no sentence does
    AFTER_OPENER = 3
    AFTER_STOP_WORD = 4
    AFTER_LOWER = 5
    AFTER_CAPITAL = 6
    AFTER_SAME = 7  # after the same word as the use before it: a piece of something longer
    BEFORE_STOP_WORD = 8
    BEFORE_LOWER = 9
    BEFORE_CAPITAL = 10
    BEFORE_NUMBER = 11
    BEFORE_SAME = 12


class Make(IntEnum):
    """What a phrase is made of."""

    WORDS = 0
    FIRST = 1  # the kinds of its first and last words
    LAST = 2
    PARTICLES = 3
    STOP_WORDS = 4


@dataclass(frozen=True)
class Usage:
    keys: Keys
    rows: Table  # by key
    counts: Ints  # [phrases, Count]
    make: Array  # [phrases, Make]
    edges: Keys  # [phrases, 2]: its first and last words

    def capital_share(self) -> Floats:
        counts = self.counts.T
        inside = counts[Count.USES] - counts[Count.AFTER_OPENER]
        return np.asarray(counts[Count.CAPITALS] / np.maximum(inside, 1), np.float32)


def count_usage(text: Text) -> Usage:
    """A first pass finds which phrases may be common enough, and a second counts those."""
    cells, least, room = _tally(text)
    rows = Table.of(np.zeros(room, np.uint64))  # no key is 0, so it starts empty
    keys, edges = np.zeros(room, np.uint64), np.zeros((room, 2), np.uint64)
    counts, make = np.zeros((room, len(Count)), np.int32), np.zeros((room, len(Make)), np.int8)
    previous, size = np.zeros((room, 3), np.int32), 0
    for spans in text:
        is_common = cells[_cells_of(spans.key, len(cells))] >= least
        found, new = _rows_of(spans.key, is_common, rows.keys, rows.values, size, room)
        added, size = found[new], size + len(new)
        keys[added], make[added] = spans.key[new], _make(spans, new)
        edges[added, 0], edges[added, 1] = spans.first_word[new], spans.last_word[new]
        documents = text.corpus.store.document_of[spans.paragraph]
        places = np.stack([found, documents, spans.first, spans.end, spans.before, spans.after], 1)
        _count(places, spans.tokens, spans.kinds, counts, previous)
    is_name = Table.of(text.names).get(keys[:size]) != ABSENT
    kept = np.flatnonzero((counts[:size, Count.USES] >= least) | is_name)
    return Usage(keys[kept], Table.of(keys[kept]), counts[kept], make[kept], edges[kept])


def _tally(text: Text) -> tuple[Array, int, int]:
    """Uses by hash, which overstate; how many a phrase needs; and room for those that have them."""
    tokens = len(text.corpus.tokens.items)
    cells = np.zeros(min(1 << (4 * tokens).bit_length(), MOST_CELLS), np.uint8)
    reaching = np.zeros(256, np.int64)  # how many cells have reached each count
    for spans in text:
        _add(cells, _cells_of(spans.key, len(cells)), reaching)
    cells[_cells_of(text.names, len(cells))] = 255
    least = 1 + sum(tokens >= size for size in REPEATS_FROM)
    while least < 255 and reaching[least] > MOST_PHRASES:
        least += 1
    # Rare phrases that share a cell with a common one take room too.
    return cells, least, 2 * (int(reaching[least]) + len(text.names)) + 1000


def _cells_of(keys: Keys, cells: int) -> Keys:
    return keys >> np.uint64(1) & np.uint64(cells - 1)


def _make(spans: Spans, at: Ints) -> Array:
    first, end, kinds = spans.first[at], spans.end[at], spans.kinds
    totals = (
        np.cumsum(np.append(False, kinds == kind)) for kind in (Kind.PARTICLE, Kind.STOP_WORD)
    )
    within = (total[end] - total[first] for total in totals)
    return np.stack([spans.words[at], kinds[first], kinds[end - 1], *within], axis=1)


@compiled
def _add(cells: Array, places: Keys, reaching: Ints) -> None:
    for place in places:
        if cells[place] < 255:
            cells[place] += 1
            reaching[cells[place]] += 1


@compiled
def _rows_of(
    keys: Keys, is_common: Flags, slots: Keys, rows: Ints, size: int, room: int
) -> tuple[Ints, Ints]:
    """Each common key's row, or else -1, and the places of the keys that took a new row."""
    found, is_new = np.full(len(keys), ABSENT, np.int32), np.zeros(len(keys), np.bool_)
    for at, key in enumerate(keys):
        if is_common[at]:
            slot = slot_of(slots, key)
            if slots[slot] == 0 and size < room:
                slots[slot], rows[slot], is_new[at] = key, size, True
                size += 1
            found[at] = rows[slot]
    return found, np.flatnonzero(is_new)


@compiled
def _count(places: Ints, tokens: Ints, kinds: Array, counts: Ints, previous: Ints) -> None:
    """`previous` has the document of each phrase's last use, and the words on its two sides."""
    for at in range(len(places)):
        row, document, first, end, before, after = places[at]
        if row == ABSENT:
            continue
        count, was = counts[row], previous[row]
        is_new = count[Count.USES.value] == 0
        left = tokens[first - 1] if before >= Kind.LOWER else ABSENT
        right = tokens[end] if after >= Kind.LOWER else ABSENT
        count[Count.USES.value] += 1
        count[Count.DOCUMENTS.value] += is_new or document != was[0]
        count[Count.CAPITALS.value] += before != Kind.OPENER and kinds[first] >= Kind.CAPITAL
        count[Count.AFTER_OPENER.value] += before == Kind.OPENER
        count[Count.AFTER_STOP_WORD.value] += Kind.PARTICLE <= before <= Kind.STOP_WORD
        count[Count.AFTER_LOWER.value] += before == Kind.LOWER
        count[Count.AFTER_CAPITAL.value] += before >= Kind.CAPITAL
        count[Count.AFTER_SAME.value] += not is_new and ABSENT != left == was[1]
        count[Count.BEFORE_STOP_WORD.value] += Kind.PARTICLE <= after <= Kind.STOP_WORD
        count[Count.BEFORE_LOWER.value] += after == Kind.LOWER
        count[Count.BEFORE_CAPITAL.value] += after >= Kind.CAPITAL
        count[Count.BEFORE_NUMBER.value] += after == Kind.NUMBER
        count[Count.BEFORE_SAME.value] += not is_new and ABSENT != right == was[2]
        was[0], was[1], was[2] = document, left, right
