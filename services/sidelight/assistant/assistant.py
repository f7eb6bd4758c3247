"""Answers a writer's request: checks it, and decides what there is to say."""

from dataclasses import dataclass, field, replace

import numpy as np

from sidelight.assistant import api
from sidelight.assistant.api import (
    Answer,
    LookupRequest,
    LookupResponse,
    Status,
    SuggestRequest,
    SuggestResponse,
)
from sidelight.assistant.inquiry import Inquiry
from sidelight.assistant.stages import NUMBERS, WEIGHTS, Stages
from sidelight.candidates.api import CompleteRequest, DescribeRequest, Similar
from sidelight.documents.draft import Draft
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.memo import Memo
from sidelight.errors import BadInputError, StageDownError, TooLargeError
from sidelight.index.arrays import distinct
from sidelight.linker.api import SpotRequest

TOPICS, PASSAGES, HEADINGS, COMPLETIONS = 10, 3, 5, 50
LEAST_COVERAGE = 0.5
LEAST_HEADING_SCORE = 0.15


@dataclass(frozen=True)
class Assistant:
    stages: Stages
    collection: str
    methods: list[str] = field(default_factory=list)  # for requests that name none
    licence: str = ""

    def suggest(self, request: SuggestRequest) -> SuggestResponse:
        response, inquiry = self.answer(request, Memo())
        return replace(response, mentions=inquiry.mentions()) if inquiry else response

    def lookup(self, request: LookupRequest) -> LookupResponse:
        longest = max(map(len, [*request.names, request.prefix or ""]))
        if len(request.names) > api.MOST_RESULTS or longest > api.LONGEST_TITLE:
            most = f"{api.MOST_RESULTS} names of {api.LONGEST_TITLE:,} characters"
            raise TooLargeError(f"a lookup takes at most {most}")
        candidates, entities, described = self.stages.candidates, NUMBERS, []
        if request.names:
            entities = self.stages.linker.spot(
                SpotRequest([], request.names, to_resolve=False)
            ).named
        if request.prefix is not None:
            completions = candidates.complete(CompleteRequest(request.prefix, COMPLETIONS))
            entities = np.append(entities, completions.entities)
        if len(entities := distinct(entities[entities >= 0])):
            asked = DescribeRequest(entities, NUMBERS, Similar(NUMBERS, WEIGHTS), request.source)
            described = candidates.describe(asked).descriptions
        plain = [replace(each, because=[]) for each in described]
        return LookupResponse(self.collection, self.licence, plain)

    def answer(self, request: SuggestRequest, memo: Memo) -> tuple[SuggestResponse, Inquiry | None]:
        """All but the mentions, which grow with the draft. The inquiry has them, if any show."""
        draft = draft_of(request, memo)
        request = replace(request, methods=request.methods or self.methods)
        missing: list[str] = []
        while True:
            try:
                return self._answer(draft, request, memo, sorted(missing))
            except StageDownError as error:
                missing.append(error.stage)

    def _answer(
        self, draft: Draft, request: SuggestRequest, memo: Memo, missing: list[str]
    ) -> tuple[SuggestResponse, Inquiry | None]:
        if not draft.title and not any(stretch.blocks for stretch in draft.stretches):
            return SuggestResponse(Status.COMPLETE, self.collection), None
        wanted = set(request.answers or Answer)
        if "linker" in missing:  # topics would repeat what the draft says, and what was dismissed
            wanted -= {Answer.MENTIONS, Answer.TOPICS}
        headings = _or(request.max_headings, HEADINGS) * (Answer.HEADINGS in wanted)
        inquiry = Inquiry(self.stages.without(missing), draft, request, headings, memo)
        context = inquiry.survey.context
        if inquiry.survey.found.coverage < LEAST_COVERAGE:
            status = Status.NOT_COVERED if context.length or len(context.title) else Status.COMPLETE
            response = SuggestResponse(status, self.collection, missing=missing)
            return replace(response, status=Status.UNAVAILABLE) if missing else response, None
        has_mentions = Answer.MENTIONS in wanted and any(
            resolution.mentions for resolution in inquiry.survey.resolutions
        )
        topics, sections = [], []
        if Answer.TOPICS in wanted:
            topics = inquiry.shown_topics(_or(request.max_topics, TOPICS))
        if Answer.PASSAGES in wanted:
            sections = inquiry.shown_passages(_or(request.max_passages, PASSAGES))
        offered = [each for each in inquiry.shown_headings() if each.score >= LEAST_HEADING_SCORE]
        has_any = has_mentions or topics or sections or offered
        status = (
            Status.COMPLETE if not missing else Status.PARTIAL if has_any else Status.UNAVAILABLE
        )
        response = SuggestResponse(status, self.collection, [], topics, sections, offered, missing)
        return response, inquiry if has_mentions else None


def draft_of(request: SuggestRequest, memo: Memo | None = None) -> Draft:
    """Refuses a request that is out of range or past a limit."""
    _check(request)
    draft = read_markdown(request.text, memo=memo)
    if len(draft.outline) > api.MOST_HEADINGS:
        raise TooLargeError(f"the draft has more than {api.MOST_HEADINGS:,} headings")
    return replace(draft, title=request.title.strip() or draft.title)


def _or(count: int | None, default: int) -> int:
    return default if count is None else count


def _check(request: SuggestRequest) -> None:
    for name, size, limit in (
        ("the draft has more than {:,} characters", len(request.text), api.LONGEST_DRAFT),
        ("the title has more than {:,} characters", len(request.title), api.LONGEST_TITLE),
        ("exclude has more than {:,} names", len(request.exclude), api.MOST_EXCLUDED),
        (
            "a name in exclude has more than {:,} characters",
            max(map(len, request.exclude), default=0),
            api.LONGEST_TITLE,
        ),
    ):
        if size > limit:
            raise TooLargeError(name.format(limit))
    for name, value, most in (
        ("max_topics", request.max_topics, api.MOST_RESULTS),
        ("max_passages", request.max_passages, api.MOST_RESULTS),
        ("max_headings", request.max_headings, api.MOST_RESULTS),
        ("cursor", request.cursor, len(request.text)),
        ("min_confidence", request.min_confidence, 1),
    ):
        if value is not None and not 0 <= value <= most:
            raise BadInputError(f"{name} must be from 0 to {most}")
