"""Fits the numpy perceptron, through its twin in torch."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, relu

from sidelight.index.types import Array
from sidelight.runtime.fitting import Schedule, fit
from sidelight.runtime.networks import Standardise, arrays_of, tensor

Weights = Mapping[str, Array]
CPU = torch.device("cpu")


class _Perceptron(Standardise):
    def __init__(self, sizes: tuple[int, int, int, int]) -> None:
        super().__init__(sizes[0])
        for name, inputs, outputs in zip(
            ("first", "second", "last"), sizes, sizes[1:], strict=False
        ):
            self.register_parameter(name, nn.Parameter(torch.randn(inputs, outputs) / inputs**0.5))
            self.register_parameter(f"{name}_bias", nn.Parameter(torch.zeros(outputs)))

    def forward(self, features: Tensor) -> Tensor:
        def layer(name: str, inputs: Tensor) -> Tensor:
            return torch.addmm(self.get_parameter(f"{name}_bias"), inputs, self.get_parameter(name))

        return layer("last", relu(layer("second", relu(layer("first", super().forward(features))))))


def fit_perceptron(
    features: Array,
    labels: Array,
    importance: Array,
    width: int,
    plan: Schedule,
    start: Weights | None = None,
    device: torch.device = CPU,
) -> Weights:
    """Cross-entropy against labels [rows, outputs] from 0 to 1, each with its importance."""
    network = _Perceptron((features.shape[1], width, width // 2, labels.shape[1]))
    if start:
        network.load_state_dict({name: torch.tensor(array) for name, array in start.items()})
    else:
        network.measure(torch.from_numpy(features[:: len(features) // 200_000 + 1]).float())
    network.to(device)
    mean_weight = float(importance.mean(dtype=np.float64))

    def loss_of(batch: Tensor) -> Tensor:
        inputs, targets, weights = (
            tensor(table[batch.numpy()], device).float() for table in (features, labels, importance)
        )
        return binary_cross_entropy_with_logits(network(inputs), targets, weights / mean_weight)

    fit(network, len(features), loss_of, plan)
    return arrays_of(network)
