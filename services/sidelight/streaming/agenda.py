"""Which draft to answer next. A draft waits at most once, so under load results come less often."""

import math
from collections import OrderedDict
from collections.abc import Iterable
from threading import Condition
from time import monotonic

from sidelight.runtime.metrics import QUEUE_DEPTH
from sidelight.streaming.live_draft import Depth

PAUSE = 0.35  # seconds without an edit, after which everything is brought up to date
BUSY_PAUSE = 1.5  # on a busy server, whose editors send whole words
RETRY = 1.0
SPARE_BELOW = 0.4  # the share of the last second or so that was spent on answers


class Agenda:
    def __init__(self) -> None:
        self._urgent: OrderedDict[str, Depth] = OrderedDict()
        self._optional: OrderedDict[str, Depth] = OrderedDict()  # mentions, in mid-word
        self._timers: dict[float, OrderedDict[str, float]] = {
            delay: OrderedDict() for delay in (PAUSE, BUSY_PAUSE, RETRY)
        }
        self._outdated: OrderedDict[str, None] = OrderedDict()  # by a new index
        self._refreshing = ""  # the last of those to have joined the urgent
        self._running: dict[str, float] = {}
        self._changed, self._is_closed = Condition(), False
        self._load, self._load_at = 0.0, monotonic()
        QUEUE_DEPTH.labels("drafts").set_function(self._urgent.__len__)

    @property
    def has_time_to_spare(self) -> bool:
        return not self._urgent and self._load_now() < SPARE_BELOW

    @property
    def has_queue(self) -> bool:
        return bool(self._urgent)

    def add(self, document: str, depth: Depth) -> None:
        with self._changed:
            for pause in (PAUSE, BUSY_PAUSE):
                self._timers[pause].pop(document, None)
            if depth < Depth.ALL:
                pause = PAUSE if self.has_time_to_spare else BUSY_PAUSE
                self._timers[pause][document] = monotonic() + pause
            if depth > Depth.MENTIONS:
                self._hurry(document, depth)
            elif document not in self._urgent:
                self._optional[document] = depth
            if depth > Depth.MENTIONS or self.has_time_to_spare:
                self._changed.notify()

    def retry(self, document: str) -> None:
        with self._changed:
            self._timers[RETRY].setdefault(document, monotonic() + RETRY)
            self._changed.notify()

    def refresh(self, documents: Iterable[str]) -> None:
        """They join the queue one at a time, so that no one who is typing waits for them all."""
        with self._changed:
            self._outdated.update(dict.fromkeys(documents))
            self._changed.notify_all()

    def take(self) -> tuple[str, Depth] | None:
        """Waits for a draft that no other thread has. None once it is closed."""
        with self._changed:
            while not self._is_closed:
                wait = self._ring_timers()
                if self._outdated and self._refreshing not in self._urgent:
                    self._refreshing, _ = self._outdated.popitem(last=False)
                    self._hurry(self._refreshing, Depth.ALL)
                queue = self._optional if self.has_time_to_spare else self._urgent
                document = next((each for each in queue if each not in self._running), None)
                if document is not None:
                    self._running[document] = monotonic()
                    return document, queue.pop(document)
                self._changed.wait(wait)
        return None

    def finish(self, document: str) -> None:
        with self._changed:
            self._load = self._load_now() + min(monotonic() - self._running.pop(document), 1)
            self._load_at = monotonic()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _load_now(self) -> float:
        return self._load * math.exp(self._load_at - monotonic())

    def _hurry(self, document: str, depth: Depth) -> None:
        self._optional.pop(document, None)
        self._urgent[document] = max(depth, self._urgent.get(document, depth))

    def _ring_timers(self) -> float:
        """Returns the seconds to the next."""
        now, wait = monotonic(), PAUSE
        for timers in self._timers.values():
            while timers and (due := next(iter(timers.values()))) <= now:
                self._hurry(timers.popitem(last=False)[0], Depth.ALL)
            wait = min(wait, due - now) if timers else wait
        return wait
