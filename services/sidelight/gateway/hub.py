"""Joins streams to the event log: checks what comes in, and hands out what comes back.

All of it runs on one asyncio loop.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from sidelight.errors import BusyError, SidelightError, UnauthenticatedError, UnavailableError
from sidelight.gateway.room import Allowance, Room
from sidelight.runtime.metrics import OPEN_STREAMS
from sidelight.runtime.tokens import Grant
from sidelight.streaming.events import check_event, focus_event, needs_edit_right
from sidelight.streaming.log import GatewayLog, unheeded
from sidelight.streaming.updates import update_between
from sidelight.v1.edit_pb2 import EditRequest, EditResponse, Event, Notice
from sidelight.v1.log_pb2 import Reply, Result

BYTES_AN_EVENT = 50_000  # a larger event counts as several
STREAM_RATES = 10  # a stream may carry this many drafts' worth of events
MOST_DRAFTS_A_STREAM = 1000
MOST_UNREAD_NOTICES = 10_000
BETWEEN_QUESTIONS = 0.05  # seconds, so that those who are typing do not wait behind the idle

Admit = Callable[[str], Grant]  # takes the authorization header, and raises to refuse


@dataclass(frozen=True)
class Limits:
    streams: int = 2000  # and one subject of tokens may have half of them
    edit_rate: float = 100  # events a second, for one draft


@dataclass(eq=False)
class _Following:
    room: Room
    subscriber: str = ""
    sent: Result | None = None


class Hub:
    def __init__(self, log: GatewayLog, admit: Admit, limits: Limits) -> None:
        self.log, self.limits, self.loop = log, limits, asyncio.get_running_loop()
        self.rooms: dict[str, Room] = {}
        self._admit, self._is_closed = admit, False
        self._unasked: dict[str, None] = {}  # drafts, since the index changed
        self._sessions: set[Session] = set()
        self._of_subject = Counter[str]()
        log.listen(self.rooms, partial(self.soon, self._deliver))
        OPEN_STREAMS.set_function(self._sessions.__len__)

    async def converse(
        self, authorization: str, requests: AsyncIterable[EditRequest]
    ) -> AsyncGenerator[EditResponse]:
        """It goes on after the last request, until the caller hangs up or an error is raised."""
        with self._session(self._admit(authorization)) as session:
            reading = asyncio.create_task(session.read(requests))
            try:
                while True:
                    for response in await session.news():
                        yield response
            finally:
                reading.cancel()

    def ask_again(self) -> None:
        """For a new index. A worker answers again the drafts in its memory, but not idle ones."""

        def begin() -> None:
            is_asking = bool(self._unasked)
            self._unasked |= dict.fromkeys(self.rooms)
            if self._unasked and not is_asking:
                self._ask_next()

        self.soon(begin)

    def soon(self, call: Callable[..., None], *given: object) -> None:
        """From another thread."""
        with suppress(RuntimeError):  # the loop has closed
            self.loop.call_soon_threadsafe(call, *given)

    def close(self) -> None:
        self._is_closed = True
        for session in self._sessions:
            session.end(UnavailableError("the gateway is stopping; reconnect"))

    @contextmanager
    def _session(self, grant: Grant) -> Iterator["Session"]:
        if self._is_closed:
            raise UnavailableError("the gateway is stopping; reconnect")
        most = self.limits.streams
        if len(self._sessions) >= most or (grant.sub and 2 * self._of_subject[grant.sub] >= most):
            raise BusyError(f"a gateway has at most {most:,} streams, and one user half of them")
        session = Session(self, grant)
        expired = UnauthenticatedError("the token has expired")
        timer = self.loop.call_later(min(grant.exp - time.time(), 1e9), session.end, expired)
        self._sessions.add(session)
        self._of_subject[grant.sub] += 1
        try:
            yield session
        finally:
            timer.cancel()
            self._sessions.remove(session)
            self._of_subject[grant.sub] -= 1
            if not self._of_subject[grant.sub]:
                del self._of_subject[grant.sub]
            session.leave_all()

    def _ask_next(self) -> None:
        document = next(iter(self._unasked))
        with suppress(SidelightError):  # it is asked again on the next turn
            if document in self.rooms:
                self.log.append(focus_event(document), unheeded)
            del self._unasked[document]
        if self._unasked:
            self.loop.call_later(BETWEEN_QUESTIONS, self._ask_next)

    def _deliver(self, reply: Reply) -> None:
        is_result, notice = reply.HasField("result"), reply.notice
        document = reply.result.about.document_id if is_result else notice.document_id
        if not (room := self.rooms.get(document)):
            return
        if notice.kind == Notice.KIND_DELETED:
            if any(result.about.sequence > notice.sequence for result in room.latest.values()):
                return
            room.latest, room.deleted_at = {}, notice.sequence
        if not is_result or room.take(reply.result):
            for session in room.sessions:
                session.touch(document) if is_result else session.notify(notice)


class Session:
    """One stream. It holds no queue of results: a slow reader skips to the latest."""

    def __init__(self, hub: Hub, grant: Grant) -> None:
        self._hub, self._grant = hub, grant
        self._allowance = Allowance(STREAM_RATES * hub.limits.edit_rate)
        self._following: dict[str, _Following] = {}
        self._touched: dict[str, None] = {}
        self._notices: list[Notice] = []
        self._has_news, self._error = asyncio.Event(), list[BaseException]()

    async def read(self, requests: AsyncIterable[EditRequest]) -> None:
        try:
            async for request in requests:
                for event in request.events:
                    self._send(event)
        except Exception as error:
            self.end(error)

    async def news(self) -> list[EditResponse]:
        await self._has_news.wait()
        self._has_news.clear()
        if self._error:
            raise self._error[0]
        responses = [EditResponse(notice=notice) for notice in self._notices]
        for following in filter(None, map(self._following.get, self._touched)):
            result, sent = following.room.result_for(following.subscriber), following.sent
            if result and not (sent and result.about.sequence < sent.about.sequence):
                self._grant.require_collection(result.about.collection)  # a build may rename it
                following.sent, update = result, update_between(sent, result)
                responses += [EditResponse(update=update)] if update else []
        self._notices, self._touched = [], {}
        return responses

    def touch(self, document: str) -> None:
        self._touched[document] = None
        self._has_news.set()

    def notify(self, notice: Notice) -> None:
        if notice.kind == Notice.KIND_DELETED:
            self._following[notice.document_id].sent = None
        if len(self._notices) >= MOST_UNREAD_NOTICES:
            self.end(BusyError("the stream's responses are not being read"))
        else:
            self._notices.append(notice)
            self._has_news.set()

    def end(self, error: BaseException) -> None:
        self._error.append(error)
        self._has_news.set()

    def leave_all(self) -> None:
        for document, following in list(self._following.items()):
            self._leave(document)
            if following.subscriber:
                event = focus_event(document, following.subscriber, leaves=True)
                with suppress(SidelightError):
                    self._hub.log.append(event, unheeded)

    def _send(self, event: Event) -> None:
        check_event(event)
        document, is_edit = event.document_id, needs_edit_right(event)
        self._grant.require_document(document, to_edit=is_edit)
        following = self._following.get(document) or self._follow(document)
        cost = 1 + event.ByteSize() // BYTES_AN_EVENT
        self._allowance.spend(cost, "a stream")
        if is_edit:  # a reader must not use up the writer's allowance
            following.room.allowance.spend(cost, "a draft")
        if event.focus.leaves:
            self._leave(document)
        elif event.focus.subscriber:
            following.subscriber = event.focus.subscriber
        needs_receipt = event.HasField("feedback") or event.HasField("deletion")
        self._hub.log.append(
            event, partial(self._appended, document, event.event_id, needs_receipt)
        )

    def _appended(self, document: str, event_id: str, needs_receipt: bool, is_kept: bool) -> None:
        """Called from the log's thread."""
        if not is_kept:
            self._hub.soon(self.end, UnavailableError("the edit log does not answer; reconnect"))
        elif needs_receipt:
            notice = Notice(document_id=document, event_id=event_id, kind=Notice.KIND_STORED)
            self._hub.soon(self.notify, notice)

    def _follow(self, document: str) -> _Following:
        if len(self._following) >= MOST_DRAFTS_A_STREAM:
            raise BusyError(f"a stream follows at most {MOST_DRAFTS_A_STREAM:,} drafts")
        room = self._hub.rooms.setdefault(document, Room(Allowance(self._hub.limits.edit_rate)))
        room.sessions.add(self)
        self.touch(document)
        return self._following.setdefault(document, _Following(room))

    def _leave(self, document: str) -> None:
        room = self._following.pop(document).room
        room.sessions.remove(self)
        if not room.sessions:
            del self._hub.rooms[document]
