import math

import numpy as np
import pytest
import torch

from sidelight.assistant.local import open_assistant
from sidelight.builder.training.topics import topic_loss
from sidelight.errors import BadInputError
from sidelight.scorer.network import TopicNetwork


def test_padding_changes_no_candidates_score():
    torch.manual_seed(0)
    network, features = TopicNetwork(6), torch.randn(1, 5, 6)
    padded = network(features, torch.arange(5)[None] < 3)[:, :3]
    np.testing.assert_allclose(
        padded.detach(), network(features[:, :3], torch.ones(1, 3) > 0).detach(), atol=1e-6
    )


def test_the_loss_weighs_each_hit_by_its_idf():
    # Even logits: the list's softmax is 6/8 and 2/8, and each pointwise term is log 2.
    loss = topic_loss(torch.zeros(1, 3), torch.tensor([[1.0, 0, 0]]), torch.tensor([[6.0, 2, 0]]))
    assert float(loss) == pytest.approx(-6 * math.log(6 / 8) / 16 + 0.1 * 8 / 6 * math.log(2))


def test_asking_for_cuda_without_it_is_a_clear_error(index, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(BadInputError, match="no CUDA device"):
        open_assistant(index, "cuda")
