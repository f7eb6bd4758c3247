"""The default passage ranker: features, PACRR, and what the candidates say of one another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from sidelight.index.types import Array
from sidelight.passages.pacrr import Pacrr
from sidelight.passages.pool import CONTEXT_COLUMNS, Pool
from sidelight.passages.shelf import PADDING
from sidelight.runtime.networks import Standardise, first_places, padded

READ = 24  # the leaders of the first round, which PACRR reads
WIDTH = 64
VOICES = 4
ABSENT_LOGIT = -1e4


@dataclass(frozen=True)
class Batch:
    features: Tensor  # [B, N, features]
    present: Tensor  # [B, N]
    likeness: Tensor  # [B, N, N]
    passages: Tensor  # [B, N, T]
    query: Tensor  # [B, Q]
    context: Tensor  # [B, Q, columns]

    @staticmethod
    def of(pools: Sequence[Pool], device: torch.device) -> "Batch":
        def stacked(name: str, filler: int = 0) -> Tensor:
            return padded([getattr(pool, name) for pool in pools], filler, device)

        return Batch(
            features=stacked("features").float(),
            present=first_places([len(pool.paragraphs) for pool in pools], device),
            likeness=stacked("likeness").float(),
            passages=stacked("passages", PADDING),
            query=stacked("query", PADDING),
            context=stacked("context").float(),
        )


class Feedback(nn.Module):
    """Learned relevance feedback: a passage is judged by how like it is to those that look good."""

    def __init__(self) -> None:
        super().__init__()
        self.voices = nn.Linear(WIDTH, VOICES)
        self.update = nn.Sequential(
            nn.Linear(WIDTH + 3 * VOICES, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH)
        )

    def forward(self, state: Tensor, likeness: Tensor, nearness: Tensor, present: Tensor) -> Tensor:
        opinions = self.voices(state)
        shares = opinions.masked_fill(~present.unsqueeze(-1), ABSENT_LOGIT).softmax(1)
        like_leaders = 10 * (likeness @ shares) / (1.05 - shares)
        heard = torch.cat([state, like_leaders, nearness @ opinions, (shares + 1e-4).log() / 4], -1)
        updated: Tensor = state + self.update(heard)
        return updated


class PassageNetwork(nn.Module):
    def __init__(self, features: int, with_pacrr: bool = True) -> None:
        super().__init__()
        self.standardise = Standardise(features)
        self.encode = nn.Sequential(
            nn.Linear(features, 2 * WIDTH), nn.SiLU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.early, self.late = Feedback(), Feedback()
        self.first_opinion, self.last_opinion = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        self.pacrr = Pacrr(CONTEXT_COLUMNS, filters=8, outputs=WIDTH) if with_pacrr else None

    @staticmethod
    def shaped_like(weights: Mapping[str, Array]) -> "PassageNetwork":
        return PassageNetwork(len(weights["standardise.mean"]), "pacrr.term.0.weight" in weights)

    def forward(self, batch: Batch, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [B, N], before PACRR and after."""
        nearness = batch.likeness**2
        graph = batch.likeness, nearness / (nearness.sum(-1, keepdim=True) + 0.02), batch.present
        state = self.early(self.encode(self.standardise(batch.features)), *graph)
        first = self.first_opinion(state).squeeze(-1).masked_fill(~batch.present, ABSENT_LOGIT)
        if self.pacrr:
            leaders = first.topk(min(READ, first.shape[1])).indices.unsqueeze(-1)
            passages = batch.passages.take_along_dim(leaders, 1)
            read = self.pacrr(batch.query, passages, batch.context, vectors)
            state = state.scatter_add(1, leaders.expand_as(read), read)
        last = self.last_opinion(self.late(state, *graph)).squeeze(-1)
        return first, last.masked_fill(~batch.present, ABSENT_LOGIT)
