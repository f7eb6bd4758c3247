"""Applies every event to its draft, and answers the newest revision of each.

One thread reads the log and keeps the store, and never waits for a stage. Others compute results.
"""

import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from threading import Event as Flag
from threading import Thread

from sidelight.assistant.edition import Editions
from sidelight.errors import UnavailableError
from sidelight.runtime import metrics
from sidelight.runtime.listening import DRAIN_SECONDS
from sidelight.runtime.logs import log, request_id
from sidelight.streaming.agenda import Agenda
from sidelight.streaming.answerer import WAITS, Answerer, Held
from sidelight.streaming.live_draft import Depth, LiveDraft, effect_of
from sidelight.streaming.log import Record, WorkerLog
from sidelight.streaming.store import DraftStore, Placed
from sidelight.v1.edit_pb2 import Feedback

CHECKPOINT_EVERY = 5.0  # seconds
CHECKPOINT_AFTER_FEEDBACK = 0.1
EXPIRED_AT_ONCE = 200
POLL = 0.1


@dataclass(frozen=True)
class Lifetimes:
    """Seconds after a draft's last event."""

    in_memory: float = 600
    text: float = 7 * 86_400


class Worker:
    def __init__(
        self,
        edits: WorkerLog,
        store: DraftStore,
        editions: Editions,
        lifetimes: Lifetimes,
        threads: int,
    ) -> None:
        self._log, self._store = edits, store
        self._lifetimes, self._agenda = lifetimes, Agenda()
        self._answerer = Answerer(edits, editions, self._agenda)
        self._threads = [Thread(target=self._answer_drafts, daemon=True) for _ in range(threads)]
        self._held: dict[str, Held] = {}
        self._removed: list[Placed] = []
        self._next_checkpoint = 0.0
        self._on_ready: Callable[[], None] = lambda: None
        metrics.DRAFTS.set_function(self._held.__len__)
        editions.on_move(self._refresh)

    def run(self, stopping: Flag, on_ready: Callable[[], None] = lambda: None) -> None:
        self._on_ready = on_ready
        for thread in self._threads:
            thread.start()
        try:
            while not stopping.is_set():
                for record in self._log.poll(self, POLL):
                    self._apply(record)
                if time.monotonic() >= self._next_checkpoint:
                    self.checkpoint()
        finally:
            self._agenda.close()

    def finish(self) -> None:
        """After `run`: stores the last events, and lets the results under way go out."""
        for record in self._log.poll(self, 0):
            self._apply(record)
        for thread in self._threads:
            thread.join(DRAIN_SECONDS / len(self._threads))
        self.checkpoint()

    def checkpoint(self) -> None:
        self._expire()
        changed = []
        for held in self._held.values():
            if held.answered == held.draft.offset and not held.draft.is_answered:
                held.draft = replace(held.draft, is_answered=True)
            if held.draft is not held.saved:
                changed.append((held, held.draft.stored()))
                self._store.save(held.partition, changed[-1][1])
        self._store.commit()
        try:
            self._log.commit([(held.partition, stored) for held, stored in changed], self._removed)
        except UnavailableError as error:
            log("checkpoint put off", logging.WARNING, cause=str(error))
        else:
            self._removed = []
            for held, _ in changed:
                held.saved = held.draft
            idle = time.monotonic() - self._lifetimes.in_memory
            self._forget(lambda held: held.used < idle and held.draft.is_answered)
        period = min(CHECKPOINT_EVERY, self._lifetimes.in_memory)
        self._next_checkpoint = time.monotonic() + period

    def keep_only(self, partitions: Collection[int]) -> None:
        self._forget(lambda held: held.partition not in partitions)
        self._store.keep_only(partitions)

    def take_up(self, partitions: Collection[int]) -> None:
        # Another worker may have had a partition in between.
        self._forget(lambda held: self._stored(held.draft.document_id).offset > held.draft.offset)
        for partition, stored in self._store.unanswered(partitions):
            self._hold(stored.document_id, partition)
            self._agenda.add(stored.document_id, Depth.ALL)
        log("reading edits", partitions=sorted(partitions))
        self._on_ready()

    def _refresh(self) -> None:
        """What is kept of a draft's analysis holds the old version, and its entity numbers."""
        drafts = self._held.copy()
        for held in drafts.values():
            held.viewpoints = {}
        self._agenda.refresh(drafts)

    def _stored(self, document: str) -> LiveDraft:
        stored = self._store.load(document)
        return LiveDraft.of(stored) if stored else LiveDraft(document)

    def _hold(self, document: str, partition: int) -> Held:
        if document not in self._held:
            draft = self._stored(document)
            self._held[document] = Held(partition, draft, draft, time.monotonic())
        return self._held[document]

    def _forget(self, is_unwanted: Callable[[Held], bool]) -> None:
        for document in [name for name, held in self._held.items() if is_unwanted(held)]:
            del self._held[document]

    def _apply(self, record: Record) -> None:
        event, document = record.event, record.event.document_id
        held, kind = self._hold(document, record.partition), str(event.WhichOneof("body"))
        if record.offset <= held.draft.offset:  # a checkpoint already holds it
            return
        effect, held.used = effect_of(event, held.draft), time.monotonic()
        order = held.draft.order_at(record.time)
        if effect.changes:
            values = vars(held.draft) | effect.changes
            values["order"] = order
            values |= {"offset": record.offset, "event_id": event.event_id, "touched": record.time}
            values["is_answered"] = values["text"] is None
            held.draft = LiveDraft(**values)
        if kind in ("feedback", "deletion"):  # their senders wait to hear that they are stored
            soon = time.monotonic() + CHECKPOINT_AFTER_FEEDBACK
            self._next_checkpoint = min(self._next_checkpoint, soon)
        if effect.notice:
            self._answerer.notify(held.draft, effect.notice, event.event_id, order, effect.reason)
        if held.draft.text is None:
            held.viewpoints = {}
        elif effect.changes:
            for depth in WAITS:
                if kind == "delta" and depth <= effect.depth:
                    held.waiting_since.setdefault(depth, record.time)
            self._agenda.add(document, effect.depth)
        elif not effect.notice and kind != "feedback" and not event.focus.leaves:
            self._agenda.add(document, Depth.ALL)  # the sender has no result, or a repeat of one
        is_accept = event.feedback.kind == Feedback.KIND_ACCEPT
        outcome = (
            "applied" if effect.changes or is_accept else "refused" if effect.notice else "repeat"
        )
        metrics.EVENTS.labels("accept" if is_accept else kind, outcome).inc()

    def _expire(self) -> None:
        before = time.time() - self._lifetimes.text
        for partition, stored in self._store.untouched_since(before, EXPIRED_AT_ONCE):
            held = self._hold(stored.document_id, partition)
            if held.draft.touched >= before:
                continue
            held.draft, held.viewpoints = held.draft.expired(), {}
            if not held.draft.dismissed:
                self._store.remove(stored.document_id, stored.offset)
                self._removed.append((partition, stored))
                del self._held[stored.document_id]

    def _answer_drafts(self) -> None:
        while job := self._agenda.take():
            document, depth = job
            try:
                if held := self._held.get(document):
                    with request_id(held.draft.event_id):
                        self._answerer.answer(held, depth)
            finally:
                self._agenda.finish(document)
