"""One bounded queue in front of a torch model, which runs whatever is waiting as one batch."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from threading import Condition
from time import monotonic
from typing import Generic, TypeVar

from sidelight.errors import BusyError, DeadlineError
from sidelight.runtime.deadline import time_left
from sidelight.runtime.metrics import BATCH_SIZE, ERRORS, QUEUE_DEPTH

Input = TypeVar("Input")
Output = TypeVar("Output")

LONGEST_QUEUE = 64  # requests


@dataclass(eq=False)
class _Request(Generic[Input, Output]):
    inputs: Sequence[Input]
    end: float
    outputs: list[Output] = field(default_factory=list)
    error: BaseException | None = None
    is_done: bool = False


class Batcher(Generic[Input, Output]):
    """It has no timer and no thread: a caller that finds the model idle runs it for everyone."""

    def __init__(
        self,
        name: str,
        run: Callable[[list[Input]], Sequence[Output]],
        budget: int,
        longest_queue: int = LONGEST_QUEUE,
    ) -> None:
        """`budget` is the inputs in a batch. A request with more runs alone."""
        self._run, self.budget, self._longest_queue = run, budget, longest_queue
        self._waiting: deque[_Request[Input, Output]] = deque()
        self._changed, self._is_running = Condition(), False
        self._sizes = BATCH_SIZE.labels(name)
        QUEUE_DEPTH.labels(name).set_function(self._waiting.__len__)

    def __call__(self, *inputs: Input) -> list[Output]:
        request: _Request[Input, Output] = _Request(inputs, monotonic() + (time_left() or inf))
        with self._changed:
            if len(self._waiting) >= self._longest_queue:
                raise BusyError("the model's queue is full; try again")
            self._waiting.append(request)
        while batch := self._next_batch(request):
            self._complete(batch)
        if request.error:
            raise request.error
        return request.outputs

    def _next_batch(self, own: _Request[Input, Output]) -> list[_Request[Input, Output]]:
        """Waits for this caller's turn to run the model. Empty once its own request is done."""
        batch: list[_Request[Input, Output]] = []
        with self._changed:
            while not batch and not own.is_done:
                self._changed.wait_for(lambda: own.is_done or not self._is_running)
                size = 0
                while self._waiting and not own.is_done:
                    size += len(self._waiting[0].inputs)
                    if batch and size > self.budget:
                        break
                    batch.append(self._waiting.popleft())
                batch = [request for request in batch if not self._drop_if_late(request)]
            self._is_running |= bool(batch)
        return batch

    def _drop_if_late(self, request: _Request[Input, Output]) -> bool:
        if request.end <= monotonic():
            ERRORS.labels("expired").inc()
            request.error = DeadlineError("the deadline passed in the model's queue")
            request.is_done = True
            self._changed.notify_all()
        return request.is_done

    def _complete(self, batch: list[_Request[Input, Output]]) -> None:
        inputs = [each for request in batch for each in request.inputs]
        self._sizes.observe(len(inputs))
        try:
            outputs = iter(self._run(inputs))
            for request in batch:
                request.outputs = [next(outputs) for _ in request.inputs]
        except BaseException as error:
            for request in batch:
                request.error = error
        with self._changed:
            for request in batch:
                request.is_done = True
            self._is_running = False
            self._changed.notify_all()
