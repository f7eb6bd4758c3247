"""Prints the tables of docs/gpu.md: the torch models on a GPU, and on two cores. For Linux."""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import timeit
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

os.environ["OMP_NUM_THREADS"] = "1"  # as in `serve`

import numpy as np
import torch

from gpu_models import VARIANT, full_sized, inputs_of, models, scores, timed
from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder.build import build
from sidelight.builder.sample import COLLECTION, EXAMPLE_DRAFT
from sidelight.builder.train import train
from sidelight.errors import SidelightError
from sidelight.runtime.batcher import LONGEST_QUEUE
from sidelight.runtime.networks import choose_device
from tables import heading, processor, row

TOP = 10


def two_cores() -> list[int]:
    """Not two threads of one core."""
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {Path(siblings.format(n)).read_text(): n for n in sorted(os.sched_getaffinity(0))}
    return list(cores.values())[-2:]


def on_core(core: int, folder: Path, name: str, inputs: bytes, *plan: float) -> tuple:
    os.sched_setaffinity(0, {core})
    return timed(models(folder, "cpu")[name].batcher, pickle.loads(inputs), *plan)


def throughput(folder: Path, device: str, inputs: dict[str, list], seconds: float) -> None:
    """Two cores do most as two replicas of one thread each, so that is what the GPU is beside."""
    with ExitStack() as stack:
        replicas = {
            core: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for core in two_cores()
        }
        for name, model in models(folder, device).items():
            own = [full_sized(name, each) for each in inputs[name]]
            sizes = [size for size in (1, 4, 16, 64, 256) if size < model.batcher.budget]
            plans = {str(size): (size, 1) for size in (*sizes, model.batcher.budget)}
            plans[f"{LONGEST_QUEUE} callers, one each"] = 1, LONGEST_QUEUE
            rows, sent = [], pickle.dumps(own)
            for label, (size, callers) in plans.items():
                plan = size, max(callers // len(replicas), 1), seconds
                runs = [
                    r.submit(on_core, c, folder, name, sent, *plan) for c, r in replicas.items()
                ]
                rates, calls = zip(*(run.result() for run in runs), strict=True)
                on_device = timed(model.batcher, own, size, callers, seconds)
                rows.append((label, (sum(rates), np.concatenate(calls)), on_device))
            best = max(rate for _, (rate, _), _ in rows)
            columns = "Two cores, a second", "p50 ms", "p99 ms", "GPU, a second", "p50 ms", "p99 ms"
            heading(f"{name}: batch", *columns, "Times the best of two cores")
            for label, on_cores, on_device in rows:
                row(label, *cells(*on_cores), *cells(*on_device), f"{on_device[0] / best:.1f}")


def cells(rate: float, calls: np.ndarray) -> list[str]:
    return [f"{rate:,.0f}", *(f"{ms:.2f}" for ms in 1000 * np.percentile(calls, [50, 99]))]


def precision(folder: Path, device: str, inputs: dict[str, list], seconds: float) -> None:
    """TF32 is the most exact of the mixed precisions: float16's digits, and float32's sums."""
    heading("Model", "Products in", f"The CPU's first {TOP}", "Largest error", "A second")
    for name, model in models(folder, device).items():
        batcher, own = model.batcher, [full_sized(name, each) for each in inputs[name]]
        expected = scores(models(folder, "cpu")[name].batcher, inputs[name])
        for label, setting in (("TF32", "high"), ("float32", "highest")):
            torch.set_float32_matmul_precision(setting)
            pairs = list(zip(scores(batcher, inputs[name]), expected, strict=True))
            # Candidates that the CPU scores the same may come in either order.
            same = sum(np.array_equal(b[first(a)], b[first(b)]) for a, b in pairs)
            error = max(np.abs(a - b).max(initial=0) for a, b in pairs)
            rate, _ = timed(batcher, own, batcher.budget, 1, seconds)
            row(name, label, f"{same} of {len(pairs)}", f"{error:.0e}", f"{rate:,.0f}")


def first(values: np.ndarray) -> np.ndarray:
    return np.argsort(-values, kind="stable")[:TOP]


def lone_writer(folder: Path, device: str) -> None:
    request = SuggestRequest(EXAMPLE_DRAFT.read_text(encoding="utf-8"))
    heading("One writer, on", "An answer, median ms", "`suggest`, start to exit, s")
    for name in ("cpu", device):
        assistant = open_assistant(folder, name)
        command = [sys.executable, "-m", "sidelight", "suggest", EXAMPLE_DRAFT]
        command += ["--index", folder, "--device", name]
        answer = median(timeit.repeat(partial(assistant.suggest, request), number=1, repeat=100))
        whole = median(timeit.repeat(partial(subprocess.check_output, command), number=1, repeat=3))
        row(name, f"{1000 * answer:.1f}", f"{whole:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--seconds", type=float, default=2, help="for each figure")
    given = parser.parse_args()
    is_gpu = choose_device(given.device).type == "cuda"
    card = torch.cuda.get_device_name() if is_gpu else "No GPU (its columns are one CPU thread)"
    print(f"{card}; cores {two_cores()} of {processor()}; torch {torch.__version__}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = build([COLLECTION], Path(scratch, "index")).index.folder
        train(folder, [VARIANT], device=given.device)
        inputs = inputs_of(folder)
        throughput(folder, given.device, inputs, given.seconds)
        if is_gpu:
            print(f"\nThe most GPU memory in use: {torch.cuda.max_memory_allocated() / 1e9:.1f} GB")
        precision(folder, given.device, inputs, given.seconds)
        lone_writer(folder, given.device)


if __name__ == "__main__":
    try:
        main()
    except SidelightError as error:
        sys.exit(str(error))
