"""What a draft is about, as a vector and a pool of paragraphs. It serves all of its headings."""

from dataclasses import dataclass

import numpy as np

from sidelight.index.arrays import distinct, places_in, unit
from sidelight.index.rows import Weighted
from sidelight.index.types import Array, Floats, Ints
from sidelight.passages.api import PassagesRequest
from sidelight.passages.shelf import Shelf

FEEDBACK = 20
POOL = 200
FROM_SIMILAR = 80  # paragraphs of the most similar documents


@dataclass(frozen=True)
class Subject:
    request: PassagesRequest
    own: range  # the paragraphs of the draft's own document
    opening: Weighted
    centroids: tuple[Weighted, Weighted]  # after one round of feedback, and after two
    meaning: Floats
    pool: Weighted  # paragraphs, by how much they are about the subject, at most 1


def find_subject(request: PassagesRequest, shelf: Shelf) -> Subject:
    """Feedback from the title's best paragraphs finds those that never name their subject."""
    own = shelf.store.paragraphs_of(shelf.store.find(request.source))
    title = shelf.query(request.title, [])
    opening = shelf.vector_of(request.opening)
    by_title = shelf.bm25(title).top(3 * FEEDBACK, own)
    by_opening = shelf.like(opening, 30_000).top(FEEDBACK, own)
    first = shelf.centroid(_sharpened(_merged(by_title, by_opening), 6, FEEDBACK))
    wider = _merged(shelf.like(first, 60_000).top(POOL, own), by_title, by_opening)
    second = shelf.centroid(_sharpened(wider, 2, 2 * FEEDBACK))

    similar = _paragraphs_of(request.similar_documents[:8], shelf)
    pool = distinct(
        np.concatenate(
            [wider.numbers, shelf.like(second, 30_000).top(POOL // 2, own).numbers, similar]
        )
    )
    about = sum(_scaled(cosines) for cosines in shelf.cosines(pool, second, opening))
    about += weight_of(pool, wider) + 0.5 * similar_weight(pool, request, shelf)
    ranked = Weighted(pool, _scaled(about)).top(POOL, own)
    leaders = ranked.numbers[:FEEDBACK]
    meanings = unit(shelf.embed(shelf.postings.text, leaders, shelf.lexicon.meaning_vectors, True))
    return Subject(request, own, opening, (first, second), unit(meanings.sum(axis=0)), ranked)


def weight_of(numbers: Ints, vector: Weighted) -> Floats:
    return np.append(vector.weights, np.float32(0))[places_in(numbers, vector.numbers)]


def similar_weight(paragraphs: Ints, request: PassagesRequest, shelf: Shelf) -> Floats:
    similar = Weighted(request.similar_documents, _scaled(request.similar_weights))
    return weight_of(shelf.store.document_of[paragraphs], similar)


def _paragraphs_of(documents: Ints, shelf: Shelf) -> Ints:
    numbers = [n for document in documents for n in shelf.store.paragraphs_of(document)[:25]]
    return np.array(numbers[:FROM_SIMILAR], np.int64)


def _scaled(weights: Array) -> Floats:
    return weights / float(weights.max(initial=0) + 1e-9)


def _merged(*vectors: Weighted) -> Weighted:
    """The sum, with each vector first scaled to a largest weight of 1."""
    numbers, row = np.unique(np.concatenate([v.numbers for v in vectors]), return_inverse=True)
    sums = np.bincount(row, np.concatenate([_scaled(v.weights) for v in vectors]))
    return Weighted(numbers, _scaled(sums))


def _sharpened(vector: Weighted, power: int, count: int) -> Weighted:
    leaders = vector.top(count)
    return Weighted(leaders.numbers, leaders.weights**power)
