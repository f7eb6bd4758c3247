"""Fits the scorer."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from sidelight.builder.training.examples import Labelled
from sidelight.builder.training.fitting import Weights
from sidelight.runtime.fitting import Schedule, fit
from sidelight.runtime.networks import arrays_of, load, padded
from sidelight.scorer.network import TopicNetwork


def topic_loss(logits: Tensor, labels: Tensor, idf: Tensor) -> Tensor:
    """The paper's CE-IDF, −Σ (y·idf / Σ y·idf) log softmax(logit + log idf), and cross-entropy.

    The first orders the list. The second makes sigmoid(logit) a probability, so that scores can be
    compared between drafts. All are [drafts, candidates], and padding has an IDF of 0.
    """
    gains = labels * idf
    ranking = (torch.nn.functional.logsigmoid(logits) + idf.clamp(min=1e-9).log()).log_softmax(-1)
    listwise = -(gains * ranking).sum(-1) / (gains.sum(-1) + 10)
    pointwise = binary_cross_entropy_with_logits(logits, labels, idf / 6, reduction="none").sum(-1)
    return (listwise + 0.1 * pointwise).mean()


def fit_topics(
    drafts: list[Labelled], plan: Schedule, device: torch.device, start: Weights | None = None
) -> Weights:
    network = TopicNetwork(drafts[0].features.shape[1])
    if start:
        load(network, start, device)
    else:
        sample = drafts[:: len(drafts) // 2000 + 1]
        network.standardise.measure(
            torch.cat([torch.from_numpy(d.features) for d in sample]).float()
        )
    network.to(device)

    def loss_of(batch: Tensor) -> Tensor:
        features, labels, idf = (
            padded([getattr(drafts[n], name) for n in batch.tolist()], 0, device).float()
            for name in ("features", "labels", "importance")
        )
        return topic_loss(network(features, idf[..., 0] > 0), labels[..., 0], idf[..., 0])

    fit(network, len(drafts), loss_of, plan)
    return arrays_of(network)
