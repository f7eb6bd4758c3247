"""The one training loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch: int
    rate: float
    decay: float = 0.02


def fit(
    network: nn.Module, examples: int, loss_of: Callable[[Tensor], Tensor], plan: Schedule
) -> None:
    """AdamW, on one cycle of the learning rate. `loss_of` takes a batch of example numbers."""
    steps = max(int(plan.epochs * examples / plan.batch), 20)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=plan.decay, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, plan.rate, steps, pct_start=0.15)
    batches: list[Tensor] = []
    network.train()
    with repeatable(next(network.parameters()).device):
        for _ in range(steps):
            batches = batches or list(torch.split(torch.randperm(examples), plan.batch))[::-1]
            optimiser.zero_grad()
            torch.autograd.backward(loss_of(batches.pop()))
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            rates.step()
    network.eval()


@contextmanager
def repeatable(device: torch.device) -> Iterator[None]:
    """Otherwise a GPU adds up the gradient of a gather in any order."""
    if device.type != "cuda" or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)
