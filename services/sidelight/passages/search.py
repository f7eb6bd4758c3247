"""The passages stage: a ranker orders paragraphs for each heading, and the store quotes them."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import torch

from sidelight.index.arrays import sigmoid
from sidelight.index.folder import Index
from sidelight.index.methods import DEFAULT, PASSAGE_METHODS, find_method
from sidelight.index.rows import Weighted
from sidelight.index.store import Store, address_of
from sidelight.index.weights import weights_of
from sidelight.passages.api import Passage, PassagesRequest, PassagesResponse, SectionPassages
from sidelight.passages.network import Batch, PassageNetwork
from sidelight.passages.pool import Pool, make_pool
from sidelight.passages.shelf import open_shelf
from sidelight.passages.subject import find_subject
from sidelight.runtime.batcher import Batcher
from sidelight.runtime.deadline import time_left
from sidelight.runtime.networks import budget_on, choose_device, load, tensor

SECTIONS_AT_ONCE = 8
# Training's measure of relevance rests on rare entities, which a small collection cannot have.
# So the network is too unsure there. By the number of paragraphs, this is added to the logits
# of those that have a word of the query.
SIZES, SHIFTS = np.log([30, 2_000, 50_000]), (1.1, 0.7, 0)


class Ranker(Protocol):
    def rank(self, request: PassagesRequest) -> Iterator[Weighted]:
        """For each section, paragraphs with positive scores."""
        ...


class DefaultRanker:
    """A score is the probability that the paragraph bears on the section."""

    def __init__(self, index: Index, trained_on: Index, device: str) -> None:
        self._shelf, self._device = open_shelf(index), choose_device(device)
        weights = weights_of("passages", trained_on)
        self._network = load(PassageNetwork.shaped_like(weights), weights, self._device)
        self._vectors = tensor(self._shelf.lexicon.meaning_vectors, self._device)
        self._shift = float(np.interp(np.log(len(self._shelf.postings.text)), SIZES, SHIFTS))
        budget = budget_on(self._device, 2 * SECTIONS_AT_ONCE)
        self.batcher = Batcher("passages", self._judge, budget)

    def rank(self, request: PassagesRequest) -> Iterator[Weighted]:
        subject = find_subject(request, self._shelf)
        for first in range(0, len(request.sections), SECTIONS_AT_ONCE):
            time_left()
            sections = request.sections[first : first + SECTIONS_AT_ONCE]
            yield from self.batcher(*(make_pool(subject, each, self._shelf) for each in sections))

    @torch.inference_mode()
    def _judge(self, pools: list[Pool]) -> list[Weighted]:
        _, logits = self._network(Batch.of(pools, self._device), self._vectors)
        raised = (
            row[: len(pool.paragraphs)] + self._shift * pool.matches
            for pool, row in zip(pools, logits.cpu().numpy(), strict=True)
        )
        return [
            Weighted(pool.paragraphs, sigmoid(row).astype(np.float32))
            for pool, row in zip(pools, raised, strict=True)
        ]


class PassageSearch:
    def __init__(self, index: Index, device: str = "auto", trained_on: Index | None = None) -> None:
        """Trained methods depend on no collection, so they can come from another index."""
        self._index, self._device, self._trained_on = index, device, trained_on or index
        self._store = index.part("documents", Store)
        self._rankers: dict[str, Ranker] = {DEFAULT: DefaultRanker(index, self._trained_on, device)}

    def warm_up(self) -> None:
        self.find(PassagesRequest.for_path([self._store.paragraph(0).text[:200], "History"], 1))

    def find(self, request: PassagesRequest) -> PassagesResponse:
        sections = []
        for section, ranked in zip(
            request.sections, self._ranker(request.method or DEFAULT).rank(request), strict=True
        ):
            top = ranked.top(request.count)
            passages = map(self._quote, top.numbers.tolist(), top.weights.tolist())
            sections.append(SectionPassages(section.headings, list(passages)))
        return PassagesResponse(sections)

    def _ranker(self, name: str) -> Ranker:
        if name not in self._rankers:
            code = find_method(name, PASSAGE_METHODS).code()
            self._rankers[name] = code.load(name, self._index, self._trained_on, self._device)
        return self._rankers[name]

    def _quote(self, number: int, score: float) -> Passage:
        document = int(self._store.document_of[number])
        header, paragraph = self._store.header(document), self._store.paragraph(number)
        place = number - int(self._store.first_paragraph[document])
        return Passage(
            id=paragraph.id or f"{header.id}#{place}",
            text=paragraph.text,
            source=header.title or header.id,
            url=address_of(header, place, paragraph),
            score=score,
            document=header.id,
            headings=list(paragraph.headings),
            matches=[],
        )
