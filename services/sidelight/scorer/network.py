"""The network that scores a draft's candidates together."""

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from sidelight.runtime.networks import Standardise


class TopicNetwork(nn.Module):
    """Each candidate is encoded alone, then judged beside a summary of the strongest ones."""

    def __init__(self, features: int, width: int = 128) -> None:
        super().__init__()
        self.standardise = Standardise(features)
        self.encode = nn.Sequential(
            nn.Linear(features, width), nn.SiLU(), nn.Linear(width, width // 2), nn.SiLU()
        )
        self.first_opinion = nn.Linear(width // 2, 1)
        self.field = nn.Linear(width // 2, width // 2)
        self.compare = nn.Linear(width // 2, width // 2)
        self.second_opinion = nn.Linear(width // 2, 1)

    def forward(self, features: Tensor, present: Tensor) -> Tensor:
        """[drafts, candidates, features] and a mask [drafts, candidates] give logits like it."""
        # For one draft, views and the hooks around each layer's `forward` are much of the time.
        encoded, shape = self.standardise.forward(features).flatten(0, 1), (*present.shape, -1)
        for layer in self.encode:
            encoded = layer.forward(encoded)
        first = self.first_opinion.forward(encoded).view_as(present)
        attention = torch.where(present, first, -1e4).softmax(-1)
        field = self.field.forward(attention.unsqueeze(1).bmm(encoded.view(shape)))
        compared = silu(self.compare.forward(encoded).view(shape) + field)
        return first + self.second_opinion.forward(compared.flatten(0, 1)).view_as(present)
