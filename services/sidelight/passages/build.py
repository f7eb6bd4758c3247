"""Builds the BM25 postings."""

import numpy as np

from sidelight.index.corpus import Corpus, Terms
from sidelight.index.matrices import (
    count_items,
    holders_of,
    revalue,
    rows_at,
    tf_idf,
    transposed,
)
from sidelight.index.rows import Lists, Rows
from sidelight.index.table import Table
from sidelight.index.types import Floats
from sidelight.passages.postings import K1, B, Postings


def build_postings(corpus: Corpus, terms: Terms) -> Postings:
    used, numbers = np.unique(np.append(corpus.titles, corpus.headings.items), return_inverse=True)
    titles, heading_labels = np.split(numbers.astype(np.int32), [len(corpus.titles)])
    bm25, idf = _bm25(corpus, terms)
    return Postings(
        terms=Table.of(terms.vocabulary),
        keys=terms.vocabulary,
        idf=idf,
        bm25=bm25,
        vectors=tf_idf(count_items(terms.paragraphs, len(terms.vocabulary)), idf),
        text=terms.paragraphs,
        labels=rows_at(terms.labels, used),
        titles=titles,
        headings=Lists(corpus.headings.starts, heading_labels),
    )


def _bm25(corpus: Corpus, terms: Terms) -> tuple[Rows, Floats]:
    """BM25 = Σ idf · tf (k₁ + 1) / (tf + k₁ (1 − b + b · length / mean length))."""
    # A paragraph often leaves its subject unsaid, because its title and headings say it.
    above = terms.of_labels(corpus.headings, corpus.titles[corpus.store.document_of])
    counts = count_items(terms.paragraphs, len(terms.vocabulary), above)
    lengths = terms.paragraphs.sizes() + above.sizes()
    damping = (K1 * (1 - B + B * lengths / max(lengths.mean(), 1))).astype(np.float32)

    def saturated(part: Rows, block: slice) -> Floats:
        return part.values * (K1 + 1) / (part.values + np.repeat(damping[block], part.sizes()))

    holders = holders_of(counts, counts.width)
    idf = np.log1p((len(counts) - holders + 0.5) / (holders + 0.5)).astype(np.float32)
    return transposed(revalue(counts, saturated)), idf
