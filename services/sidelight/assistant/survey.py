"""A draft as the linker and the search see it, at a cost that its length hardly changes.

The stretch at the cursor is the focus. Every other stretch is settled by a search of its own, which
is kept until its text changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sidelight.assistant.analysis import Analysis, Resolution
from sidelight.assistant.api import Answer, SuggestRequest
from sidelight.assistant.context import OPENING_TERMS, Summary, context_of, merged
from sidelight.assistant.stages import NUMBERS, Stages
from sidelight.candidates.api import SearchRequest, SearchResponse
from sidelight.documents.draft import Draft, HeadingPath
from sidelight.documents.memo import Memo
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import distinct
from sidelight.index.rows import Lists
from sidelight.index.types import Floats, Ints
from sidelight.linker.api import SpotRequest
from sidelight.passages.api import Section
from sidelight.runtime.deadline import time_left

CANDIDATES = 160


@dataclass(frozen=True, eq=False)
class _Settled:
    summary: Summary
    terms: Lists
    resolution: Resolution


class Survey:
    def __init__(
        self, stages: Stages, draft: Draft, request: SuggestRequest, headings: int, memo: Memo
    ) -> None:
        self._stages, self._draft, self._request, self._memo = stages, draft, request, memo
        self._headings, self._confidence, source = headings, request.min_confidence, request.source
        self._wants_topics = not request.answers or Answer.TOPICS in request.answers
        self._resolves = not request.answers or Answer.MENTIONS in request.answers
        # What every memo key below shares.
        self._given = memo(
            (stages.linker, stages.candidates, source, self._confidence, self._resolves), object
        )
        self._focus, self._block = (
            (0, -1) if request.cursor is None else draft.place_of(request.cursor)
        )
        time_left()
        given = draft.stretches[self._focus], draft.title, self._focus == 0
        self.analysis = memo(
            (self._given, *given),
            Analysis,
            *given,
            stages.linker,
            stages.language,
            source,
            self._resolves,
        )
        subject = self.analysis.subject.tobytes()
        self._others = [
            memo((self._given, stretch, subject), self._settle, n)
            for n, stretch in enumerate(draft.stretches)
            if n != self._focus
        ]
        before, after = self._others[: self._focus], self._others[self._focus :]
        self._sides = [memo(tuple(side), _joined, side) for side in (before, after) if side]
        self._section = self.analysis.section_at(self._block)
        parts = [summary for summary, _ in self._sides]
        parts.insert(bool(before), self.analysis.summary(self._section))
        at_cursor = self.analysis.terms_in(self._section)
        self.context, self.summary = context_of(parts, self.analysis.terms[0], at_cursor, source)
        exclude = tuple(request.exclude)
        self.excluded, self._excluded_headings = memo((self._given, exclude), self._exclusions)
        self.covered = np.append(self.summary.covered, self.excluded)

    @cached_property
    def found(self) -> SearchResponse:
        time_left()
        request = SearchRequest(
            self.context,
            self.analysis.doubtful,
            self.covered,
            max(CANDIDATES, 4 * (self._request.max_topics or 0)) * self._wants_topics,
            self._headings,
            np.append(self.summary.headings, self._excluded_headings),
            self._resolves,
        )
        # A word such as "the" changes nothing that a search depends on.
        values = (*vars(self.context).values(), *list(vars(request).values())[1:])
        key = tuple(v.tobytes() if isinstance(v, np.ndarray) else v for v in values)
        return self._memo((self._given, key), self._stages.candidates.search, request)

    @cached_property
    def resolutions(self) -> list[Resolution]:
        """Of each stretch."""
        found, others = self.found, [other.resolution for other in self._others]
        key = self._given, self.analysis, found
        here = self._memo(key, self._resolve, self.analysis, found.support)
        return [*others[: self._focus], here, *others[self._focus :]]

    @cached_property
    def mentioned(self) -> Ints:
        """Those in the focus come first."""
        here = distinct(self.resolutions[self._focus].entities)
        return np.concatenate([here, *(entities for _, entities in self._sides)])

    def sections(self) -> list[Section]:
        """The one at the cursor, or else one for each heading path, or else the lead."""
        analysis, draft = self.analysis, self._draft
        if self._block >= 0:
            path, _ = next(p for n, p in enumerate(draft.walk(self._focus)) if n == self._block)
            first = self._section.start + (analysis.blocks[self._section.start - 1].level > 0)
            text = analysis.terms_in(range(first, self._section.stop))
            return [Section(list(path), text[-OPENING_TERMS:])]
        lists = [analysis.terms, *(other.terms for other in self._others)]
        of_blocks = (terms[n] for terms in lists for n in range(1, len(terms)))
        texts: dict[HeadingPath, list[Keys]] = {}
        for (path, block), terms in zip(draft.walk(), of_blocks, strict=True):
            texts.setdefault(path, []).append(terms[: 0 if block.level else None])
        if len(texts) > 1:
            texts.pop((), None)
        return [
            Section(list(path), np.concatenate(terms)[:OPENING_TERMS])
            for path, terms in (texts or {(): [analysis.terms[0][:0]]}).items()
        ]

    def _settle(self, number: int) -> _Settled:
        """It depends on the title's entity and not its words, which change with each keystroke."""
        time_left()
        source, subject = self._request.source, self.analysis.subject
        stretch = self._draft.stretches[number]
        analysis = Analysis(
            stretch, "", False, self._stages.linker, self._stages.language, source, self._resolves
        )
        summary, nothing = analysis.summary(), analysis.terms[0]
        if not self._resolves:
            return _Settled(summary, analysis.terms, analysis.likely())
        signals = np.tile(np.array([[1], [0], [1]], np.float32), len(subject))
        of_title = replace(
            summary, terms=nothing, entities=subject, signals=signals, counts=np.ones(len(subject))
        )
        context, _ = context_of([of_title, summary], nothing, nothing, source)
        request = SearchRequest(context, analysis.doubtful, NUMBERS, 0, 0, nothing)
        support = self._stages.candidates.search(request).support
        return _Settled(summary, analysis.terms, self._resolve(analysis, support))

    def _resolve(self, analysis: Analysis, support: Floats) -> Resolution:
        if not self._resolves:
            return analysis.likely()
        time_left()
        request = analysis.resolve_request(support, self.analysis.subject, self._confidence)
        return analysis.resolution(self._stages.linker.resolve(request))

    def _exclusions(self) -> tuple[Ints, Keys]:
        names, source = self._request.exclude, self._request.source
        named = (
            self._stages.linker.spot(SpotRequest([], names, source, False)).named
            if names
            else NUMBERS
        )
        return named[named >= 0], keys_of([self._stages.language.fold(name) for name in names])


def _joined(settled: Sequence[_Settled]) -> tuple[Summary, Ints]:
    """Their summary, and the entities that they mention."""
    summary = merged([each.summary for each in settled])
    mentioned = distinct(np.concatenate([each.resolution.entities for each in settled]))
    return replace(summary, covered=np.unique(summary.covered)), mentioned
