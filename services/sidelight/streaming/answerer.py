"""Computes and publishes the results of a draft that a worker holds."""

import logging
import time
from dataclasses import dataclass, field

from sidelight.assistant.api import Status
from sidelight.assistant.edition import Editions
from sidelight.documents.memo import OutOfTurnError
from sidelight.errors import BusyError, StaleIndexError, TooLargeError
from sidelight.runtime import metrics
from sidelight.runtime.logs import log, log_fault
from sidelight.streaming.agenda import Agenda
from sidelight.streaming.live_draft import RANKS, Depth, LiveDraft
from sidelight.streaming.log import WorkerLog
from sidelight.streaming.results import Viewpoint
from sidelight.v1.edit_pb2 import Notice
from sidelight.v1.log_pb2 import Reply

WAITS = {
    depth: metrics.EDIT_TO_RESULT_SECONDS.labels(depth.name.lower())
    for depth in (Depth.MENTIONS, Depth.TOPICS)
}


@dataclass(eq=False)
class Held:
    partition: int
    draft: LiveDraft  # only the reading thread replaces it
    saved: LiveDraft
    used: float
    answered: int = -1  # the offset of the last final result
    viewpoints: dict[str, Viewpoint] = field(default_factory=dict)
    waiting_since: dict[Depth, float] = field(default_factory=dict)


class Answerer:
    def __init__(self, edits: WorkerLog, editions: Editions, agenda: Agenda) -> None:
        self._log, self._editions, self._agenda = edits, editions, agenda

    def answer(self, held: Held, depth: Depth) -> None:
        if depth == Depth.TOPICS and self._agenda.has_time_to_spare:
            depth = Depth.ALL
        waits = {
            d: held.waiting_since.pop(d) for d in WAITS if d <= depth and d in held.waiting_since
        }
        draft, document = held.draft, held.draft.document_id
        if draft.text is None:
            return
        cursors, edition = {"": draft.cursor, **dict(draft.cursors)}, self._editions.current
        kept = {name: view for name, view in held.viewpoints.items() if view.edition is edition}
        viewpoints = held.viewpoints = {n: kept.get(n) or Viewpoint(edition, n) for n in cursors}
        try:
            others_wait = self._agenda.has_queue
            replies = [
                viewpoints[n].answer(draft, at, depth, others_wait) for n, at in cursors.items()
            ]
        except OutOfTurnError:
            held.waiting_since.update(waits)
            self._agenda.add(document, Depth.ALL)
            return
        except (BusyError, StaleIndexError):
            self._agenda.retry(document)
            return
        except Exception as error:  # it would fail again, so it waits for the next edit
            held.answered = draft.offset
            if isinstance(error, TooLargeError):
                self.notify(draft, Notice.KIND_TOO_LARGE, draft.event_id, draft.order, str(error))
            else:
                log_fault(error)
            replies = [view.failure(draft) for view in viewpoints.values()]
        if held.draft.text is None:  # deleted meanwhile
            return
        for reply in replies:
            self._log.publish(document, reply, lambda: self._agenda.retry(document))
            about = reply.result.about
            metrics.RESULTS.labels(Status(about.status).name.lower()).inc()
            log("result", logging.DEBUG, revision=about.revision, missing=list(about.missing))
        for waited, since in waits.items():
            WAITS[waited].observe(max(time.time() - since, 0))
        if all(reply.result.about.is_final for reply in replies):
            held.answered = draft.offset
        elif any(reply.result.about.missing for reply in replies):
            self._agenda.retry(document)

    def notify(
        self, draft: LiveDraft, kind: Notice.Kind, event_id: str, order: int, reason: str
    ) -> None:
        notice = Notice(
            document_id=draft.document_id,
            kind=kind,
            event_id=event_id,
            epoch=draft.epoch,
            sequence=order * RANKS,
            reason=reason,
        )
        self._log.publish(draft.document_id, Reply(notice=notice), lambda: None)
