"""The event log, as a gateway and a worker see it, and the one for a single process."""

import time
from collections import deque
from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import dataclass
from threading import Condition
from typing import Protocol

from sidelight.errors import BusyError
from sidelight.runtime.metrics import CONSUMER_LAG
from sidelight.streaming.store import Placed
from sidelight.v1.edit_pb2 import Event
from sidelight.v1.log_pb2 import Reply

MOST_WAITING = 20_000  # events
MOST_WAITING_BYTES = 256_000_000


@dataclass(frozen=True)
class Record:
    partition: int
    offset: int
    time: float  # when it was appended, in seconds since 1970
    event: Event


class Owner(Protocol):
    """A worker, as its log calls it from within `poll`."""

    def checkpoint(self) -> None: ...

    def keep_only(self, partitions: Collection[int]) -> None: ...

    def take_up(self, partitions: Collection[int]) -> None:
        """The store now has the latest state of these."""
        ...


class GatewayLog(Protocol):
    def listen(self, documents: Container[str], deliver: Callable[[Reply], None]) -> None:
        """From now on, another thread delivers the replies for whatever `documents` holds."""
        ...

    def append(self, event: Event, done: Callable[[bool], None]) -> None:
        """Does not wait. Another thread says when the event is durable, or that it is lost."""
        ...


class WorkerLog(Protocol):
    def poll(self, owner: Owner, timeout: float) -> list[Record]:
        """Valid events, in the order of their partitions."""
        ...

    def publish(self, document: str, reply: Reply, lost: Callable[[], None]) -> None: ...

    def commit(self, saved: Sequence[Placed], removed: Sequence[Placed]) -> None:
        """The store holds the effect of all that was polled. Raises UnavailableError."""
        ...


class MemoryLog:
    """Both ends. An event is durable once the worker has stored its effect."""

    def __init__(self, last_offset: int = 0) -> None:
        self._offset = last_offset
        self._waiting: deque[tuple[Record, Callable[[bool], None]]] = deque()
        self._uncommitted: list[Callable[[bool], None]] = []
        self._listeners: list[tuple[Container[str], Callable[[Reply], None]]] = []
        self._arrived, self._bytes, self._has_owner = Condition(), 0, False
        CONSUMER_LAG.set_function(self._waiting.__len__)

    def listen(self, documents: Container[str], deliver: Callable[[Reply], None]) -> None:
        self._listeners.append((documents, deliver))

    def append(self, event: Event, done: Callable[[bool], None]) -> None:
        with self._arrived:
            refuse_if_full(len(self._waiting), self._bytes)
            self._offset, self._bytes = self._offset + 1, self._bytes + event.ByteSize()
            self._waiting.append((Record(0, self._offset, time.time(), event), done))
            self._arrived.notify()

    def poll(self, owner: Owner, timeout: float) -> list[Record]:
        if not self._has_owner:
            self._has_owner = True
            owner.take_up([0])
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting, timeout)
            taken, self._bytes = list(self._waiting), 0
            self._waiting.clear()
        self._uncommitted += [done for _, done in taken]
        return [record for record, _ in taken]

    def publish(self, document: str, reply: Reply, lost: Callable[[], None]) -> None:
        for documents, deliver in self._listeners:
            if document in documents:
                deliver(reply)

    def commit(self, saved: Sequence[Placed], removed: Sequence[Placed]) -> None:
        while self._uncommitted:
            self._uncommitted.pop()(True)


def unheeded(_is_kept: bool) -> None:
    """For an event whose sender does not wait to hear that it is durable."""


def refuse_if_full(events: int, size: int) -> None:
    if events >= MOST_WAITING or size >= MOST_WAITING_BYTES:
        raise BusyError("too many edits are waiting; reconnect in a moment")
