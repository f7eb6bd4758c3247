"""The default scorer. It ranks by expected IDF, which puts the specific before the obvious."""

import numpy as np
import torch

from sidelight.errors import BadInputError
from sidelight.index.folder import Index
from sidelight.index.topic_models import RankRequest, RankResponse, TrainedModels
from sidelight.index.types import Floats
from sidelight.index.weights import weights_of
from sidelight.runtime.batcher import Batcher
from sidelight.runtime.networks import budget_on, choose_device, first_places, load, padded
from sidelight.scorer.api import ScoreRequest, ScoreResponse
from sidelight.scorer.network import TopicNetwork

DRAFTS_AT_ONCE = 32


class NetworkScorer:
    def __init__(self, index: Index, device: str = "auto") -> None:
        weights = weights_of("topics", index)
        self._device, self._features = choose_device(device), len(weights["standardise.mean"])
        self._trained = TrainedModels(index, "scorer", device)
        self._network = load(TopicNetwork(self._features), weights, self._device)
        budget = budget_on(self._device, DRAFTS_AT_ONCE)
        self.batcher = Batcher("topics", self._probabilities, budget)

    def warm_up(self) -> None:
        self.score(ScoreRequest(np.zeros((1, self._features), np.float32), np.ones(1, np.float32)))

    def rank(self, request: RankRequest) -> RankResponse:
        return RankResponse(self._trained.rank(request.query))

    def score(self, request: ScoreRequest) -> ScoreResponse:
        if request.features.shape != (len(request.idf), self._features):
            raise BadInputError(f"the scorer takes {self._features} features for each candidate")
        (probability,) = self.batcher(request.features.astype(np.float32, copy=False))
        return ScoreResponse(probability * request.idf)

    @torch.inference_mode()
    def _probabilities(self, drafts: list[Floats]) -> list[Floats]:
        present = first_places(list(map(len, drafts)), self._device)
        rows = self._network(padded(drafts, 0, self._device), present).sigmoid().cpu().numpy()
        return [row[: len(features)] for row, features in zip(rows, drafts, strict=True)]
