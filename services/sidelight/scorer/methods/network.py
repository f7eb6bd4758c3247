"""What the two topic networks share: embeddings below, and a bottleneck and the labels above."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sidelight.index.arrays import places_in
from sidelight.index.rows import Lists
from sidelight.index.types import Array, Floats, Ints
from sidelight.runtime import networks
from sidelight.runtime.batcher import Batcher

PADDING = 0
VOCABULARY = "vocabulary"
DRAFTS_AT_ONCE = 32


@dataclass(frozen=True)
class Sizes:
    vocabulary: int = 30_000  # the commonest inputs get an embedding
    embedding: int = 1000
    hidden: int = 512
    dropout: float = 0.5


def vocabulary_of(inputs: Lists, size: int) -> Array:
    """The commonest items. Item i is token i + 1, because 0 is padding."""
    items, counts = np.unique(inputs.items, return_counts=True)
    return items[np.argsort(-counts, kind="stable")[:size]]


def tokens_of(inputs: Lists, vocabulary: Array, length: int) -> Ints:
    """[lists, length]: each list's first known items, padded at the end."""
    tokens = places_in(inputs.items, vocabulary) + 1
    owners, tokens = inputs.owners()[tokens != PADDING], tokens[tokens != PADDING]
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)
    table, fits = np.full((len(inputs), length), PADDING, np.int32), places < length
    table[owners[fits], places[fits]] = tokens[fits]
    return table


class TopicNetwork(nn.Module):
    """tokens → embeddings → `pool` → dropout → hidden layer → ReLU → dropout → a logit a label."""

    def __init__(self, tokens: int, pooled: int, labels: int, sizes: Sizes) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.zeros(tokens + 1, sizes.embedding))
        self.dropout = nn.Dropout(sizes.dropout)
        self.hidden = nn.Linear(pooled, sizes.hidden)
        self.output = nn.Parameter(torch.zeros(labels, sizes.hidden))
        self.bias = nn.Parameter(torch.zeros(labels, 1))

    def pool(self, tokens: Tensor, vectors: Tensor) -> Tensor:
        """[batch, length] rows of `vectors` [distinct tokens, embedding] → [batch, pooled]."""
        raise NotImplementedError

    def forward(self, tokens: Tensor, labels: Tensor | None = None) -> Tensor:
        """[batch, length] → [batch, labels]: for all labels, or for the distinct ones given."""
        # Each table is read once for each distinct row, so its gradient names no row twice.
        distinct, places = torch.unique(tokens, return_inverse=True)
        vectors = functional.embedding(distinct, self.embeddings, PADDING, sparse=True)
        hidden = self.hidden(self.dropout(self.pool(places, vectors))).relu()
        output, bias = (
            table if labels is None else functional.embedding(labels, table, sparse=True)
            for table in (self.output, self.bias)
        )
        # The bias is large beside the differences that matter, so it is added at full precision.
        return functional.linear(self.dropout(hidden), output).float() + bias.T


class Predictor:
    """A trained network, with its vocabulary."""

    def __init__(self, network: TopicNetwork, arrays: Mapping[str, Array], device: str) -> None:
        self._device, self._vocabulary = networks.choose_device(device), arrays[VOCABULARY]
        weights = {name: arrays[name] for name in network.state_dict()}
        self._network = networks.load(network, weights, self._device)
        budget = networks.budget_on(self._device, DRAFTS_AT_ONCE)
        self._batcher = Batcher("topic_model", self._logits, budget)

    def probabilities(self, items: Array, length: int, binary: bool = False) -> Floats:
        """[labels]: the softmax of the logits, or if `binary`, the sigmoid of each."""
        tokens = tokens_of(Lists(np.array([0, len(items)]), items), self._vocabulary, length)
        (logits,) = self._batcher(tokens[0])
        return (logits.sigmoid() if binary else logits.softmax(0)).numpy()

    @torch.inference_mode()
    def _logits(self, drafts: list[Ints]) -> list[Tensor]:
        return list(self._network(networks.padded(drafts, PADDING, self._device)).cpu())
