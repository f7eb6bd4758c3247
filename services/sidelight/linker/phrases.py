"""The linker's part of the index: which phrases are links, how often, and to what."""

from dataclasses import dataclass

import numpy as np

from sidelight.documents.words import Keys
from sidelight.index.arrays import among, compiled
from sidelight.index.prefetch import prefetch
from sidelight.index.rows import Lists
from sidelight.index.table import ABSENT, AHEAD, Table, home_of, slot_of
from sidelight.index.types import Array, Floats, Ints
from sidelight.linker.habits import Habits

PREFIX = -2  # in a phrase table: the start of a longer phrase, and no phrase itself
LONGEST_PHRASE = 14
ANCHOR, NAME, PAGE_NAME = 0, 1, 2
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Counts:
    """Numbers of documents, for phrases under one way of spelling them."""

    rows: Table
    seen: Floats  # that hold the phrase
    linked: Floats  # that link it
    pairs: Table  # that link it to an entity, by `pair_keys`
    phrases_of: Lists  # the keys that each document adds to `linked`
    pairs_of: Lists  # and to `pairs`

    def lookup(self, keys: Keys, entities: Ints, source: int) -> tuple[Floats, Floats, Floats]:
        """Seen, linked, and linked to the entity, without the source document."""
        pairs = pair_keys(keys, entities)
        seen, linked, meant = _counted(
            self.rows.get(keys), self.seen, self.linked, self.pairs.get(pairs)
        )
        if source != ABSENT:
            # The draft is a version of its source, so the source is taken to hold the phrase.
            seen, linked = seen - 1, linked - among(keys, self.phrases_of[source])
            meant -= among(pairs, self.pairs_of[source])
        return np.maximum(seen, linked), linked, meant


@dataclass(frozen=True)
class Phrases:
    folded: Counts
    exact: Counts
    opening: Counts  # exact, in documents' openings alone, where authors link most freely
    meanings: Lists  # the entities of each folded phrase
    kinds: Array  # of each meaning: ANCHOR, NAME or PAGE_NAME
    linking: Floats  # how many documents link each entity
    linked_by: Lists  # the entities that each document links
    links_per_document: float
    habits: Habits
    red_links: float  # the share of links that are the only one to an entity without a page

    def unlinked_prior(self, seen: Floats) -> Floats:
        """What a page's name is worth alone: more where links are few, and less if common."""
        rarity = (1 - np.minimum(seen / (len(self.linked_by) + 1), 1)) ** 2
        return np.asarray(0.25 * rarity / (1 + seen * self.links_per_document / 20), np.float32)


def pair_keys(phrases: Keys, entities: Ints) -> Keys:
    return (phrases ^ entities.astype(np.uint64) << np.uint64(1)) * MULTIPLIER


@compiled
def _counted(
    rows: Ints, seen: Floats, linked: Floats, meant: Ints
) -> tuple[Floats, Floats, Floats]:
    """With 0 for what a table lacks."""
    counts = np.zeros((3, len(rows)), np.float32)
    for at, row in enumerate(rows):
        if row >= 0:
            counts[0, at], counts[1, at] = seen[row], linked[row]
        counts[2, at] = max(meant[at], 0)
    return counts[0], counts[1], counts[2]


@compiled
def extend(key: np.uint64, token: np.uint64) -> np.uint64:
    """The key of a phrase with one more token. The empty phrase has key 0."""
    return ((key ^ key >> np.uint64(29)) * MULTIPLIER + token) | np.uint64(1)


@compiled
def find_phrases(
    folded: Keys, exact: Keys, starts: Ints, slots: Keys, rows: Ints
) -> tuple[Ints, Keys]:
    """Every phrase of a table in paragraphs of tokens, overlapping ones too, in order.

    Returns [matches, (paragraph, first token, end token, row)] and [matches, (folded, exact)].
    """
    places, keys = np.empty((len(folded), 4), np.int64), np.empty((len(folded), 2), np.uint64)
    count = 0
    for paragraph in range(len(starts) - 1):
        for first in range(starts[paragraph], starts[paragraph + 1]):
            key = exact_key = np.uint64(0)
            if first + AHEAD + 1 < len(folded):
                one = extend(key, folded[first + AHEAD])
                for coming in (one, extend(one, folded[first + AHEAD + 1])):
                    prefetch(slots, home_of(slots, coming))
                    prefetch(rows, home_of(slots, coming))
            for last in range(first, min(first + LONGEST_PHRASE, starts[paragraph + 1])):
                key, exact_key = extend(key, folded[last]), extend(exact_key, exact[last])
                row = rows[slot_of(slots, key)]
                if row == ABSENT:
                    break
                if row == PREFIX:
                    continue
                if count == len(places):
                    places, keys = np.concatenate((places, places)), np.concatenate((keys, keys))
                places[count, 0], places[count, 1] = paragraph, first
                places[count, 2], places[count, 3] = last + 1, row
                keys[count, 0], keys[count, 1] = key, exact_key
                count += 1
    return places[:count], keys[:count]
