"""The slides' model: PACRR re-ranks BM25's candidates, with a choice of context vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from sidelight.index.folder import Index
from sidelight.index.methods import stored_method
from sidelight.index.parts import assemble
from sidelight.index.rows import Weighted
from sidelight.index.types import Floats, Ints
from sidelight.passages.api import PassagesRequest
from sidelight.passages.lexicon import Lexicon
from sidelight.passages.methods.bm25 import Bm25
from sidelight.passages.pacrr import Pacrr
from sidelight.passages.query import Position, Query
from sidelight.passages.shelf import PADDING, Shelf, open_shelf
from sidelight.runtime.batcher import Batcher
from sidelight.runtime.networks import budget_on, choose_device, padded, tensor
from sidelight.runtime.networks import load as load_network

NETWORK, LEXICON = "network.", "lexicon."
QUERIES_AT_ONCE = 4


@dataclass(frozen=True)
class Settings:
    contexts: Sequence[str] = ()
    filters: int = 16  # PACRR's authors use 32
    queries: int = 16_000  # at most, to train on
    negatives: int = 6  # for each relevant paragraph, from BM25's candidates
    epochs: float = 2

    def network(self) -> Pacrr:
        columns = 1 + sum(len(Position) if name == "position" else 1 for name in self.contexts)
        return Pacrr(columns, self.filters, outputs=1)

    def context(self, query: Query, lexicon: Lexicon) -> Floats:
        """Plain PACRR's softmax of the terms' IDF, and then the context vectors."""
        weights = np.exp(query.idf - query.idf.max(initial=0))
        vectors = [query.context(name, lexicon) for name in self.contexts]
        return np.hstack([(weights / (weights.sum() + 1e-9))[:, None], *vectors], dtype=np.float32)


@dataclass(frozen=True)
class Candidates:
    query: Ints  # [query terms], as symbols
    passages: Ints  # [paragraphs, terms], as symbols
    context: Floats  # [query terms, columns]


def logits_of(network: Pacrr, batch: Sequence[Candidates], vectors: Tensor) -> Tensor:
    """[batch, paragraphs]"""
    logits: Tensor = network(
        padded([each.query for each in batch], PADDING, vectors.device),
        padded([each.passages for each in batch], PADDING, vectors.device),
        padded([each.context for each in batch], 0, vectors.device),
        vectors,
    )
    return logits[..., 0]


class Reranker:
    def __init__(
        self, shelf: Shelf, network: Pacrr, settings: Settings, device: torch.device
    ) -> None:
        self._shelf, self._network, self._settings = shelf, network, settings
        self._vectors = tensor(shelf.lexicon.meaning_vectors, device)
        self.batcher = Batcher("pacrr", self._logits, budget_on(device, QUERIES_AT_ONCE))

    def rank(self, request: PassagesRequest) -> Iterator[Weighted]:
        retrieved = Bm25(self._shelf).retrieve(request)
        while sections := list(islice(retrieved, self.batcher.budget)):
            judged = self.batcher(*(self.candidates(*section) for section in sections))
            for (_, found), logits in zip(sections, judged, strict=True):
                # Training fixes only the differences between logits, so the best is given 1.
                yield Weighted(found.numbers, np.exp(logits - logits.max(initial=-1e9)) + 1e-30)

    def candidates(self, query: Query, found: Weighted) -> Candidates:
        shelf = self._shelf
        context = self._settings.context(query, shelf.lexicon)
        return Candidates(shelf.query_symbols(query), shelf.passage_symbols(found.numbers), context)

    @torch.inference_mode()
    def _logits(self, batch: list[Candidates]) -> list[Floats]:
        rows = logits_of(self._network, batch, self._vectors).cpu().numpy()
        return [row[: len(each.passages)] for row, each in zip(rows, batch, strict=True)]


def load(name: str, index: Index, trained_on: Index, device: str) -> Reranker:
    arrays, values = stored_method(name, trained_on)
    settings, place = Settings(**values), choose_device(device)
    weights = {key.removeprefix(NETWORK): a for key, a in arrays.items() if key.startswith(NETWORK)}
    shelf = open_shelf(index, assemble(Lexicon, arrays, LEXICON))
    return Reranker(shelf, load_network(settings.network(), weights, place), settings, place)
