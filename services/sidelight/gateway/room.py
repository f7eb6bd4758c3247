"""What a gateway keeps for a draft that is followed there: its latest results, and its rate."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sidelight.errors import BusyError
from sidelight.v1.log_pb2 import Result

if TYPE_CHECKING:
    from sidelight.gateway.hub import Session

BURST_SECONDS = 10


class Allowance:
    """A token bucket."""

    def __init__(self, rate: float) -> None:
        self._rate, self._left, self._at = rate, rate * BURST_SECONDS, time.monotonic()

    def spend(self, cost: float, whose: str) -> None:
        now = time.monotonic()
        self._left = min(self._left + (now - self._at) * self._rate, self._rate * BURST_SECONDS)
        self._at = now
        if self._left < 1:
            raise BusyError(f"{whose} may have {self._rate:g} events a second; batch the patches")
        self._left -= cost


@dataclass(eq=False)
class Room:
    allowance: Allowance
    sessions: set["Session"] = field(default_factory=set)
    latest: dict[str, Result] = field(default_factory=dict)  # for each subscriber's cursor
    deleted_at: int = 0

    def take(self, result: Result) -> bool:
        held = self.latest.get(result.subscriber)
        if result.about.sequence < (held.about.sequence if held else self.deleted_at):
            return False
        self.latest[result.subscriber] = result
        if not result.subscriber:
            self.latest = {n: r for n, r in self.latest.items() if not n or n in result.subscribers}
        return True

    def result_for(self, subscriber: str) -> Result | None:
        writers = self.latest.get("")
        has_own = writers is None or subscriber in writers.subscribers
        return self.latest.get(subscriber) if has_own else writers
