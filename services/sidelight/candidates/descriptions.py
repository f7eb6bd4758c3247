"""Says what a topic is, in the collection's own words, and why it came up."""

from functools import lru_cache

import numpy as np

from sidelight.candidates.api import DescribeRequest, Description
from sidelight.candidates.graph import Graph
from sidelight.candidates.usages import best_usage
from sidelight.documents.quoting import at_words
from sidelight.documents.sentences import is_whole, sentence_ends
from sidelight.index.arrays import among, best
from sidelight.index.entities import Entities
from sidelight.index.store import Store, address_of
from sidelight.index.table import ABSENT
from sidelight.index.types import Ints

LONGEST = 320  # characters
KEPT = 50_000  # descriptions
LINKERS = 60  # of an entity, in which to look for its company


class Describer:
    def __init__(self, graph: Graph, store: Store, entities: Entities) -> None:
        self._graph, self._store, self._entities = graph, store, entities
        self._about = lru_cache(KEPT)(self._find_about)

    def describe(self, request: DescribeRequest) -> list[Description]:
        names = [self._entities.names.text(entity) for entity in request.entities]
        if request.names_only:
            return [Description(name, "", "", []) for name in names]
        source, similar = self._store.find(request.source), request.similar.documents
        links = self._graph.links.dense(similar, request.entities) > 0
        descriptions = []
        for name, entity, linked in zip(names, request.entities, links.T, strict=True):
            page = int(self._entities.page[entity])
            reasons = self._mentions_behind(entity, request.mentioned, source)
            documents = list(similar[linked & (similar != page)][:4])
            if not reasons and not documents:
                documents = list(similar[similar == page])
            if not reasons and not documents:
                documents = [other for other in self._graph.linkers[entity][:3] if other != source]
            reasons += [self._title(document) for document in documents]
            because = list(dict.fromkeys(reasons))[:3]
            descriptions.append(Description(name, *self._about(int(entity), source), because))
        return descriptions

    def _find_about(self, entity: int, source: int) -> tuple[str, str]:
        """A sentence and an address. Neither depends on the draft, so they stay put as it grows."""
        page = int(self._entities.page[entity])
        if page in (ABSENT, source):
            return self._usage(entity, source)
        return self._opening(page), address_of(self._store.header(page))

    def _title(self, document: int) -> str:
        header = self._store.header(document)
        return header.title or header.id

    def _mentions_behind(self, entity: int, mentioned: Ints, source: int) -> list[str]:
        """The two mentions that most go with the entity: by their pages' links, or by company."""
        graph = self._graph
        linkers = graph.linkers[entity][:LINKERS]
        together = (graph.links.dense(linkers[linkers != source], mentioned) > 0).sum(axis=0)
        strength = (
            together * (together > 1) / np.sqrt(len(linkers) * graph.linkers.sizes(mentioned) + 1)
        )
        pages = self._entities.page[mentioned]
        strength += 0.25 * (among(pages, linkers) & (pages != source))
        return [self._entities.names.text(mentioned[at]) for at in best(strength - 0.12, 2)]

    def _opening(self, page: int) -> str:
        """The page's first real sentence."""
        sentences = [
            text[start:end].strip()
            for text in (self._store.paragraph(n).text for n in self._store.paragraphs_of(page)[:3])
            for start, end in _sentences(text)
        ]
        return _clipped(next(filter(is_whole, sentences), sentences[0]))

    def _usage(self, entity: int, source: int) -> tuple[str, str]:
        store, name = self._store, self._entities.names.text(entity)
        if not (usage := best_usage(entity, name, source, self._graph, store)):
            return "", ""
        document = store.document_of[usage.paragraph]
        place = usage.paragraph - int(store.first_paragraph[document])
        address = address_of(store.header(document), place, store.paragraph(usage.paragraph))
        return _clipped(usage.sentence), at_words(address, usage.words)


def _sentences(text: str) -> list[tuple[int, int]]:
    ends = sentence_ends(text)
    return [span for span in zip([0, *ends], ends, strict=False) if text[slice(*span)].strip()]


def _clipped(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    if len(sentence) <= LONGEST:
        return sentence
    space = sentence.rfind(" ", LONGEST - 40, LONGEST)  # Chinese may have none
    return sentence[: space if space > 0 else LONGEST] + "…"
