"""The four stages, and what stands in for one that does not answer."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sidelight.candidates.api import (
    Candidates,
    CompleteRequest,
    CompleteResponse,
    DescribeRequest,
    DescribeResponse,
    SearchRequest,
    SearchResponse,
    Similar,
)
from sidelight.documents.language import Language
from sidelight.index.rows import Lists, Weighted, starts_of
from sidelight.index.table import ABSENT
from sidelight.index.topic_models import RankRequest, RankResponse
from sidelight.linker.api import (
    Linker,
    ResolveRequest,
    ResolveResponse,
    SpotRequest,
    SpotResponse,
    Spots,
)
from sidelight.passages.api import Passages, PassagesRequest, PassagesResponse
from sidelight.runtime.metrics import STAGE_SECONDS
from sidelight.scorer.api import Scorer, ScoreRequest, ScoreResponse

NUMBERS, WEIGHTS = np.empty(0, np.int64), np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Stages:
    linker: Linker
    candidates: Candidates
    scorer: Scorer
    passages: Passages
    language: Language  # of their index

    def without(self, names: Collection[str]) -> "Stages":
        stand_ins: dict[str, Any] = dict.fromkeys(names, StandIn(self.language))
        return replace(self, **stand_ins) if names else self

    def timed(self) -> "Stages":
        stages = {name: stage for name, stage in vars(self).items() if name != "language"}
        timed: dict[str, Any] = {name: _Timed(name, stage) for name, stage in stages.items()}
        return replace(self, **timed)


class _Timed:
    def __init__(self, name: str, stage: object) -> None:
        self._name, self._stage = name, stage

    def __getattr__(self, method: str) -> Any:
        call, seconds = getattr(self._stage, method), STAGE_SECONDS.labels(self._name, method)

        def timed(request: object) -> object:
            with seconds.time():
                return call(request)

        setattr(self, method, timed)
        return timed


@dataclass(frozen=True)
class StandIn:
    """For each stage, the most that can be said with no index."""

    language: Language

    def spot(self, request: SpotRequest) -> SpotResponse:
        terms = [self.language.terms_of(paragraph) for paragraph in request.paragraphs or [""]]
        table = np.empty((0, 2), np.float32)
        spots = Spots(
            NUMBERS, NUMBERS, NUMBERS, NUMBERS, WEIGHTS, NUMBERS > 0, table.astype(np.uint64), table
        )
        lists = Lists(starts_of(list(map(len, terms))), np.concatenate(terms))
        unknown = len(request.names)
        return SpotResponse(spots, lists, np.full(unknown, ABSENT), [""] * unknown)

    def resolve(self, request: ResolveRequest) -> ResolveResponse:
        return ResolveResponse(NUMBERS, WEIGHTS, [])

    def search(self, request: SearchRequest) -> SearchResponse:
        support = np.empty((len(request.doubtful), 0), np.float32)
        nobody = Similar(NUMBERS, WEIGHTS)
        return SearchResponse(1, nobody, support, NUMBERS, WEIGHTS[:, None], WEIGHTS, [])

    def describe(self, request: DescribeRequest) -> DescribeResponse:
        return DescribeResponse([])

    def complete(self, request: CompleteRequest) -> CompleteResponse:
        return CompleteResponse(NUMBERS)

    def rank(self, request: RankRequest) -> RankResponse:
        return RankResponse(Weighted(NUMBERS, WEIGHTS))

    def score(self, request: ScoreRequest) -> ScoreResponse:
        """The first feature is the log of the share of similar documents that link a candidate."""
        return ScoreResponse(np.exp(request.features[:, 0]) * request.idf)

    def find(self, request: PassagesRequest) -> PassagesResponse:
        return PassagesResponse([])
