"""A small trained network that runs on numpy, for the stages that do without torch."""

from dataclasses import dataclass

import numpy as np

from sidelight.index.arrays import sigmoid
from sidelight.index.types import Floats


@dataclass(frozen=True)
class Perceptron:
    """σ(W₃ relu(W₂ relu(W₁x + b₁) + b₂) + b₃). x is the standardised features."""

    mean: Floats
    scale: Floats
    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        """[rows, features] to probabilities [rows, outputs]."""
        hidden = np.maximum((features - self.mean) * self.scale @ self.first + self.first_bias, 0)
        hidden = np.maximum(hidden @ self.second + self.second_bias, 0)
        return sigmoid(hidden @ self.last + self.last_bias)
