"""Trains a topic network. `runtime.fitting` would update every row of its tables at every step."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch

from sidelight.index.topic_models import TrainingSet
from sidelight.index.types import Array, Floats, Ints
from sidelight.runtime.fitting import repeatable
from sidelight.runtime.networks import arrays_of, choose_device, tensor
from sidelight.scorer.methods.losses import binary_cross_entropy, cross_entropy, targets_of
from sidelight.scorer.methods.network import Sizes, TopicNetwork
from sidelight.scorer.methods.row_adagrad import RowAdagrad

WARM_UP = 0.05  # of the steps


@dataclass(frozen=True)
class Training(Sizes):
    idf_loss: bool = False  # CE-IDF
    negatives: int = 2048  # sampled beside a batch's own labels; 0 is the paper's full output
    epochs: float = 10
    least_steps: int = 100  # an epoch of a small collection is only one step
    batch: int = 128
    rate: float = 0.001  # Adam's, for the dense layers
    embedding_rate: float = 0.03  # Adagrad's
    output_rate: float = 0.03
    bfloat16: bool = True  # for matrix products, where the hardware has it


@dataclass(frozen=True)
class Objective:
    binary: bool = False  # BCE, in place of a softmax and its cross-entropy
    l2: float = 0  # λ, in λ/2 · ‖w‖²
    entropy: float = 0  # β, in −β H(p)


def train_network(
    make: Callable[[], TopicNetwork],
    tokens: Ints,
    data: TrainingSet,
    objective: Objective,
    settings: Training,
    seed: int,
    device_name: str,
) -> dict[str, Array]:
    """From `tokens` [examples, length]. The rates rise briefly, then fall in a line to 0."""
    device, random = choose_device(device_name), np.random.default_rng(seed)
    gains = data.idf if settings.idf_loss else np.ones_like(data.idf)
    steps = max(int(settings.epochs * len(tokens) / settings.batch), settings.least_steps)
    mean_labels = float(data.future.sizes().mean())
    halved = settings.bfloat16 and _has_bfloat16(device)
    with _seeded(seed, device):
        network = make()
        network.bias.data[:, 0] = torch.from_numpy(prior_logits(data, gains, objective.binary))
        step = _optimiser(network.to(device).train(), settings, objective.l2)
        batches = _batches(len(tokens), settings.batch, random)
        for number, examples in zip(range(steps), batches, strict=False):
            targets = targets_of(data.future, gains, examples, settings.negatives, random, device)
            with torch.autocast(device.type, torch.bfloat16, enabled=halved):
                logits = network(tensor(tokens[examples], device), targets.labels)
            if objective.binary:
                # Per right label, so that the gradients are of the same size as a softmax's.
                loss = binary_cross_entropy(logits, targets) / mean_labels
            else:
                loss = cross_entropy(logits, targets, objective.entropy)
            torch.autograd.backward(loss)
            step(min((number + 1) / (WARM_UP * steps), 1 - number / steps))
    arrays = arrays_of(network)
    # The two tables are nearly all of a model's size.
    return arrays | {name: arrays[name].astype(np.float16) for name in ("embeddings", "output")}


def prior_logits(data: TrainingSet, gains: Floats, binary: bool) -> Floats:
    """The best logits [labels] for a network that ignores its input, smoothed by half an example.

    For BCE they are the log odds of p(F). For a softmax they are the log of the mean target q.
    """
    future = data.future
    if binary:
        counts = np.bincount(future.items, minlength=future.width)
        return np.log((counts + 0.5) / (len(future) - counts + 0.5))
    owners, values = future.owners(), gains[future.items]
    shares = values / np.bincount(owners, values)[owners]
    totals = np.bincount(future.items, shares, future.width) + 0.5 * shares.mean()
    logits: Floats = np.log(totals / totals.sum())
    return logits


def _optimiser(network: TopicNetwork, settings: Training, l2: float) -> Callable[[float], None]:
    """A function that takes one step, at a fraction of the full rates."""
    tables = {
        "embeddings": RowAdagrad(network.embeddings, settings.embedding_rate, l2),
        "output": RowAdagrad(network.output, settings.output_rate, l2),
        "bias": RowAdagrad(network.bias, settings.output_rate),
    }
    dense = [weights for name, weights in network.named_parameters() if name not in tables]
    adam = torch.optim.Adam(dense, weight_decay=l2, fused=True)

    def step(pace: float) -> None:
        adam.param_groups[0]["lr"] = pace * settings.rate
        adam.step()
        adam.zero_grad()
        for table in tables.values():
            table.step(pace)

    return step


def _batches(examples: int, size: int, random: np.random.Generator) -> Iterator[Ints]:
    """Of equal size, and at least 2, which batch normalisation needs. Epochs run together."""
    size, waiting = max(min(size, examples), 2), np.zeros(0, np.int64)
    while True:
        waiting = np.append(waiting, random.permutation(examples))
        while len(waiting) >= size:
            yield waiting[:size]
            waiting = waiting[size:]


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def _seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Makes a run repeatable, and leaves the caller's random state as it was."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []), repeatable(device):
        torch.manual_seed(seed)
        yield
