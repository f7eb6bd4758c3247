"""Builds the graph: TF-IDF fields, embeddings, and the matrices of links and mentions."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from sidelight.candidates.embeddings import embed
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
from sidelight.candidates.recall import build_recall
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import ordered
from sidelight.index.corpus import OPENING_CHARACTERS, Corpus, Terms
from sidelight.index.matrices import (
    count_items,
    count_pairs,
    holders_of,
    ranked,
    rows_at,
    tf_idf,
    transposed,
    unit_rows,
)
from sidelight.index.parts import set_aside
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.strings import Strings
from sidelight.index.table import Table

LARGE = 5000  # documents, from which an entity that one or two of them link is noise
TITLE_WEIGHT = 2


def build_graph(corpus: Corpus, terms: Terms, paragraph_mentions: Any, scratch: Path) -> Graph:
    """The large fields wait in `scratch` while the rest is made."""
    store, documents, vocabulary = corpus.store, len(corpus.store), len(terms.vocabulary)
    paragraphs = len(terms.paragraphs)
    numbers = np.arange(paragraphs, dtype=np.int32)
    to_document = count_pairs(store.document_of, numbers, (documents, paragraphs))
    body = Lists(terms.paragraphs.starts[store.first_paragraph], terms.paragraphs.items)
    opening = set_aside(_leading_field(terms.vocabulary, body, OPENING_TERMS), scratch)
    paragraph_links, links = _links(corpus, to_document)
    has_links = np.diff(paragraph_links.indptr) > 0
    paragraph_text = transposed(_tf_idf(count_items(terms.paragraphs, vocabulary, kept=has_links)))
    vocabulary_table = Table.of(terms.vocabulary)
    paragraph_field = set_aside(_field(vocabulary_table, paragraph_text), scratch)
    del paragraph_text

    by_document = _tf_idf(count_items(body, vocabulary, _title_and_heading_terms(corpus, terms)))
    text = transposed(by_document)
    term_vectors, document_vectors = embed(by_document, text)
    del by_document

    mentions = to_document @ paragraph_mentions
    linkers = ranked(Rows.of(unit_rows((links > 0).astype(np.float32)).T))
    linking, least_linkers = linkers.sizes(), 3 if documents >= LARGE else 0
    headings, heading_texts = _headings(corpus)
    return Graph(
        text=_field(vocabulary_table, text),
        opening=opening,
        sentence=_leading_field(terms.vocabulary, body, SENTENCE_TERMS),
        paragraph_text=paragraph_field,
        term_vectors=term_vectors,
        document_vectors=document_vectors,
        recall=build_recall(document_vectors),
        document_terms=body.sizes().astype(np.float32),
        links=Rows.of(links),
        linkers=linkers,
        topic_worth=((linking >= least_linkers) / (linking + 3) ** 0.25).astype(np.float32),
        late_linkers=np.asarray((links == LATE).sum(axis=0), np.float32),
        mentioners=ranked(transposed(_tf_idf(Rows.of(mentions.copy())))),
        mentions=Rows.of(mentions),
        paragraph_links=Rows.of(paragraph_links > 0),
        paragraph_mentioners=Rows.of((paragraph_mentions > 0).T),
        name_terms=rows_at(terms.labels, corpus.names.label[: len(corpus.entities)]),
        headings=headings,
        heading_uses=np.bincount(headings.items, minlength=headings.width).astype(np.float32),
        heading_texts=Strings.of(heading_texts),
        heading_numbers=Table.of(keys_of([corpus.language.fold(text) for text in heading_texts])),
        least_linkers=least_linkers,
    )


def _field(terms: Table, rows: Rows) -> Field:
    """With a spare row, so that even an empty vocabulary has a row 0 to look at."""
    return Field(terms, replace(ranked(rows), starts=np.append(rows.starts, rows.starts[-1])))


def _title_and_heading_terms(corpus: Corpus, terms: Terms) -> Lists:
    """Of each document. A heading counts once, however many paragraphs it stands over."""
    headings = Lists(corpus.headings.starts[corpus.store.first_paragraph], corpus.headings.items)
    used = count_items(headings, len(terms.labels))
    return terms.of_labels(used, *[corpus.titles] * TITLE_WEIGHT)


def _links(corpus: Corpus, to_document: Any) -> tuple[Any, Any]:
    """Paragraphs × entities, and documents × entities."""
    paragraph, entity, offset = corpus.links.paragraph, corpus.links.entity, corpus.links.offset
    shape = to_document.shape[1], len(corpus.entities)
    early = offset < OPENING_CHARACTERS
    linked = count_pairs(paragraph, entity, shape)
    linked_early = count_pairs(paragraph[early], entity[early], shape)
    anywhere, in_opening = (to_document @ links > 0 for links in (linked, linked_early))
    return linked, LATE * anywhere.astype(np.int8) - (LATE - EARLY) * in_opening.astype(np.int8)


def _tf_idf(counts: Rows) -> Rows:
    return tf_idf(counts, idf(holders_of(counts, counts.width), len(counts)))


def _leading_field(vocabulary: Keys, body: Lists, length: int) -> Field:
    """Over each document's first terms, and their bigrams."""
    sizes = np.minimum(body.sizes(), length)
    starts = starts_of(sizes)
    places = np.arange(starts[-1]) + np.repeat(body.starts[:-1] - starts[:-1], sizes)
    words = vocabulary[body.items[places]]
    del places
    ends = starts[1:][sizes > 0]
    pairs = np.delete(bigrams(words), ends[:-1] - 1)  # none runs on into the next document
    keys = ordered(np.concatenate([words, pairs]))
    table = Table.of(keys)
    of_words = Lists(starts, table.get(words).astype(np.int32))
    of_pairs = Lists(starts_of(np.maximum(sizes - 1, 0)), table.get(pairs).astype(np.int32))
    return _field(table, transposed(_tf_idf(count_items(of_words, len(keys), of_pairs))))


def _headings(corpus: Corpus) -> tuple[Rows, list[str]]:
    """Headings that differ in case or number are one, under their commonest spelling."""
    spellings: dict[str, Counter[int]] = defaultdict(Counter)
    for label, uses in Counter(corpus.headings.items.tolist()).items():
        spellings[corpus.language.fold(corpus.label_texts[label])][label] = uses
    number_of = np.zeros(len(corpus.label_texts), np.int64)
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
