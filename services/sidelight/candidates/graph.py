"""The candidates' part of the index: how terms, documents, paragraphs and entities connect."""

from dataclasses import dataclass

import numpy as np

from sidelight.documents.words import Keys
from sidelight.index.arrays import chained, compiled, unit
from sidelight.index.prefetch import prefetch
from sidelight.index.rows import Lists, Rows, Weighted
from sidelight.index.strings import Strings
from sidelight.index.table import Table, home_of, slot_of
from sidelight.index.types import Array, Floats, Ints

EARLY, LATE = 1, 2  # where a document first links an entity: in its opening, or after it
OPENING_TERMS = 130
SENTENCE_TERMS = 16


@dataclass(frozen=True)
class Field:
    """TF-IDF vectors of length 1, stored by term, so that a sum of rows gives cosines."""

    terms: Table
    postings: Rows  # ranked

    def query(self, keys: Keys, has_source: bool, boost: Array | None = None) -> Weighted:
        """A term that only the draft has matches nothing, but still adds to the query's length."""
        counts = np.ones(len(keys)) if boost is None else np.asarray(boost, np.float64)
        table, postings = (self.terms.keys, self.terms.values), self.postings
        keys = np.ascontiguousarray(keys)
        return Weighted(
            *_query(keys, counts, *table, postings.starts, postings.width, int(has_source))
        )

    def cosines(self, query: Weighted, budget: int, into: Floats | None = None) -> Weighted:
        """From at most `budget` postings: each term's strongest. See `Rows.sum`."""
        return self.postings.sum(query.numbers, query.weights, budget=budget, into=into)


@dataclass(frozen=True)
class Graph:
    text: Field  # of documents
    opening: Field  # with bigrams
    sentence: Field  # each document's first words, with bigrams
    paragraph_text: Field  # of paragraphs that have links
    term_vectors: Array  # [rows of `text`, dimensions]
    document_vectors: Floats
    recall: Array  # a FAISS index of those
    document_terms: Floats  # how many each has
    links: Rows  # document × entity: EARLY or LATE
    linkers: Rows  # entity × document, ranked: 1 / √(the document's links)
    topic_worth: Floats  # of a vote for each entity: less if it is common, 0 if it is no topic
    late_linkers: Floats  # how many documents link each entity LATE
    mentions: Rows  # document × entity: how often, linked or not
    mentioners: Rows  # entity × document, ranked: TF-IDF
    paragraph_links: Rows  # paragraph × entity
    paragraph_mentioners: Rows  # entity × paragraph
    name_terms: Lists  # of each entity, as rows of `text`
    headings: Rows  # document × heading: its place in the document, from 0 to 1
    heading_uses: Floats
    heading_texts: Strings
    heading_numbers: Table  # by folded text
    least_linkers: int  # of a topic

    def vector_of(self, query: Weighted) -> Floats:
        """Of a query of `text`, to compare with the documents' vectors."""
        vectors = self.term_vectors.take(query.numbers, 0).astype(np.float32)
        return unit(query.weights.astype(np.float32) @ vectors)


def idf(holders: Array, documents: int) -> Floats:
    return np.log((documents + 1) / (holders + 0.5)).astype(np.float32)


@compiled
def _query(
    keys: Keys, counts: Floats, slots: Keys, values: Ints, starts: Ints, width: int, left_out: int
) -> tuple[Ints, Floats]:
    """log₂(1 + count) · `idf`, of length 1."""
    first, following = chained(keys.view(np.int64) >> 8)
    rows, weights, size = np.empty(len(keys), np.int64), np.zeros(len(keys)), 0
    for key in keys:
        prefetch(slots, home_of(slots, key))
        prefetch(values, home_of(slots, key))
    for at, key in enumerate(keys):
        other, count = first[np.int64(key) >> 8 & len(first) - 1], 0.0
        while other >= 0 and not (other > at and keys[other] == key):
            count += counts[other] * (keys[other] == key)
            other = following[other]
        if other < 0:  # its last use
            rows[size], weights[size] = values[slot_of(slots, key)], np.log2(1 + count)
            prefetch(starts, rows[size])
            size += 1
    distinct, size, squares = size, 0, 1e-24
    for at in range(distinct):
        row = rows[at]
        holders = starts[row + 1] - starts[row] - left_out if row >= 0 else 0
        weight = weights[at] * np.log((width + 1) / (max(holders, 1) + 0.5))
        rows[size], weights[size] = row, weight
        size, squares = size + (holders > 0), squares + weight * weight
    return rows[:size], weights[:size] / np.sqrt(squares)


def with_bigrams(keys: Keys) -> Keys:
    return np.concatenate([keys, bigrams(keys)])


def bigrams(keys: Keys) -> Keys:
    return (keys[:-1] * np.uint64(0x2545F4914F6CDD1D) + keys[1:]) | np.uint64(1)
