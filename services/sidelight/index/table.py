"""A hash table from 64-bit keys to numbers, which is used straight from its file."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sidelight.documents.words import Keys, key_of
from sidelight.index.arrays import compiled
from sidelight.index.prefetch import prefetch
from sidelight.index.types import Array, Ints

ABSENT = -1
AHEAD = 12  # keys, whose slots are asked for before they are needed


@dataclass(frozen=True)
class Table:
    keys: Keys  # 0 marks a free slot
    values: Ints

    @classmethod
    def of(cls, keys: Keys, values: Array | None = None) -> Self:
        """A key's value is its position, unless given. Of repeated keys, the first counts."""
        size = 1 << (len(keys) * 3 // 2 + 1).bit_length()
        table = cls(np.zeros(size, np.uint64), np.full(size, ABSENT, np.int32))
        numbers = np.arange(len(keys)) if values is None else values
        _fill(table.keys, table.values, keys, numbers.astype(np.int32))
        return table

    def get(self, keys: Keys) -> Ints:
        return _get(self.keys, self.values, np.ascontiguousarray(keys))

    def find(self, text: str) -> int:
        return int(self.get(np.array([key_of(text)], np.uint64))[0])


@compiled
def home_of(slots: Keys, key: np.uint64) -> int:
    return int(key >> np.uint64(24)) & len(slots) - 1


@compiled
def slot_of(slots: Keys, key: np.uint64) -> int:
    """Where the key is, or the free slot where it would be."""
    slot, mask = home_of(slots, key), len(slots) - 1
    while slots[slot] != key and slots[slot] != 0:
        slot = (slot + 1) & mask
    return slot


@compiled
def _fill(slots: Keys, stored: Ints, keys: Keys, values: Ints) -> None:
    for number, key in enumerate(keys):
        slot = slot_of(slots, key)
        if key != 0 and slots[slot] == 0:
            slots[slot], stored[slot] = key, values[number]


@compiled
def _get(slots: Keys, stored: Ints, keys: Keys) -> Ints:
    found = np.empty(len(keys), np.int64)
    for number in range(-AHEAD, len(keys)):
        if number + AHEAD < len(keys):
            prefetch(slots, home_of(slots, keys[number + AHEAD]))
            prefetch(stored, home_of(slots, keys[number + AHEAD]))
        if number >= 0:
            found[number] = stored[slot_of(slots, keys[number])]
    return found
