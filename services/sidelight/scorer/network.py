"""The network that scores a draft's candidates together."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, silu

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
        # For one draft, calling each layer as a module would take a fifth of the time.
        linears = (layer for layer in self.modules() if isinstance(layer, nn.Linear))
        self._layers = [(layer.weight, layer.bias) for layer in linears]

    def forward(self, features: Tensor, present: Tensor) -> Tensor:
        """[drafts, candidates, features] and a mask [drafts, candidates] give logits like it."""
        wide, narrow, first_opinion, field, compare, second_opinion = self._layers
        rows, shape = self.standardise.forward(features).flatten(0, 1), (*present.shape, -1)
        encoded = silu(linear(silu(linear(rows, *wide)), *narrow))
        first = linear(encoded, *first_opinion).view_as(present)
        attention = torch.where(present, first, -1e4).softmax(-1)
        strongest = linear(attention.unsqueeze(1).bmm(encoded.view(shape)), *field)
        compared = silu(linear(encoded, *compare).view(shape) + strongest)
        return first + linear(compared.flatten(0, 1), *second_opinion).view_as(present)
