"""The paragraphs that could serve one heading, with everything that the ranker sees of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sidelight.index.arrays import best, columns, distinct, unit
from sidelight.index.rows import Weighted
from sidelight.index.types import Array, Flags, Floats, Ints
from sidelight.passages.api import Section
from sidelight.passages.query import Position, Query
from sidelight.passages.shelf import PASSAGE_TERMS, Shelf
from sidelight.passages.subject import Subject, similar_weight, weight_of

POOL = 112
SPECIFIC = 1  # the highest stratum of a heading that is no common aspect, as "History" is
CONTEXTS = ("position", "frequency", "occurrence")
CONTEXT_COLUMNS = len(Position) + 3  # with the term's rarity


@dataclass(frozen=True)
class Pool:
    paragraphs: Ints
    features: Floats  # [paragraphs, features]
    likeness: Floats  # [paragraphs, paragraphs]
    passages: Ints  # [paragraphs, terms], as symbols
    query: Ints  # [query terms], as symbols
    context: Floats  # [query terms, columns]
    matches: Flags  # the paragraphs that have a word of the title or the headings


def make_pool(subject: Subject, section: Section, shelf: Shelf) -> Pool:
    query = shelf.query(subject.request.title, section.headings)
    written = shelf.vector_of(section.text)
    paragraphs = _choose(subject, query, written, shelf)
    passages, symbols = shelf.passage_symbols(paragraphs), shelf.query_symbols(query)
    about = weight_of(paragraphs, subject.pool)
    features: dict[str, Any] = {
        "about": about,
        **_matching(query, paragraphs, passages == symbols[:, None, None], about, shelf),
        **_resemblance(subject, query, written, paragraphs, about, shelf),
        **_surroundings(subject, query, paragraphs, shelf),
        "length": np.log1p(shelf.postings.text.sizes(paragraphs)),
        "is_lead": query.depth == 0,
        "depth": min(query.depth, 3),
        "stratum": query.stratum[query.position == Position.MAIN].max(initial=0),
        "opening_terms": np.log1p(len(subject.request.opening)),
        "section_terms": np.log1p(len(section.text)),
        "paragraphs": np.log(len(shelf.postings.text)),
    }
    context = np.hstack(
        [*(query.context(name, shelf.lexicon) for name in CONTEXTS), _rarity(query, shelf)[:, None]]
    )
    table = columns(features, len(paragraphs))
    return Pool(
        paragraphs,
        table,
        shelf.likeness(paragraphs),
        passages,
        symbols,
        context.astype(np.float32),
        features["bm25"] > 0,
    )


def _choose(subject: Subject, query: Query, written: Weighted, shelf: Shelf) -> Ints:
    """The best by BM25, those like the section's text, then the subject's that fit the heading.

    A draft's specific heading may be a subject of its own, so it is also looked for alone.
    """
    pool, below = subject.pool, query.position != Position.TITLE
    by_path = shelf.bm25(query).top(POOL, subject.own).numbers
    by_text = shelf.like(written, 20_000).top(16, subject.own).numbers
    matched = _term_weights(query, pool.numbers, shelf)[:, below] @ query.idf[below]
    aspects = shelf.embed(shelf.postings.text, pool.numbers, shelf.lexicon.aspect_vectors, False)
    fit = 1 + matched / (query.idf[below].sum() + 1) + 0.6 * np.tanh(aspects @ query.aspect / 3)
    fitting = pool.numbers[best(pool.weights * fit, POOL)]
    by_heading, main = by_path[:0], query.position == Position.MAIN
    if len(subject.request.similar_documents) and (query.stratum[main] <= SPECIFIC).all():
        by_heading = shelf.bm25(query, main).top(24, subject.own).numbers
    return distinct(np.concatenate([by_path[:36], by_text, by_heading, fitting, by_path]))[:POOL]


def _term_weights(query: Query, paragraphs: Ints, shelf: Shelf) -> Floats:
    """BM25's term-frequency factor [paragraphs, query terms]."""
    return shelf.postings.bm25.lookup(query.terms, paragraphs).T


def _rarity(query: Query, shelf: Shelf) -> Floats:
    """IDF from 0 to 1, where a term that the collection lacks is the rarest."""
    return np.where(query.terms >= 0, query.idf / np.log(len(shelf.postings.text) + 2), 1)


def _relative(values: Array) -> Array:
    return values / float(values.max(initial=0) + 1e-6)


def _matching(
    query: Query, paragraphs: Ints, hits: Array, about: Floats, shelf: Shelf
) -> dict[str, Array]:
    """`hits` is [query terms, paragraphs, passage terms]."""
    weights, rarity = _term_weights(query, paragraphs, shelf), _rarity(query, shelf)
    # A heading's word that all of the subject's paragraphs have does not tell them apart.
    local = -np.log((about**2 @ (weights > 0) + 0.1) / (about @ about + 0.2))
    first_hit = np.where(hits.any(axis=2), hits.argmax(axis=2), PASSAGE_TERMS)
    in_order: Array = (hits[:-1, :, :-1] & hits[1:, :, 1:]).sum(axis=2) > 0
    features = {"bm25": _relative(weights @ rarity)}
    for position in Position:
        part, name = query.position == position, position.name.lower()
        score, total = weights @ (rarity * part), rarity[part].sum()
        pairs = part[:-1] & part[1:]
        features |= {
            f"{name}_bm25": score / (total + 0.05),
            f"{name}_relative": _relative(score),
            f"{name}_local": np.sqrt(weights @ (local * part)),
            f"{name}_coverage": (weights > 0) @ (rarity * part) / (total + 1e-6),
            f"{name}_in_text": (first_hit[part] < PASSAGE_TERMS).sum(axis=0) / max(part.sum(), 1),
            f"{name}_first": 1 / np.sqrt(1 + first_hit[part].min(axis=0, initial=PASSAGE_TERMS)),
            f"{name}_in_order": in_order[pairs].sum(axis=0) / max(pairs.sum(), 1),
            f"{name}_terms": np.log1p(part.sum()),
            f"{name}_rarity": rarity[part].max(initial=0),
        }
    return features


def _resemblance(
    subject: Subject, query: Query, written: Weighted, paragraphs: Ints, about: Floats, shelf: Shelf
) -> dict[str, Array]:
    lexicon, text = shelf.lexicon, shelf.postings.text
    names = ("first_centroid", "second_centroid", "opening", "section")
    cosines = shelf.cosines(paragraphs, *subject.centroids, subject.opening, written)
    features = {name: np.sqrt(values) for name, values in zip(names, cosines, strict=True)}
    features |= {f"{name}_relative": _relative(values) for name, values in features.items()}
    share = about**2 / (about @ about + 1e-6)

    def beside_the_subject(name: str, values: Array) -> None:
        features[name], features[f"{name}_excess"] = values, values - share @ values

    aspects = shelf.embed(text, paragraphs, lexicon.aspect_vectors, False)
    beside_the_subject("aspect", aspects @ query.aspect)
    beside_the_subject("lead_aspect", aspects @ lexicon.lead_aspect)
    features["aspect_cosine"] = unit(aspects - share @ aspects) @ unit(query.aspect)
    features["aspect_strength"] = np.sqrt(query.aspect @ query.aspect)
    meanings = unit(shelf.embed(text, paragraphs, lexicon.meaning_vectors, True))
    features["subject_meaning"] = meanings @ subject.meaning
    words = lexicon.meaning_vectors[query.words] * _rarity(query, shelf)[:, None]
    for position in Position:
        meaning = unit(words[query.position == position].sum(axis=0))
        beside_the_subject(f"{position.name.lower()}_meaning", meanings @ meaning)
    return features


def _surroundings(
    subject: Subject, query: Query, paragraphs: Ints, shelf: Shelf
) -> dict[str, Array]:
    """What a paragraph's own document, title and headings say, where the collection has them."""
    postings, count = shelf.postings, len(paragraphs)
    documents = shelf.store.document_of[paragraphs]
    titles = postings.titles[documents]
    depth = postings.headings.sizes(paragraphs)
    main = np.zeros(count, np.int64)
    main[depth > 0] = postings.headings.items[
        postings.headings.starts[paragraphs + 1][depth > 0] - 1
    ]

    def shared(labels: Ints, position: Position) -> tuple[Array, Array]:
        """The share of the label's terms that the query has there, and the other way round."""
        places, owners = postings.labels.positions(labels)
        terms, part = postings.labels.items[places], query.position == position
        idf = postings.idf[terms]
        both = np.bincount(owners, idf * (terms[:, None] == query.terms[part]).any(axis=1), count)
        return both / (np.bincount(owners, idf, count) + 0.1), np.minimum(
            both / (query.idf[part].sum() + 0.1), 1
        )

    of_title, of_query_title = shared(titles, Position.TITLE)
    of_heading, of_query_heading = shared(main, Position.MAIN)
    title_is_heading, _ = shared(titles, Position.MAIN)
    wanted = unit(
        shelf.lexicon.meaning_vectors[query.words[query.position == Position.MAIN]].sum(axis=0)
    )
    request = subject.request
    return {
        "has_title": postings.labels.sizes(titles) > 0,
        "has_heading": depth > 0,
        "opens_document": shelf.store.first_paragraph[documents] == paragraphs,
        "title_shared": of_title,
        "title_covered": of_query_title,
        "title_is_heading": title_is_heading,
        "heading_shared": of_heading * (depth > 0),
        "heading_covered": of_query_heading * (depth > 0),
        "heading_meaning": unit(
            shelf.embed(postings.labels, main, shelf.lexicon.meaning_vectors, True)
        )
        @ wanted
        * (depth > 0),
        "similar_document": np.sqrt(similar_weight(paragraphs, request, shelf)),
        "top_similar": np.sqrt(request.similar_weights.max(initial=0)),
    }
