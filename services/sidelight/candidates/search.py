"""The candidates stage: one search of the collection serves the linker, the scorer and passages."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from sidelight.candidates.api import (
    CompleteRequest,
    CompleteResponse,
    Context,
    DescribeRequest,
    DescribeResponse,
    Heading,
    SearchRequest,
    SearchResponse,
    Similar,
)
from sidelight.candidates.completion import Completer
from sidelight.candidates.descriptions import Describer
from sidelight.candidates.evidence import SOURCES, Evidence
from sidelight.candidates.graph import Graph
from sidelight.candidates.headings import HeadingPool, heading_pool
from sidelight.candidates.neighbours import NeighbourSearch
from sidelight.documents.language import language_named
from sidelight.index.arrays import best, columns
from sidelight.index.entities import Entities
from sidelight.index.folder import Index
from sidelight.index.parts import assemble
from sidelight.index.perceptron import Perceptron
from sidelight.index.store import Store
from sidelight.index.topic_models import RankRequest, RankResponse, TrainedModels
from sidelight.index.weights import weights_of


class CollectionSearch:
    def __init__(
        self, index: Index, sources: Collection[str] = SOURCES, device: str = "cpu"
    ) -> None:
        """`sources` is for ablations."""
        self._index, self._sources = index, sources
        self.language = language_named(index.manifest.language)
        self.store, self.graph = index.part("documents", Store), index.part("graph", Graph)
        self.entities = index.part("entities", Entities)
        self.neighbours = NeighbourSearch(self.graph, self.store, self.entities, device)
        self._trained = TrainedModels(index, "candidates")
        self._completer = Completer(self.graph, self.entities)
        self._describer = Describer(self.graph, self.store, self.entities)

    @cached_property
    def trust_model(self) -> Perceptron:
        return assemble(Perceptron, weights_of("neighbours", self._index))

    @cached_property
    def coverage_model(self) -> Perceptron:
        return assemble(Perceptron, weights_of("coverage", self._index))

    @cached_property
    def heading_model(self) -> Perceptron:
        return assemble(Perceptron, weights_of("headings", self._index))

    def warm_up(self) -> None:
        terms = self.language.terms_of(self.store.paragraph(0).text[:2000])
        entities = np.arange(min(len(self.entities), 3))
        ones = np.ones(len(entities), np.float32)
        context = Context(terms[:1], terms, terms, terms, entities, ones, ones, ones, len(terms))
        found = self.search(SearchRequest(context, entities, entities, 10, 1, terms))
        self.describe(DescribeRequest(found.entities, entities, found.similar))
        self.complete(CompleteRequest("a", 1))
        for rows in (self.graph.paragraph_links, self.graph.mentions):  # for an entity with no page
            rows.lookup(np.zeros(1, np.int64), entities)

    def search(self, request: SearchRequest) -> SearchResponse:
        source = self.store.find(request.context.source)
        near = self.neighbours.find(request.context, source)
        trust = self.trust_model(near.features)
        evidence = Evidence(self.graph, self.entities, near, trust[:, 0], source)
        entities, features = np.empty(0, np.int64), np.empty((0, 0), np.float32)
        if request.candidates:
            entities = evidence.candidates(request.candidates, request.covered, self._sources)
            features = evidence.features(entities, request.context)
        support = evidence.support(request.doubtful) if request.to_resolve else {}
        headings = []
        if request.headings:
            whole = trust
            if len(request.context.section):  # an outline is the whole draft's, wherever one types
                near.features[:, near.of_section] = 0
                whole = self.trust_model(near.features)
            pool = heading_pool(
                self.graph, near.documents, whole, request.present_headings, source, self.language
            )
            headings = self._headings(pool, request.headings)
        return SearchResponse(
            coverage=float(self.coverage_model(near.summary)[0, 0]) if len(trust) else 0,
            similar=Similar(evidence.voters, evidence.trust),
            support=columns(support, len(request.doubtful)),
            entities=entities,
            features=features,
            idf=evidence.idf(entities),
            headings=headings,
        )

    def describe(self, request: DescribeRequest) -> DescribeResponse:
        return DescribeResponse(self._describer.describe(request))

    def complete(self, request: CompleteRequest) -> CompleteResponse:
        return CompleteResponse(self._completer.complete(request.prefix, request.count))

    def rank(self, request: RankRequest) -> RankResponse:
        return RankResponse(self._trained.rank(request.query))

    def _headings(self, pool: HeadingPool, count: int) -> list[Heading]:
        scores = self.heading_model(pool.features)[:, 0]
        return [
            Heading(
                self.graph.heading_texts.text(pool.headings[at]),
                float(scores[at]),
                [
                    self.store.header(d).title
                    for d in pool.voters[np.flatnonzero(pool.places[:, at])[:3]]
                ],
            )
            for at in best(scores, count)
        ]
