"""Chooses the mentions that an editor would have linked, at about Wikipedia's density."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sidelight.builder.keyphrases.spans import Kind, Spans, Text
from sidelight.documents.words import Keys
from sidelight.index.arrays import compiled
from sidelight.index.table import Table
from sidelight.index.types import Flags, Floats, Ints
from sidelight.linker.phrases import pair_keys

TOKENS_PER_LINK = 28  # as in Wikipedia
FEWEST_LINKS = 3  # that even the shortest note has room for
LENGTH_POWER = 1.2  # a phrase is worth more than its words apart


@dataclass(frozen=True)
class Worthy:
    """The phrases that may be linked."""

    rows: Table  # by key
    worth: Floats
    entity: Ints  # those past the collection's own are not entities yet
    is_name: Flags  # it is meant only where it stands alone, in capitals
    is_everyday: Flags  # a title such as "Later", which is meant only where a capital marks it out


@dataclass(frozen=True)
class Chosen:
    """One row for each link to be."""

    entity: Ints
    paragraph: Ints
    first: Ints  # in `Corpus.tokens`
    end: Ints
    spelling: Keys
    opens: Flags  # a sentence


def choose_links(text: Text, worthy: Worthy) -> Chosen:
    batches = zip(*(vars(batch).values() for batch in _by_batch(text, worthy)), strict=True)
    return Chosen(*map(np.concatenate, batches))


def _by_batch(text: Text, worthy: Worthy) -> Iterator[Chosen]:
    corpus, store = text.corpus, text.corpus.store
    linkers = store.document_of[corpus.links.paragraph]
    lengths = np.diff(corpus.tokens.starts[store.first_paragraph])
    room = FEWEST_LINKS + lengths // TOKENS_PER_LINK - np.bincount(linkers, minlength=len(store))
    pages = _pairs(np.arange(len(store)), corpus.entities.of_document)
    taken = Table.of(np.append(_pairs(linkers, corpus.links.entity), pages))
    for spans in text:
        mentions, rows = _mentions(spans, worthy)
        document, entity = store.document_of[spans.paragraph[mentions]], worthy.entity[rows]
        pairs, first, uses = np.unique(
            _pairs(document, entity), return_index=True, return_counts=True
        )
        is_free = taken.get(pairs) < 0
        first, uses = first[is_free], uses[is_free]
        first = first[np.lexsort((-worthy.worth[rows[first]] * np.sqrt(uses), document[first]))]
        rank = np.arange(len(first)) - np.searchsorted(document[first], document[first])
        first = np.sort(first[rank < room[document[first]]])
        at = mentions[first]
        yield Chosen(
            entity=entity[first],
            paragraph=spans.paragraph[at],
            first=spans.first[at].astype(np.int64) + spans.offset,
            end=spans.end[at].astype(np.int64) + spans.offset,
            spelling=spans.spelling[at],
            opens=spans.before[at] == Kind.OPENER,
        )


def _mentions(spans: Spans, worthy: Worthy) -> tuple[Ints, Ints]:
    """The spans that mean a worthy phrase and do not overlap, and the phrases' rows."""
    rows = worthy.rows.get(spans.key)
    at = np.flatnonzero(rows >= 0)
    rows, first, end = rows[at], spans.first[at], spans.end[at]
    before, edges = spans.before[at], spans.kinds[np.stack([first, end - 1])]
    # The capital before a name may only be that of its sentence.
    is_second = spans.kinds[np.maximum(first - 2, 0)] == Kind.OPENER
    is_piece = (spans.after[at] >= Kind.CAPITAL) | (before >= Kind.CAPITAL) & ~is_second
    is_meant = ~worthy.is_name[rows] | (edges[0] != Kind.LOWER) & ~is_piece
    # Nor is a page called "For Example" what "for example" means.
    is_idiom = np.isin(edges, (Kind.PARTICLE, Kind.STOP_WORD)).any(axis=0) & (spans.words[at] < 4)
    is_marked = (edges >= Kind.CAPITAL).any(axis=0) & (before != Kind.OPENER) & ~is_piece
    is_meant &= is_marked | ~(is_idiom | worthy.is_everyday[rows])
    at, rows = at[is_meant], rows[is_meant]
    gain = np.sqrt(worthy.worth[rows]) * spans.words[at] ** LENGTH_POWER
    apart = _best_apart(spans.first[at], spans.end[at], gain)
    return at[apart], rows[apart]


def _pairs(documents: Ints, entities: Ints) -> Keys:
    """Never 0, even for no entity."""
    return pair_keys(documents.astype(np.uint64) << np.uint64(34) | np.uint64(1), entities + 1)


@compiled
def _best_apart(first: Ints, end: Ints, gain: Floats) -> Flags:
    """Of spans in order, those that gain the most without overlapping."""
    following, most = np.searchsorted(first, end), np.zeros(len(first) + 1)
    for at in range(len(first) - 1, -1, -1):
        most[at] = max(most[at + 1], gain[at] + most[following[at]])
    chosen, at = np.zeros(len(first), np.bool_), 0
    while at < len(first):
        chosen[at] = most[at] > most[at + 1]
        at = following[at] if chosen[at] else at + 1
    return chosen
