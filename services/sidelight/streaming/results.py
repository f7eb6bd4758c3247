"""Computes the result for one cursor in a draft, from what is left of the last."""

import re
import time
from typing import Any

import xxhash

from sidelight.assistant.analysis import Resolution
from sidelight.assistant.api import Answer, Status, SuggestRequest, SuggestResponse
from sidelight.assistant.edition import Edition
from sidelight.assistant.inquiry import Inquiry
from sidelight.documents.memo import Memo
from sidelight.runtime.metrics import CACHE_LOOKUPS
from sidelight.runtime.wire import plain
from sidelight.streaming.live_draft import RANKS, Depth, LiveDraft
from sidelight.streaming.updates import LISTS
from sidelight.v1.edit_pb2 import About
from sidelight.v1.log_pb2 import MentionRun, Reply, Result

MISSES_A_TURN = 40  # about a tenth of a second, after which a long new draft lets others go first
# On a busy server, for a writer who never pauses: the seconds, and the characters that the cursor
# may move, before passages and headings follow.
OLDEST_PASSAGES, FARTHEST_PASSAGES = 30.0, 1000
ANSWERS = {
    Depth.MENTIONS: [Answer.MENTIONS],
    Depth.TOPICS: [Answer.MENTIONS, Answer.TOPICS],
    Depth.ALL: list(Answer),
}
OUTAGES = {Status.UNAVAILABLE: 0, Status.PARTIAL: 1}  # their ranks among one event's results
WORD = re.compile(r"[^ ,.]+")
HITS, MISSES = CACHE_LOOKUPS.labels("hit"), CACHE_LOOKUPS.labels("miss")


class Viewpoint:
    def __init__(self, edition: Edition, subscriber: str) -> None:
        self.edition, self._subscriber, self._memo = edition, subscriber, Memo()
        self._passages_time, self._passages_cursor = 0.0, 0
        self._runs: dict[Resolution, MentionRun] = {}
        self._ranked: tuple[LiveDraft, int] | None = None  # the draft and cursor of the topics
        self._latest: Reply | None = None

    def answer(
        self, draft: LiveDraft, cursor: int, depth: Depth, others_wait: bool = False
    ) -> Reply:
        """Decides how much to compute. Raises OutOfTurnError while a long draft is being read."""
        last = self._latest.result.about if self._latest else About()
        if self._latest and last.is_final and last.sequence // RANKS == draft.order:
            return self._latest
        if depth == Depth.TOPICS and self._has_only_stop_words_more(draft, cursor):
            return self._confirmation(draft)
        catches_up = depth == Depth.TOPICS and not others_wait and self._are_passages_old(cursor)
        if not self._latest or last.missing or catches_up:
            depth = Depth.ALL
        cursor = min(max(cursor, 0), len(draft.text or ""))
        response, inquiry = self._ask(draft, cursor, depth)
        if response.missing and depth < Depth.ALL:  # what the other stages can give comes at once
            depth = Depth.ALL
            response, inquiry = self._ask(draft, cursor, depth)
        self._memo.turn()
        self._latest = self._reply(draft, cursor, depth, response)
        self._add_mentions(self._latest.result, inquiry)
        return self._latest

    def failure(self, draft: LiveDraft) -> Reply:
        """So that the last result does not pass for an answer to this revision."""
        self._latest = None
        about = self._about(draft, 0) | {"status": Status.UNAVAILABLE}
        return Reply(result={"about": about, "subscriber": self._subscriber})

    def _ask(
        self, draft: LiveDraft, cursor: int, depth: Depth
    ) -> tuple[SuggestResponse, Inquiry | None]:
        text, memo = draft.text or "", self._memo
        request = SuggestRequest(
            text, draft.title, draft.source, cursor, list(draft.dismissed), answers=ANSWERS[depth]
        )
        memo.hits, memo.misses, memo.most_misses = 0, 0, MISSES_A_TURN
        try:
            return self.edition.timed.answer(request, memo)
        finally:
            HITS.inc(memo.hits)
            MISSES.inc(memo.misses)

    def _reply(
        self, draft: LiveDraft, cursor: int, depth: Depth, response: SuggestResponse
    ) -> Reply:
        """What was not computed at this depth comes from the last result, with its revision."""
        last = self._latest.result if self._latest else Result()
        about = self._about(draft, OUTAGES.get(response.status, 1 + depth)) | {
            "cursor": cursor,
            "topics_revision": last.about.topics_revision,
            "passages_revision": last.about.passages_revision,
            "is_final": depth == Depth.ALL and not response.missing,
            "status": response.status,
            "missing": response.missing,
        }
        result: dict[str, Any] = {name: getattr(last, name) for name in LISTS}
        known = Depth.ALL if response.status == Status.NOT_COVERED else depth
        if known >= Depth.TOPICS:
            result["topics"] = {"topics": plain(response.topics)}
            about["topics_revision"], self._ranked = draft.revision, (draft, cursor)
        if known == Depth.ALL:
            result["headings"] = {"headings": plain(response.headings)}
            result["sections"] = {"sections": plain(response.sections)}
            about["passages_revision"] = draft.revision
            self._passages_time, self._passages_cursor = time.monotonic(), cursor
        names = {"subscriber": self._subscriber, "subscribers": [name for name, _ in draft.cursors]}
        return Reply(result={"about": about, **names, **result})

    def _add_mentions(self, result: Result, inquiry: Inquiry | None) -> None:
        placed = inquiry.placed_resolutions() if inquiry else []
        self._runs = {each: self._runs.get(each) or _run_of(each) for _, each in placed}
        for start, resolution in placed:
            self._runs[resolution].start = start
            result.runs.append(self._runs[resolution])

    def _are_passages_old(self, cursor: int) -> bool:
        is_far = abs(cursor - self._passages_cursor) > FARTHEST_PASSAGES
        return is_far or time.monotonic() - self._passages_time > OLDEST_PASSAGES

    def _has_only_stop_words_more(self, draft: LiveDraft, cursor: int) -> bool:
        """Since topics were last ranked. No ranking looks at a word such as "the"."""
        if not (self._latest and self._ranked) or self._latest.result.about.missing:
            return False
        (before, start), text = self._ranked, draft.text or ""
        old, added = before.text or "", text[start:cursor]
        return (
            (before.epoch, before.dismissed) == (draft.epoch, draft.dismissed)
            and len(old) + len(added) == len(text)
            and not old[start - 1 : start].isalnum()
            and self.edition.assistant.stages.language.stop_words.issuperset(WORD.findall(added))
            and text.startswith(old[:start])
            and text.endswith(old[start:])
        )

    def _confirmation(self, draft: LiveDraft) -> Reply:
        """The same topics, for a later revision. The mentions keep theirs."""
        reply = Reply()
        reply.CopyFrom(self._latest or reply)
        about = reply.result.about
        about.sequence = draft.order * RANKS + 1 + Depth.TOPICS
        about.topics_revision = draft.revision
        about.event_id, about.is_final, self._latest = draft.event_id, False, reply
        return reply

    def _about(self, draft: LiveDraft, rank: int) -> dict[str, Any]:
        """Any worker gives the same number to the same result, so a takeover keeps the order."""
        return {
            "document_id": draft.document_id,
            "sequence": draft.order * RANKS + rank,
            "epoch": draft.epoch,
            "revision": draft.revision,
            "event_id": draft.event_id,
            "collection": self.edition.assistant.collection,
            "version": self.edition.index.version,
        }


def _run_of(resolution: Resolution) -> MentionRun:
    run = MentionRun(mentions=[vars(mention) for mention in resolution.mentions])
    run.key = xxhash.xxh3_64_intdigest(run.SerializeToString())
    return run
