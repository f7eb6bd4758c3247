"""Contextualized PACRR (MacAvaney, Yates and Hui, TREC 2017), after Hui et al.'s PACRR."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from sidelight.passages.shelf import PADDING

NGRAMS = (2, 3)
K_MAX = 3


def similarity_matrix(query: Tensor, passages: Tensor, vectors: Tensor) -> Tensor:
    """Cosines of word vectors, with 1 for the same term and 0 for padding.

    query [B, Q] and passages [B, N, T] are symbols; the result is [B, N, Q, T]. The last row of
    `vectors` is zeros, and serves padding and the words that have no vector.
    """
    unknown = len(vectors) - 1
    of_query, of_passages = (
        nn.functional.embedding(
            torch.where(symbols < 0, unknown, symbols.clamp(max=unknown)), vectors
        )
        for symbols in (query, passages)
    )
    cosines = of_query.unsqueeze(1) @ of_passages.mT
    same = query[:, None, :, None] == passages.unsqueeze(2)
    return torch.where(same & (query != PADDING)[:, None, :, None], 1.0, cosines)


def k_max(values: Tensor) -> Tensor:
    """Each row's K_MAX largest values, none being negative. `topk` is slower on short rows."""
    peaks = [values.max(-1, keepdim=True)]
    while len(peaks) < K_MAX:
        values = values.scatter(-1, peaks[-1].indices, 0)
        peaks.append(values.max(-1, keepdim=True))
    return torch.cat([peak.values for peak in peaks], -1)


class Ngrams(nn.Conv2d):
    """An n × n convolution of the similarity matrix, and the strongest filter at each place.

    It is one matrix product, because the libraries' convolutions make a plan for each new shape,
    and a batch seldom has the shape of the last.
    """

    def __init__(self, filters: int, size: int) -> None:
        super().__init__(1, filters, size)

    def forward(self, matrix: Tensor) -> Tensor:
        """[B, N, Q, T] → the same."""
        size = self.kernel_size[0]
        windows = pad(matrix, (0, size - 1, 0, size - 1)).unfold(2, size, 1).unfold(3, size, 1)
        places = windows.permute(4, 5, 0, 1, 2, 3).reshape(size * size, -1)
        responses = torch.addmm(self.get_parameter("bias")[:, None], self.weight.flatten(1), places)
        return responses.amax(0).view_as(matrix)


class Pacrr(nn.Module):
    def __init__(self, context: int, filters: int, outputs: int, width: int = 32) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(Ngrams(filters, size) for size in NGRAMS)
        signals = (1 + len(NGRAMS)) * K_MAX
        self.term = nn.Sequential(
            nn.Linear(signals + context, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.combine = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, outputs))

    def forward(self, query: Tensor, passages: Tensor, context: Tensor, vectors: Tensor) -> Tensor:
        """context is [B, Q, columns], and the result [B, N, outputs]."""
        matrix = similarity_matrix(query, passages, vectors)
        matches = [matrix, *(ngrams(matrix) for ngrams in self.convolutions)]
        # For each query term, the k strongest matches anywhere in the passage.
        present = (passages != PADDING)[:, :, None, None, :]
        strongest = k_max(torch.stack(matches, 3).relu() * present).flatten(3)
        beside = context.unsqueeze(1).expand(-1, passages.shape[1], -1, -1)
        terms = self.term(torch.cat([strongest, beside], -1)) * (query != PADDING)[:, None, :, None]
        combined: Tensor = self.combine(terms.sum(2))
        return combined
