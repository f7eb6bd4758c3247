"""Trains a PACRR variant on a collection's own heading paths and paragraphs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from sidelight.builder.build import build_documents
from sidelight.builder.training.grounds import bare
from sidelight.builder.training.lexicon import learn_lexicon
from sidelight.builder.training.passages import outline_paths, sections_of
from sidelight.builder.training.rankers import POOL_DOCUMENTS
from sidelight.documents.language import language_named
from sidelight.documents.model import Document
from sidelight.errors import BadInputError
from sidelight.index.arrays import among
from sidelight.index.folder import Index
from sidelight.index.parts import flatten
from sidelight.index.store import Store
from sidelight.index.types import Array, Ints
from sidelight.passages.api import PassagesRequest
from sidelight.passages.lexicon import Lexicon
from sidelight.passages.methods.bm25 import Bm25
from sidelight.passages.methods.reranker import LEXICON, NETWORK, Candidates, Settings, logits_of
from sidelight.passages.postings import Postings
from sidelight.passages.query import Query
from sidelight.passages.shelf import open_shelf
from sidelight.runtime.fitting import Schedule, fit
from sidelight.runtime.networks import arrays_of, tensor


@dataclass(frozen=True)
class _Judged:
    query: Query
    symbols: Ints
    relevant: Ints  # [paragraphs, terms]
    hard_negatives: Ints  # BM25's other candidates


class PacrrTrainer:
    """The variants share one lexicon, and differ only in their context vectors."""

    def __init__(self, index: Index, without: set[int], scratch: Path, seed: int) -> None:
        self._index, self._without, self._scratch, self._seed = index, without, scratch, seed
        self._store = index.part("documents", Store)
        self._tasks: dict[int, list[_Judged]] = {}

    @cached_property
    def _lexicon(self) -> Lexicon:
        """These variants use no aspect vectors, so those get no time."""
        torch.manual_seed(self._seed)
        postings = self._index.part("postings", Postings)
        language = language_named(self._index.manifest.language)
        return learn_lexicon(self._store, postings, self._without, 0, language)

    def train(self, settings: Settings, device: torch.device) -> dict[str, Array]:
        if settings.queries not in self._tasks:
            self._tasks[settings.queries] = self._judged(settings.queries)
        tasks, lexicon = self._tasks[settings.queries], self._lexicon
        torch.manual_seed(self._seed)
        random, network = np.random.default_rng(self._seed), settings.network().to(device)
        vectors = tensor(lexicon.meaning_vectors, device)

        def drawn(task: _Judged) -> Candidates:
            relevant = random.choice(task.relevant, 1)
            others = random.choice(task.hard_negatives, settings.negatives)
            context = settings.context(task.query, lexicon)
            return Candidates(task.symbols, np.vstack([relevant, others]), context)

        def loss_of(batch: Tensor) -> Tensor:
            """Cross-entropy of one relevant paragraph among the negatives."""
            lists = [drawn(tasks[number]) for number in batch.tolist()]
            return -logits_of(network, lists, vectors).log_softmax(-1)[:, 0].mean()

        fit(network, len(tasks), loss_of, Schedule(settings.epochs, 16, 5e-3))
        weights = {NETWORK + name: array for name, array in arrays_of(network).items()}
        return weights | flatten(lexicon, LEXICON)

    def _judged(self, most: int) -> list[_Judged]:
        """In bare indexes, because a paragraph indexed with its headings gives itself away."""
        numbers = [number for number in range(len(self._store)) if number not in self._without]
        Random(self._seed).shuffle(numbers)
        outlined = (
            d for d in map(self._store.document, numbers) if d.title and len(sections_of(d)) > 1
        )
        tasks: list[_Judged] = []
        while len(tasks) < most and (pooled := list(islice(outlined, 2 * POOL_DOCUMENTS))):
            tasks += self._judged_in(pooled)
        if not tasks:
            raise BadInputError(
                "no document has both a title and headings, so there is nothing to learn"
            )
        return tasks[:most]

    def _judged_in(self, documents: list[Document]) -> Iterator[_Judged]:
        shelf = open_shelf(
            build_documents(bare(documents), self._scratch / "pool").index, self._lexicon
        )
        for path, own in outline_paths(documents):
            query, found = next(Bm25(shelf).retrieve(PassagesRequest.for_path(path, 0)))
            relevant, passages = among(found.numbers, own), shelf.passage_symbols(found.numbers)
            if relevant.any() and not relevant.all():
                yield _Judged(
                    query, shelf.query_symbols(query), passages[relevant], passages[~relevant]
                )
