"""Builds the graph: TF-IDF fields, embeddings, and the matrices of links and mentions."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from sidelight.candidates.graph import (
    EARLY,
    LATE,
    OPENING_TERMS,
    SENTENCE_TERMS,
    Field,
    Graph,
    bigrams,
    idf,
)
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import unit
from sidelight.index.corpus import OPENING_CHARACTERS, Corpus
from sidelight.index.rows import Lists, Rows, count_pairs, starts_of, unit_rows
from sidelight.index.strings import Strings
from sidelight.index.table import Table
from sidelight.index.types import Array, Floats, Ints

DIMENSIONS = 96
LARGE = 5000  # documents, from which an entity that one or two of them link is noise
TITLE_WEIGHT = 2


def build_graph(corpus: Corpus, paragraph_mentions: Any) -> Graph:
    store, terms, documents = corpus.store, corpus.paragraph_terms, len(corpus.store)
    paragraphs, vocabulary = len(terms), len(corpus.vocabulary)
    to_document = count_pairs(store.document_of, np.arange(paragraphs), (documents, paragraphs))
    paragraph_terms = count_pairs(terms.owners(), terms.items, (paragraphs, vocabulary))
    text = _tf_idf(to_document @ paragraph_terms + _title_and_heading_terms(corpus, to_document))
    term_vectors, document_vectors = _embeddings(text)

    paragraph_links, links = _links(corpus, paragraph_mentions, to_document)
    has_links = sparse.diags_array((paragraph_links.sum(axis=1) > 0).astype(np.float32))
    mentions = to_document @ paragraph_mentions
    linked = (links > 0).astype(np.float32)
    body = Lists(terms.starts[store.first_paragraph], terms.items)
    name_terms, owners = corpus.label_terms.positions(corpus.names.label[: len(corpus.entities)])
    headings, heading_texts = _headings(corpus)
    vocabulary_table = Table.of(corpus.vocabulary)
    return Graph(
        text=Field(vocabulary_table, _by_column(text)),
        opening=_leading_field(corpus.vocabulary, body, OPENING_TERMS),
        sentence=_leading_field(corpus.vocabulary, body, SENTENCE_TERMS),
        paragraph_text=Field(vocabulary_table, _by_column(_tf_idf(has_links @ paragraph_terms))),
        term_vectors=term_vectors.astype(np.float16),
        document_vectors=document_vectors,
        document_terms=body.sizes().astype(np.float32),
        links=Rows.of(links),
        linkers=Rows.of(unit_rows(linked).T),
        late_linkers=np.asarray((links == LATE).sum(axis=0), np.float32),
        mentions=Rows.of(mentions),
        mentioners=Rows.of(_tf_idf(mentions).T),
        paragraph_links=Rows.of(paragraph_links > 0),
        paragraph_mentioners=Rows.of((paragraph_mentions > 0).T),
        name_terms=Lists(
            starts_of(np.bincount(owners, minlength=len(corpus.entities))),
            corpus.label_terms.items[name_terms],
        ),
        headings=headings,
        heading_uses=np.bincount(headings.items, minlength=headings.width).astype(np.float32),
        heading_texts=Strings.of(heading_texts),
        heading_numbers=Table.of(keys_of([corpus.language.fold(text) for text in heading_texts])),
        least_linkers=3 if documents >= LARGE else 0,
    )


def _by_column(matrix: Any) -> Rows:
    """With a spare row, so that even an empty vocabulary has a row 0 to look at."""
    rows = Rows.of(matrix.T)
    return Rows(np.append(rows.starts, rows.starts[-1]), rows.items, rows.values, rows.width)


def _title_and_heading_terms(corpus: Corpus, to_document: Any) -> Any:
    labels, headings, documents = corpus.label_terms, corpus.headings, len(corpus.store)
    terms = count_pairs(labels.owners(), labels.items, (len(labels), len(corpus.vocabulary)))
    used = to_document @ count_pairs(
        headings.owners(), headings.items, (len(headings), len(labels))
    )
    titles = count_pairs(np.arange(documents), corpus.titles, (documents, len(labels)))
    return ((used > 0).astype(np.float32) + TITLE_WEIGHT * titles) @ terms


def _links(corpus: Corpus, paragraph_mentions: Any, to_document: Any) -> tuple[Any, Any]:
    """Paragraphs × entities, and documents × entities. Where links are few, mentions stand in."""
    paragraph, entity, offset = corpus.links.paragraph, corpus.links.entity, corpus.links.offset
    if len(entity) < 4 * len(corpus.store):
        paragraph, entity = paragraph_mentions.nonzero()
        holder, starts = corpus.store.document_of[paragraph], corpus.paragraph_terms.starts
        terms_before = starts[paragraph] - starts[corpus.store.first_paragraph[holder]]
        offset = terms_before * OPENING_CHARACTERS // OPENING_TERMS
    early = offset < OPENING_CHARACTERS
    linked = count_pairs(paragraph, entity, paragraph_mentions.shape)
    linked_early = count_pairs(paragraph[early], entity[early], paragraph_mentions.shape)
    anywhere, in_opening = (to_document @ links > 0 for links in (linked, linked_early))
    return linked, LATE * anywhere.astype(np.int8) - (LATE - EARLY) * in_opening.astype(np.int8)


def _tf_idf(counts: Any) -> Any:
    weights = sparse.csr_array(counts, dtype=np.float32, copy=True)
    weights.eliminate_zeros()
    holders = np.bincount(weights.indices, minlength=weights.shape[1])
    weights.data = np.log2(1 + weights.data) * idf(holders, weights.shape[0])[weights.indices]
    return unit_rows(weights)


def _leading_field(vocabulary: Keys, body: Lists, length: int) -> Field:
    sizes = np.minimum(body.sizes(), length)
    owners = np.repeat(np.arange(len(body)), sizes)
    places = np.arange(len(owners)) + (body.starts[:-1] - starts_of(sizes)[:-1])[owners]
    words = vocabulary[body.items[places]]
    within = owners[:-1] == owners[1:]
    keys, numbers = np.unique(np.append(words, bigrams(words)[within]), return_inverse=True)
    counts = count_pairs(np.append(owners, owners[1:][within]), numbers, (len(body), len(keys)))
    return Field(Table.of(keys), _by_column(_tf_idf(counts)))


def _embeddings(text: Any) -> tuple[Array, Floats]:
    """Latent semantic analysis: vectors for terms, and for documents as the sum of their terms."""
    shared: Ints = np.flatnonzero(np.bincount(text.indices, minlength=text.shape[1]) > 1)
    dimensions = max(1, min(DIMENSIONS, text.shape[0] // 4, len(shared)))
    vectors = np.zeros((text.shape[1], dimensions), np.float32)
    if len(shared):
        vectors[shared] = randomized_svd(text[:, shared], dimensions, n_iter=2, random_state=0)[2].T
    return vectors, unit(text @ vectors).astype(np.float32)


def _headings(corpus: Corpus) -> tuple[Rows, list[str]]:
    """Headings that differ in case or number are one, under their commonest spelling."""
    spellings: dict[str, Counter[int]] = defaultdict(Counter)
    for label, uses in Counter(corpus.headings.items.tolist()).items():
        spellings[corpus.language.fold(corpus.label_texts[label])][label] = uses
    number_of = np.zeros(len(corpus.labels), np.int64)
    for number, labels in enumerate(spellings.values()):
        number_of[list(labels)] = number
    store, paragraph, heading = (
        corpus.store,
        corpus.headings.owners(),
        number_of[corpus.headings.items],
    )
    document = store.document_of[paragraph].astype(np.int64)
    first = np.unique(document << 32 | heading, return_index=True)[1]
    place = (paragraph - store.first_paragraph[document] + 1) / np.diff(store.first_paragraph)[
        document
    ]
    matrix = sparse.csr_array(
        (place[first], (document[first], heading[first])), (len(store), len(spellings))
    )
    texts = [corpus.label_texts[labels.most_common(1)[0][0]] for labels in spellings.values()]
    return Rows.of(matrix), texts
