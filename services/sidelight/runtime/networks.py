"""What the torch models share: the device, the scaling of features, and weights as arrays."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sidelight.errors import BadInputError

Network = TypeVar("Network", bound=nn.Module)

GPU_BATCHES = 16  # times the size of a CPU's


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        cause = "check the driver" if torch.version.cuda else "this build of torch is for CPUs only"
        raise BadInputError(f"--device cuda: torch finds no CUDA device ({cause})")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def budget_on(device: torch.device, on_cpu: int) -> int:
    """The inputs in a batch. A CPU gains nothing from many, and a GPU little without them."""
    return on_cpu * (GPU_BATCHES if device.type == "cuda" else 1)


def tensor(array: NDArray[Any], device: torch.device) -> Tensor:
    """From pinned memory, a copy to the GPU need not wait for the work that is queued there."""
    host = torch.from_numpy(array if array.flags.writeable else array.copy())
    return host.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else host


def padded(arrays: Sequence[NDArray[Any]], filler: int, device: torch.device) -> Tensor:
    """Arrays as one tensor, in which no dimension is empty. It goes to the device in one copy."""
    first = arrays[0]
    if len(arrays) == 1 and first.size:
        return tensor(first[None], device)
    if first.ndim == 2 and not first.flags.c_contiguous and first.flags.f_contiguous:
        # Tables of features are stored by column, and copy several times faster that way.
        return padded([array.T for array in arrays], filler, device).mT
    shape = tuple(max(1, *sizes) for sizes in zip(*{array.shape for array in arrays}, strict=True))
    kind = torch.from_numpy(np.empty(0, first.dtype)).dtype
    host = torch.empty((len(arrays), *shape), dtype=kind, pin_memory=device.type == "cuda")
    whole = host.numpy()
    for place, array in enumerate(arrays):
        if array.shape == shape:
            whole[place] = array
        else:
            whole[place] = filler
            whole[place][tuple(map(slice, array.shape))] = array
    return host.to(device, non_blocking=True)


def first_places(counts: Sequence[int], device: torch.device) -> Tensor:
    """The mask [lists, longest] of what `padded` did not add to lists of these lengths."""
    return tensor(np.arange(max(1, *counts)) < np.array(counts)[:, None], device)


def load(network: Network, weights: Mapping[str, NDArray[Any]], device: torch.device) -> Network:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network.to(device).eval()


def arrays_of(network: nn.Module) -> dict[str, NDArray[Any]]:
    return {name: value.cpu().contiguous().numpy() for name, value in network.state_dict().items()}


class Standardise(nn.Module):
    """(x − mean) / deviation, as measured on the training data."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))

    def measure(self, rows: Tensor) -> None:
        # The floor keeps a feature that barely varied in training from exploding elsewhere.
        self.mean, self.scale = rows.mean(0), 1 / rows.std(0, correction=0).clamp(min=0.05)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) * self.scale
