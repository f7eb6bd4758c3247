"""Runs training tasks through the serving code, and labels what comes out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random

import numpy as np

from sidelight.assistant.analysis import Analysis
from sidelight.assistant.context import context_of
from sidelight.assistant.survey import CANDIDATES
from sidelight.builder.naming import Naming
from sidelight.candidates.evidence import Evidence
from sidelight.candidates.headings import heading_pool
from sidelight.candidates.search import CollectionSearch
from sidelight.documents.cuts import Cut, Task, cut_document
from sidelight.documents.model import Document, Link, Target
from sidelight.documents.words import keys_of
from sidelight.index.arrays import among, columns
from sidelight.index.folder import Index
from sidelight.index.perceptron import Perceptron
from sidelight.index.table import ABSENT
from sidelight.index.types import Array, Floats, Ints
from sidelight.linker.linker import PhraseLinker, mention_features

OTHER_CUTS = (Cut.TITLE, Cut.THREE_SENTENCES, Cut.HALF, Cut.SECTION)


@dataclass(frozen=True)
class Labelled:
    features: Floats
    labels: Floats  # [rows, outputs]
    importance: Floats  # like the labels

    @staticmethod
    def of(features: Array, labels: Array, importance: Array | float = 1) -> "Labelled":
        labels = labels if labels.ndim == 2 else labels[:, None]
        weights = np.broadcast_to(np.asarray(importance).T, labels.T.shape).T
        return Labelled(*(np.array(a, np.float16, order="C") for a in (features, labels, weights)))


class Ground:
    """An index to train on. `truth` holds its documents with any links that it lacks.

    `twins` are other paragraphs of its documents: drafts on a subject that already has a page.
    """

    def __init__(
        self, index: Index, truth: Sequence[Document] = (), twins: Sequence[Document] = ()
    ) -> None:
        self.linker, self.search = PhraseLinker(index), CollectionSearch(index)
        self._truth, self._twins = truth, twins
        self.store = self.search.store

    @cached_property
    def _naming(self) -> Naming:
        return Naming([self.store.header(number) for number in range(len(self.store))])

    def entity_of(self, link: Link, source: int) -> int:
        if link.kind == Target.ENTITY:
            return self.search.entities.by_name.find(link.target)
        entity = self._naming.resolve(link.target, link.kind, source)
        return ABSENT if entity == ABSENT else self.search.entities.find(self._naming.names[entity])

    def document(self, number: int) -> Document:
        return self._truth[number] if self._truth else self.store.document(number)

    def entities_of(self, links: Iterable[Link], source: int) -> Ints:
        return np.setdiff1d(
            np.array([self.entity_of(link, source) for link in links], np.int64), [ABSENT]
        )

    def examples(self, count: int, random: Random) -> Iterator["Example"]:
        """Half of them are ten sentences. No document is cut the same way twice."""
        numbers = random.sample(range(len(self.store)), min(len(self.store), (count + 1) // 2))
        twins = random.sample(self._twins, min(len(self._twins), count // 3))
        for document in chain(map(self.document, numbers), twins):
            for cut in (Cut.TEN_SENTENCES, random.choice(OTHER_CUTS)):
                outlined = random.random() < 0.3 or not document.id
                task = cut_document(document, cut, outlined, random.random())
                yield Example(self, task, document.id)


class Example:
    """One draft, with its own document left out of everything."""

    def __init__(self, ground: Ground, task: Task, source: str) -> None:
        self._ground, self.task, self._graph = ground, task, ground.search.graph
        self._source = ground.store.find(source)
        draft, language = task.draft, ground.search.language
        focus, block = (0, -1) if task.cursor is None else draft.place_of(task.cursor)
        analyses = [
            Analysis(
                stretch,
                draft.title * (n == focus),
                n == focus == 0,
                ground.linker,
                language,
                source,
            )
            for n, stretch in enumerate(draft.stretches)
        ]
        self._analysis = analysis = analyses[focus]
        self._focus_links = task.links[sum(len(each.blocks) for each in analyses[:focus]) :]
        section = analysis.section_at(block)
        parts = [each.summary(section if each is analysis else range(0)) for each in analyses]
        self.context, self._summary = context_of(
            parts, analysis.terms[0], analysis.terms_in(section), source
        )
        self.near = ground.search.neighbours.find(self.context, self._source)
        self._early = ground.entities_of(
            (link for links in task.links for link in links), self._source
        )
        later = ground.entities_of((link for p in task.later for link in p.links), self._source)
        later = np.setdiff1d(later, np.append(self._early, self._summary.covered))
        linking = self._graph.linkers.sizes(later) - (
            self._graph.links.row_at(self._source, later) > 0
        )
        self.gold = later[linking >= self._graph.least_linkers]
        texts = {
            language.fold(heading) for paragraph in task.later for heading in paragraph.headings
        }
        headings = self._graph.heading_numbers.get(keys_of(sorted(texts)))
        self._headings = headings[headings != ABSENT]

    def neighbours(self) -> Labelled:
        """The share of each neighbour's links, by IDF, and of its headings, that recur."""
        graph, documents = self._graph, self.near.documents
        positions, owners = graph.links.positions(documents)
        entities = graph.links.items[positions]
        linking = graph.linkers.sizes(entities)
        worth = np.log(graph.linkers.width / linking + 1) * (linking >= graph.least_linkers)
        recur = among(
            entities, np.append(self.gold, self._early[: 0 if self.task.cursor else None])
        )
        total = np.bincount(owners, worth, len(documents))
        links = np.bincount(owners, worth * recur, len(documents)) / (total + 1e-6)
        outline = graph.headings.sizes(documents)
        headings = (graph.headings.dense(documents, self._headings) > 0).sum(axis=1) / (
            outline + 1e-6
        )
        has_outline = len(self._headings) > 0 and self.task.cursor is None
        importance = [
            np.sqrt(total / 100) * (len(self.gold) > 0),
            0.2 * np.sqrt(outline) * has_outline,
        ]
        return Labelled.of(
            self.near.features, np.stack([links, headings], 1), np.stack(importance, 1)
        )

    def evidence(self, trust_model: Perceptron) -> Evidence:
        self._trust = trust_model(self.near.features)
        entities = self._ground.search.entities
        return Evidence(self._graph, entities, self.near, self._trust[:, 0], self._source)

    def topics(self, evidence: Evidence) -> Labelled:
        """The importance is the IDF."""
        entities = evidence.candidates(CANDIDATES, self._summary.covered)
        features = evidence.features(entities, self.context)
        return Labelled.of(features, among(entities, self.gold), evidence.idf(entities))

    def mentions(self, evidence: Evidence) -> Labelled:
        """A spot is right if the author linked its entity, and linked nothing else over it."""
        analysis, spots = self._analysis, self._analysis.spots
        support = columns(evidence.support(analysis.doubtful), len(analysis.doubtful))
        request = analysis.resolve_request(support, analysis.subject, 0)
        start, end = (analysis.starts[spots.paragraph] + at for at in (spots.start, spots.end))
        texts = [self.task.draft.title, *(block.text for block in analysis.blocks)]
        meant = spots.entity.copy()
        for row in np.flatnonzero(meant < 0):
            name = texts[spots.paragraph[row]][spots.start[row] : spots.end[row]]
            meant[row] = self._ground.search.entities.by_name.find(name)
        right = among(meant, self._early)
        for paragraph, links in enumerate(self._focus_links[: len(analysis.blocks)], 1):
            for link in links:
                first, last = analysis.starts[paragraph] + np.array([link.start, link.end])
                other = meant != self._ground.entity_of(link, self._source)
                right &= ~(other & (start < last) & (first < end))
        in_text = (spots.paragraph > 0) & ~request.certain
        return Labelled.of(mention_features(request)[in_text], right[in_text])

    def headings(self) -> Labelled | None:
        if self.task.cursor is not None or not len(self._headings):
            return None
        pool = heading_pool(
            self._graph,
            self.near.documents,
            self._trust,
            self._summary.headings,
            self._source,
            self._ground.search.language,
        )
        return Labelled.of(pool.features, among(pool.headings, self._headings))
