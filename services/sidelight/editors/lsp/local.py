"""The edit stream's worker inside the language server, with no port, and no draft on disk."""

from collections.abc import Iterator
from functools import partial
from queue import SimpleQueue
from secrets import token_hex
from threading import Event as Flag
from threading import Thread

from sidelight.assistant.edition import CurrentAssistant, Editions
from sidelight.client import Editor, LookupRequest, LookupResponse
from sidelight.editors.lsp.backend import Origin
from sidelight.editors.lsp.dismissals import Dismissals
from sidelight.errors import SidelightError
from sidelight.streaming.events import focus_event
from sidelight.streaming.log import MemoryLog, unheeded
from sidelight.streaming.sequencer import Sequencer
from sidelight.streaming.store import DraftStore
from sidelight.streaming.updates import update_between
from sidelight.streaming.worker import Lifetimes, Worker
from sidelight.v1.edit_pb2 import EditRequest, EditResponse, Event, Feedback, Notice
from sidelight.v1.log_pb2 import Reply


class LocalBackend:
    def __init__(self, editions: Editions, dismissals: Dismissals) -> None:
        self._assistant, self._dismissals = CurrentAssistant(editions), dismissals
        self._log = MemoryLog()
        self._calls: dict[str, _Call] = {}
        self._log.listen(self._calls, self._deliver)
        worker = Worker(self._log, DraftStore(None), editions, Lifetimes(), threads=1)
        editions.on_move(self._ask_again)
        Thread(target=worker.run, args=[Flag()], daemon=True).start()

    def edit(self, origin: Origin, text: str, title: str) -> Editor:
        sequencer = Sequencer(origin.document, text, title, origin.source)
        return Editor(partial(self._open, origin.document), sequencer, None)

    def lookup(self, request: LookupRequest) -> LookupResponse:
        return self._assistant.lookup(request)

    def _open(self, document: str, requests: Iterator[EditRequest]) -> "_Call":
        call = self._calls[document] = _Call(self._log, self._dismissals, document)
        Thread(target=call.send, args=[requests], daemon=True).start()
        return call

    def _ask_again(self) -> None:
        """For the open drafts that the worker, having heard nothing of them, has put away."""
        for document, call in self._calls.copy().items():
            if call.is_open:
                self._log.append(focus_event(document), unheeded)

    def _deliver(self, reply: Reply) -> None:
        call = self._calls[reply.result.about.document_id or reply.notice.document_id]
        if call.is_open:
            call.replies.put(reply)


class _Call:
    """Stands where a gRPC call would, for one draft."""

    def __init__(self, log: MemoryLog, dismissals: Dismissals, document: str) -> None:
        self._log, self._dismissals, self._document = log, dismissals, document
        self.replies, self.is_open = SimpleQueue[Reply | SidelightError | None](), True

    def send(self, requests: Iterator[EditRequest]) -> None:
        known = set[str]()
        try:
            for request in requests:
                # From an earlier run, or from another editor that has the file open.
                for name in self._dismissals.of(self._document) - known:
                    known.add(name)
                    feedback = Feedback(kind=Feedback.KIND_DISMISS, name=name)
                    event = Event(
                        document_id=self._document, event_id=token_hex(8), feedback=feedback
                    )
                    self._log.append(event, unheeded)
                for event in request.events:
                    self._append(event)
        except SidelightError as error:
            self.replies.put(error)

    def _append(self, event: Event) -> None:
        if event.feedback.kind == Feedback.KIND_DISMISS:
            self._dismissals.add(self._document, event.feedback.name)
        self._log.append(event, unheeded)
        if event.HasField("feedback"):
            self.replies.put(Reply(notice=Notice(event_id=event.event_id, kind=Notice.KIND_STORED)))

    def __iter__(self) -> Iterator[EditResponse]:
        sent = None
        while (reply := self.replies.get()) is not None:
            if isinstance(reply, SidelightError):
                raise reply
            if reply.HasField("notice"):
                yield EditResponse(notice=reply.notice)
            elif update := update_between(sent, reply.result):
                sent = reply.result
                yield EditResponse(update=update)

    def cancel(self) -> None:
        self.is_open = False
        self.replies.put(None)
