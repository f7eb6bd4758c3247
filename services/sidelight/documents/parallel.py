"""Runs functions on every core. A worker that dies costs its own task, and no other."""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from sidelight.errors import InternalError, UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_A_POOL = 0.4  # seconds of work; starting the workers takes about as long


def _count_cores() -> int:
    own = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share, which may be "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(own, math.ceil(quota / period))
    return own


CORES = _count_cores()
AHEAD = 4 * CORES  # tasks, so that one slow one leaves no core idle


class WorkerDiedError(InternalError):
    """It crashed, or passed the limits of a task that is not trusted."""


def in_processes(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, a few items ahead. `function` must be importable by its name."""
    pending: deque[Future[Result]] = deque()
    with Workers() as workers:
        for item in items:
            pending.append(workers.start(function, item))
            while pending and (len(pending) > AHEAD or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class Workers:
    """Each thread drives one process, which is a new interpreter: safe from a threaded server,
    and it does not run the caller's script again as `multiprocessing` would."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(CORES)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # by thread
        self._spent_here = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in list(self._processes.values()):
            process.kill()
        self._threads.shutdown()
        for process in self._processes.values():
            _end(process)

    def start(
        self, function: Callable[[Item], Result], item: Item, is_trusted: bool = True
    ) -> Future[Result]:
        """The first trusted tasks run here and now. Any other runs apart, within limits."""
        if not is_trusted or (CORES > 1 and self._spent_here > WORTH_A_POOL):
            return self._threads.submit(self._run_apart, function, item, is_trusted)
        future: Future[Result] = Future()
        began = time.monotonic()
        try:
            future.set_result(function(item))
        except Exception as error:
            future.set_exception(error)
        self._spent_here += time.monotonic() - began
        return future

    def _run_apart(self, *task: object) -> Any:
        thread = threading.get_ident()
        if thread not in self._processes:
            self._processes[thread] = _begin()
        process = self._processes[thread]
        assert process.stdin and process.stdout
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _end(self._processes.pop(thread))
            raise WorkerDiedError("a worker crashed, or ran out of time or memory") from None
        if error:
            raise error
        return result


def _begin() -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "sidelight.documents.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # parsers' warnings quote the files that they read
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
    )
    if not process.stdout or not process.stdout.read(1):  # or each file would be blamed in turn
        _end(process)
        raise UnavailableError(f"{sys.executable} cannot start a worker process")
    return process


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
