"""Finds the documents and paragraphs that resemble a draft, under several kinds of likeness."""

import math
from dataclasses import dataclass

import numpy as np

from sidelight.candidates.api import Context
from sidelight.candidates.graph import OPENING_TERMS, SENTENCE_TERMS, Graph, idf, with_bigrams
from sidelight.candidates.recall import Recall
from sidelight.documents.words import Keys
from sidelight.index.arrays import columns, distinct, unit
from sidelight.index.entities import Entities
from sidelight.index.rows import Weighted
from sidelight.index.store import Store
from sidelight.index.table import ABSENT
from sidelight.index.types import Floats, Ints

# Each kind of likeness, and how many documents it puts forward.
LIKENESSES = {
    "text": 70,
    "opening": 50,
    "links": 25,
    "sentence": 25,
    "mentions": 25,
    "section": 25,
    "subject_terms": 10,
    "subject": 15,
    "page": 20,
    "paragraph": 20,
    "cooccurrence": 15,
    "embedding": 30,
}
ROW = {name: number for number, name in enumerate(LIKENESSES)}
TOPS = [f"top_{name}" for name in LIKENESSES]
COVERAGE_FEATURES = (
    *("draft_terms", "has_title", "known_share", "documents", "top_text", "top_opening"),
    *("top_sentence", "top_subject_terms", "top_page"),
)
PARAGRAPHS = 80
# The most that one search reads, however large the collection.
TEXT_POSTINGS, FIELD_POSTINGS, PARAGRAPH_POSTINGS, SUBJECT_POSTINGS = 20_000, 5_000, 8_000, 2_000
SUBJECT_TERMS = 4  # of a draft without a title
COMMONEST_MENTION = 1500  # paragraphs, beyond which an entity says little about its company


@dataclass(frozen=True)
class Neighbourhood:
    likeness: Floats  # [kinds, all documents]
    documents: Ints
    features: Floats  # [documents, features]
    query: Weighted  # the draft's terms
    paragraphs: list[Weighted]  # by text, by the entities mentioned, and by the subject
    of_draft: Floats  # [features, 1], of the search as a whole
    summary: Floats  # [1, features]: how well the collection's text answers the draft's
    of_section: list[int]  # the columns of `features` that are 0 without a cursor


class NeighbourSearch:
    def __init__(self, graph: Graph, store: Store, entities: Entities, device: str) -> None:
        self._graph, self._store, self._entities = graph, store, entities
        self._usual_length = float(np.log1p(graph.document_terms).mean())
        self._recall = Recall(graph.recall, device)

    def find(self, context: Context, source: int) -> Neighbourhood:
        graph, has_source = self._graph, source != ABSENT
        likeness = np.zeros((len(LIKENESSES), len(self._store)), np.float32)
        into = dict(zip(LIKENESSES, likeness, strict=True))
        lead = np.concatenate([context.title, context.opening])
        subject = context.title if len(context.title) else lead[:SUBJECT_TERMS]
        parts = (subject, lead[:SENTENCE_TERMS], lead, context.rest)
        everything = np.concatenate(parts)
        boost = np.repeat([1, 0.5, 1, 0.5], [len(part) for part in parts])
        query = graph.text.query(everything, has_source, boost)
        sums = self._by_entities(context, into)
        sums["text"] = graph.text.cosines(query, TEXT_POSTINGS, into["text"])
        of_subject = graph.text.query(subject, has_source)
        sums["subject_terms"] = graph.text.cosines(
            of_subject, SUBJECT_POSTINGS, into["subject_terms"]
        )
        for name, field, keys in (
            ("opening", graph.opening, with_bigrams(lead[:OPENING_TERMS])),
            ("sentence", graph.sentence, with_bigrams(lead[:SENTENCE_TERMS])),
            ("section", graph.text, context.section),
        ):
            if len(keys):
                sums[name] = field.cosines(
                    field.query(keys, has_source), FIELD_POSTINGS, into[name]
                )
        paragraphs = self._paragraphs(context, everything, boost, subject, source)
        for name, found in zip(("paragraph", "cooccurrence"), paragraphs, strict=False):
            sums[name] = _strongest(self._store.document_of[found.numbers], found, into[name])
        vector = graph.vector_of(query)
        recalled = self._recall.nearest(vector, LIKENESSES["embedding"] + has_source)
        sums["embedding"] = _strongest(recalled.numbers, recalled, into["embedding"])

        leaders, floor = [], np.zeros(len(LIKENESSES), np.float32)
        own_document = range(source, source + has_source)
        for name, found in sums.items():
            leading = found.top(LIKENESSES[name], own_document)
            leaders.append(leading.numbers)
            floor[ROW[name]] = leading.weights[-1] if len(leading.weights) else 0
        if has_source:
            likeness[:, source] = 0
        documents = distinct(np.concatenate(leaders))
        near = likeness.take(documents, 1)
        near[ROW["embedding"]] = np.maximum(graph.document_vectors.take(documents, 0) @ vector, 0)
        top = near.max(axis=1, initial=0)
        of_draft: dict[str, float] = {
            "draft_terms": math.log1p(context.length),
            "has_title": float(len(context.title) > 0),
            "section_terms": math.log1p(len(context.section)),
            "known_share": float(query.weights @ query.weights),
            "documents": math.log(len(self._store)),
            "links_per_document": math.log1p(len(graph.links.items) / len(self._store)),
            **dict(zip(TOPS, np.sqrt(top).tolist(), strict=True)),
        }
        as_block = np.array(list(of_draft.values()), np.float32)[:, None]
        features = {
            "likeness": np.sqrt(near),
            "share_of_top": near / (top[:, None] + 1e-6),
            "over_floor": np.log((near + 0.005) / (floor[:, None] + 0.005)),
            "terms": np.log1p(graph.document_terms[documents]),
            "links": np.log1p(graph.links.sizes(documents)),
            "mentions": np.log1p(graph.mentions.sizes(documents)),
            "headings": np.log1p(graph.headings.sizes(documents)),
            "of_draft": as_block,
        }
        summary = {
            **{name: of_draft[name] for name in COVERAGE_FEATURES},
            "fifth_text": np.sqrt(np.sort(near[ROW["text"]])[-5:].min(initial=1)),
            "document_terms": self._usual_length,
            "known_subject": float(of_subject.weights @ of_subject.weights),
        }
        table = columns(features, len(documents))
        of_section = [ROW["section"] + block * len(ROW) for block in range(3)]
        of_section += [at - len(of_draft) for at, name in enumerate(of_draft) if "section" in name]
        return Neighbourhood(
            likeness, documents, table, query, paragraphs, as_block, columns(summary, 1), of_section
        )

    def _by_entities(self, context: Context, into: dict[str, Floats]) -> dict[str, Weighted]:
        graph, entities, documents = self._graph, context.entities, len(self._store)
        rarity = idf(graph.mentioners.sizes(entities), documents) / math.log(documents + 1)
        weights = unit(np.sqrt(context.weights) * rarity)
        pages = self._entities.page[entities]
        likely = np.maximum(context.weights, context.as_subject) * rarity
        sums = {
            name: rows.sum(entities, given, name == "subject", FIELD_POSTINGS, into[name])
            for name, rows, given in (
                ("links", graph.linkers, weights),
                ("mentions", graph.mentioners, weights),
                ("subject", graph.mentioners, context.as_subject * rarity),
            )
        }
        of_pages = Weighted(pages[pages != ABSENT], likely[pages != ABSENT])
        return sums | {"page": _strongest(of_pages.numbers, of_pages, into["page"])}

    def _paragraphs(
        self, context: Context, terms: Keys, boost: Floats, subject: Keys, source: int
    ) -> list[Weighted]:
        graph, field, has_source = self._graph, self._graph.paragraph_text, source != ABSENT
        weights = context.weights
        if len(context.section):
            terms = np.concatenate([terms, context.section])
            boost = np.concatenate([boost * 0.25, np.full(len(context.section), 2)])
            weights = np.maximum(0.3 * weights, context.in_section)
        company = graph.paragraph_mentioners.sizes(context.entities)
        telling = company <= COMMONEST_MENTION
        closeness = np.sqrt(np.maximum(weights, context.as_subject) / (company + 3))[telling]
        sums = (
            field.cosines(field.query(terms, has_source, boost), PARAGRAPH_POSTINGS),
            graph.paragraph_mentioners.sum(context.entities[telling], closeness),
            field.cosines(field.query(subject, has_source), SUBJECT_POSTINGS),
        )
        return [found.top(PARAGRAPHS, without=self._store.paragraphs_of(source)) for found in sums]


def _strongest(documents: Ints, found: Weighted, into: Floats) -> Weighted:
    """Each document with the first of its weights, which `into` gets too."""
    into[documents[::-1]] = found.weights[::-1]
    documents = distinct(documents)
    return Weighted(documents, into[documents])
