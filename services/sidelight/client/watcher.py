"""Follows a draft's results, and reconnects by itself."""

import random
import time
from collections.abc import Callable, Iterator
from secrets import token_hex
from threading import Condition, Thread
from typing import Any, Self

import grpc

from sidelight.errors import (
    DeadlineError,
    SidelightError,
    UnauthenticatedError,
    UnavailableError,
)
from sidelight.runtime.remote import error_of
from sidelight.streaming.events import focus_event
from sidelight.streaming.updates import Suggestions
from sidelight.v1.edit_pb2 import EditRequest, EditResponse, Event, Notice

BETWEEN_BATCHES = 0.025  # seconds, which keeps any typist within the server's rate
SILENCE = 5.0  # after which a question with no answer is asked again
LONGEST_BACKOFF = 4.0

Opener = Callable[[Iterator[EditRequest]], Any]
Listener = Callable[[Suggestions], None]


class Watcher:
    def __init__(
        self, opener: Opener, document: str, cursor: int | None, on_update: Listener | None
    ) -> None:
        self.latest: Suggestions | None = None
        self.error: SidelightError | None = None  # what ended it
        self.is_closed = self.is_connected = False
        self.reconnections = 0
        self._open, self._document, self._on_update = opener, document, on_update
        self._name, self._cursor, self._has_question = token_hex(8), cursor, False
        self._changed, self._heard_at = Condition(), time.monotonic()
        self._call: Any = None
        Thread(target=self._stay_connected, daemon=True).start()

    def focus(self, cursor: int) -> None:
        with self._changed:
            self._cursor, self._has_question = cursor, True
            self._changed.notify_all()

    def wait(
        self, until: Callable[[Suggestions], object] | None = None, timeout: float = 30
    ) -> Suggestions:
        """For a result that `until` accepts; by default, a final one for all that has been sent."""
        accepts = until or self._is_up_to_date
        with self._changed:
            self._changed.wait_for(
                lambda: self.error or (self.latest and accepts(self.latest)), timeout
            )
            if self.error:
                raise self.error
            if self.latest and accepts(self.latest):
                return self.latest
        cause = "" if self.is_connected else ": the server cannot be reached"
        raise DeadlineError(f"no such result came in time{cause}")

    def close(self) -> None:
        with self._changed:
            self.is_closed, self.is_connected = True, False
            if self._call:
                self._call.cancel()
            self._changed.notify_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # An editor overrides the next six. They run with the lock held.

    def _is_up_to_date(self, latest: Suggestions) -> bool:
        return latest.about.is_final and self._cursor in (None, latest.about.cursor)

    def _ask_again(self) -> None:
        self._has_question = True

    def _has_events(self) -> bool:
        return self._has_question

    def _gather(self) -> None:
        """May wait for more events to send together."""

    def _take_events(self) -> list[Event]:
        self._has_question = False
        subscriber = "" if self._cursor is None else self._name
        return [focus_event(self._document, subscriber, self._cursor)]

    def _hear(self, response: EditResponse) -> None:
        if response.notice.kind == Notice.KIND_DELETED:
            self.latest = None

    def _stay_connected(self) -> None:
        failures = 0
        while not self.is_closed:
            began = time.monotonic()
            try:
                self._converse()
            except SidelightError as error:
                # A token that has run out in mid-stream may have been renewed.
                may_pass = isinstance(error, UnauthenticatedError) and self.is_connected
                if not (may_pass or isinstance(error, UnavailableError) or self.is_closed):
                    self.error = error
                    self.close()
            failures = failures + 1 if time.monotonic() - began < LONGEST_BACKOFF else 0
            with self._changed:
                self.is_connected, self._call = False, None
                self.reconnections += not self.is_closed
                self._changed.notify_all()
                backoff = random.uniform(0.5, 1) * min(0.2 * 2 ** min(failures, 9), LONGEST_BACKOFF)
                self._changed.wait_for(lambda: self.is_closed, backoff)

    def _converse(self) -> None:
        with self._changed:
            if self.is_closed:
                return
            self._ask_again()
            call = self._call = self._open(self._requests(self.reconnections))
        received = Suggestions()
        try:
            for response in call:
                with self._changed:
                    self.is_connected, self._heard_at, before = True, time.monotonic(), self.latest
                    self._hear(response)
                    if response.HasField("update"):
                        received = received.after(response.update)
                        # Another gateway may begin with an older result.
                        if not before or received.about.sequence >= before.about.sequence:
                            self.latest = received
                    self._changed.notify_all()
                if self._on_update and self.latest and self.latest is not before:
                    self._on_update(self.latest)
        except grpc.RpcError as error:
            raise error_of(error) from None
        finally:
            call.cancel()

    def _requests(self, connection: int) -> Iterator[EditRequest]:
        def is_over() -> bool:
            return self.is_closed or connection != self.reconnections

        while True:
            with self._changed:
                self._changed.wait_for(lambda: is_over() or self._has_events(), SILENCE)
                if is_over():
                    return
                if not self._has_events():
                    is_settled = self.latest and self._is_up_to_date(self.latest)
                    if is_settled or time.monotonic() - self._heard_at < SILENCE:
                        continue
                    self._ask_again()
                self._gather()
                if is_over():
                    return
                request = EditRequest(events=self._take_events())
            yield request
            time.sleep(BETWEEN_BATCHES)
