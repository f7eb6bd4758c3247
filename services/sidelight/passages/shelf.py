"""The collection's paragraphs as the rankers see them: postings joined to a lexicon."""

import numpy as np

from sidelight.documents.language import Language, language_named
from sidelight.documents.words import Keys
from sidelight.index.arrays import best, compiled, places_in, unit
from sidelight.index.folder import Index
from sidelight.index.parts import assemble
from sidelight.index.rows import Lists, Weighted
from sidelight.index.store import Store
from sidelight.index.types import Array, Floats, Ints
from sidelight.index.weights import weights_of
from sidelight.passages.lexicon import Lexicon
from sidelight.passages.postings import Postings
from sidelight.passages.query import Query, make_query

PASSAGE_TERMS = 80  # that PACRR reads
PADDING = -1


class Shelf:
    def __init__(
        self, store: Store, postings: Postings, lexicon: Lexicon, language: Language
    ) -> None:
        self.language = language
        self.store, self.postings, self.lexicon = store, postings, lexicon
        self.word_of_term = lexicon.word_rows.get(postings.keys).astype(np.int32)

    def query(self, title: str, headings: list[str]) -> Query:
        return make_query(title, headings, self.postings, self.lexicon, self.language)

    def bm25(self, query: Query, chosen: Array | slice = slice(None)) -> Weighted:
        terms, idf = query.terms[chosen], query.idf[chosen]
        return self.postings.bm25.sum(terms[terms >= 0], idf[terms >= 0])

    def like(self, vector: Weighted, budget: int) -> Weighted:
        """Paragraphs that share a vector's most telling terms, within a budget of postings."""
        cost = self.postings.bm25.sizes(vector.numbers)
        worth = vector.weights * self.postings.idf[vector.numbers]
        order = best(worth, 40)
        order = order[np.cumsum(cost[order]) - cost[order] < budget]
        return self.postings.bm25.sum(vector.numbers[order], worth[order])

    def vector_of(self, keys: Keys) -> Weighted:
        """TF-IDF, of length 1."""
        terms = self.postings.terms.get(keys)
        terms, counts = np.unique(terms[terms >= 0], return_counts=True)
        return Weighted(terms, unit(np.log2(1 + counts) * self.postings.idf[terms]))

    def centroid(self, paragraphs: Weighted) -> Weighted:
        total = self.postings.vectors.sum(paragraphs.numbers, paragraphs.weights)
        return Weighted(total.numbers, unit(total.weights))

    def cosines(self, paragraphs: Ints, *vectors: Weighted) -> list[Array]:
        positions, owners = self.postings.vectors.positions(paragraphs)
        terms, values = (
            self.postings.vectors.items[positions],
            self.postings.vectors.values[positions],
        )
        return [
            np.bincount(
                owners,
                values * np.append(v.weights, 0)[places_in(terms, v.numbers)],
                len(paragraphs),
            )
            if len(v.numbers)
            else np.zeros(len(paragraphs))
            for v in vectors
        ]

    def likeness(self, paragraphs: Ints) -> Floats:
        """The cosine of each pair [paragraphs, paragraphs], with zeros on the diagonal."""
        vectors = self.postings.vectors
        positions, owners = vectors.positions(paragraphs)
        return _pairs(vectors.items[positions], vectors.values[positions], owners, len(paragraphs))

    def embed(self, lists: Lists, rows: Ints, vectors: Floats, by_idf: bool) -> Floats:
        """The sum of the vectors of each row's words, over the root of their number."""
        idf = self.postings.idf
        return _embed(
            lists.starts,
            lists.items,
            rows.astype(np.int64),
            self.word_of_term,
            vectors,
            idf,
            by_idf,
        )

    def symbols(self, terms: Array) -> Ints:
        """A term's row in the lexicon. A term outside it gets a number past the lexicon's end."""
        words = self.word_of_term[terms]
        return np.where(words >= 0, words, terms + len(self.lexicon.words)).astype(np.int32)

    def query_symbols(self, query: Query) -> Ints:
        unknown = np.where(query.words >= 0, query.words, np.iinfo(np.int32).max)
        return np.where(query.terms >= 0, self.symbols(query.terms), unknown).astype(np.int32)

    def passage_symbols(self, paragraphs: Ints) -> Ints:
        """[paragraphs, PASSAGE_TERMS]"""
        text, steps = self.postings.text, np.arange(PASSAGE_TERMS)
        inside = steps < text.sizes(paragraphs)[:, None]
        places = (text.starts[paragraphs][:, None] + steps)[inside]
        symbols = np.full(inside.shape, PADDING, np.int32)
        symbols[inside] = self.symbols(text.items[places])
        return symbols


def open_shelf(index: Index, lexicon: Lexicon | None = None) -> Shelf:
    lexicon = lexicon or assemble(Lexicon, weights_of("lexicon", index))
    language = language_named(index.manifest.language)
    return Shelf(
        index.part("documents", Store), index.part("postings", Postings), lexicon, language
    )


@compiled
def _pairs(terms: Ints, values: Floats, owners: Ints, count: int) -> Floats:
    cosines, mask = np.zeros((count, count), np.float32), 16383
    first, following = np.full(mask + 1, -1, np.int32), np.empty(len(terms), np.int32)
    for at, term in enumerate(terms):
        earlier = following[at] = first[term & mask]
        first[term & mask] = at
        while earlier >= 0:
            if terms[earlier] == term:
                cosines[owners[at], owners[earlier]] += values[at] * values[earlier]
            earlier = following[earlier]
    return cosines + cosines.T


@compiled
def _embed(
    starts: Ints, terms: Ints, rows: Ints, words: Ints, vectors: Floats, idf: Floats, by_idf: bool
) -> Floats:
    sums = np.zeros((len(rows), vectors.shape[1]), np.float32)
    for place, row in enumerate(rows):
        total, count = sums[place], 0
        for term in terms[starts[row] : starts[row + 1]]:
            if words[term] >= 0:
                weight, vector = idf[term] if by_idf else np.float32(1), vectors[words[term]]
                for dimension in range(len(total)):
                    total[dimension] += weight * vector[dimension]
                count += 1
        total /= np.float32(max(count, 1) ** 0.5)
    return sums
