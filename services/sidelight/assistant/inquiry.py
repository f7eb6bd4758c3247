"""One draft's way through the four stages, whether they are in this process or behind gRPC."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sidelight.assistant.analysis import Resolution
from sidelight.assistant.api import Answer, SuggestRequest, Topic
from sidelight.assistant.selection import (
    Meanings,
    meanings_of,
    select_headings,
    select_passages,
    select_topics,
)
from sidelight.assistant.stages import Stages
from sidelight.assistant.survey import Survey
from sidelight.candidates.api import DescribeRequest, Description, Heading
from sidelight.documents.draft import Draft
from sidelight.documents.memo import Memo
from sidelight.documents.model import Mention
from sidelight.errors import BadInputError
from sidelight.index.arrays import among, best
from sidelight.index.methods import DEFAULT, METHODS, PASSAGE_METHODS, TOPIC_METHODS, find_method
from sidelight.index.rows import Weighted
from sidelight.index.topic_models import RankRequest, TopicQuery
from sidelight.index.types import Ints
from sidelight.linker.api import SpotRequest
from sidelight.passages.api import PassagesRequest, SectionPassages
from sidelight.runtime.deadline import time_left
from sidelight.scorer.api import ScoreRequest

LEAST_TOPIC_SHARE = 0.02  # of the best topic's score
SURE_COVERAGE = 0.9  # below it, topics show only if the best of them is likely enough:
LEAST_BEST_TOPIC = 0.06  # of the score that the rarest candidate would have if it were certain
MOST_MENTIONED = 100  # that a trained method or a reason draws on
MOST_KNOWN_NAMES = 1000


class Inquiry:
    """A stage is called when its answer is first needed."""

    def __init__(
        self,
        stages: Stages,
        draft: Draft,
        request: SuggestRequest,
        headings: int = 0,
        memo: Memo | None = None,
    ) -> None:
        self._stages, self._draft, self._request = stages, draft, request
        self._headings, self._memo = headings, memo or Memo()
        self._method = method_for(request.methods, TOPIC_METHODS)
        if self._method != DEFAULT and request.answers:  # the paper's models read the mentions
            request = replace(request, answers=[*request.answers, Answer.MENTIONS])
        self.survey = Survey(stages, draft, request, 2 * headings, self._memo)
        self._meanings: dict[int, Meanings] = self._memo((stages, request.source), dict)

    def placed_resolutions(self) -> list[tuple[int, Resolution]]:
        """Each stretch's mentions, with the offset that theirs count from."""
        return list(zip(self._draft.starts, self.survey.resolutions, strict=True))

    def mentions(self) -> list[Mention]:
        return [
            replace(m, start=start + m.start, end=start + m.end) if start else m
            for start, resolution in self.placed_resolutions()
            for m in resolution.mentions
        ]

    def ranked_topics(self, count: int) -> Weighted:
        survey, stages = self.survey, self._stages
        found, mentioned = survey.found, survey.mentioned
        time_left()
        if self._method != DEFAULT:
            stage = stages.scorer if METHODS[self._method].stage == "scorer" else stages.candidates
            terms = np.append(survey.context.title, survey.context.opening)
            covered = np.append(survey.covered, mentioned)
            query = TopicQuery(self._method, terms, mentioned[:MOST_MENTIONED], covered, count)
            return stage.rank(RankRequest(query)).ranking
        if not len(found.entities):
            return Weighted(found.entities, found.idf)
        request = ScoreRequest(found.features, found.idf)
        scores = self._memo((stages, found), stages.scorer.score, request).scores
        order = best(scores * ~among(found.entities, mentioned), count)
        return Weighted(found.entities[order], scores[order])

    def describe(self, entities: Ints, names_only: bool = False) -> list[Description]:
        mentioned, similar = self.survey.mentioned[:MOST_MENTIONED], self.survey.found.similar
        request = DescribeRequest(entities, mentioned, similar, self._request.source, names_only)
        return self._stages.candidates.describe(request).descriptions

    def shown_topics(self, count: int) -> list[Topic]:
        survey, ranked = self.survey, self.ranked_topics(2 * count + 10)
        top = ranked.weights.max(initial=0)
        is_doubtful = self._method == DEFAULT and survey.found.coverage < SURE_COVERAGE
        if is_doubtful and top < LEAST_BEST_TOPIC * survey.found.idf.max(initial=0):
            return []
        fits = ranked.weights >= LEAST_TOPIC_SHARE * top
        entities, scores = ranked.numbers[fits], ranked.weights[fits]
        covered = np.append(survey.mentioned, survey.excluded)
        places = select_topics(self._meanings_of(entities), covered, count)
        chosen = entities[places]
        key = self._stages, survey.found, chosen.tobytes(), survey.mentioned.tobytes()
        return [
            Topic(about.entity, float(score), about.sentence, about.url, about.because)
            for about, score in zip(
                self._memo(key, self.describe, chosen), scores[places], strict=True
            )
        ]

    def shown_headings(self) -> list[Heading]:
        found, present = self.survey.found, self.survey.summary.heading_terms
        chosen = self._memo(
            (found, *present), select_headings, found.headings, present, self._stages.language
        )
        return chosen[: self._headings]

    def shown_passages(self, count: int) -> list[SectionPassages]:
        survey, title = self.survey, self._draft.title
        request = PassagesRequest(
            title=title,
            opening=survey.context.opening,
            similar_documents=survey.found.similar.documents,
            similar_weights=survey.found.similar.weights,
            sections=survey.sections(),
            count=4 * count + 12,
            source=self._request.source,
            method=method_for(self._request.methods, PASSAGE_METHODS),
        )
        time_left()
        ranked = self._stages.passages.find(request).sections
        return select_passages(
            ranked, title, survey.summary.terms, self._request.exclude, count, self._stages.language
        )

    def _meanings_of(self, entities: Ints) -> list[Meanings]:
        known = self._meanings
        if len(known) > MOST_KNOWN_NAMES:
            known.clear()
        new = np.array([entity for entity in entities.tolist() if entity not in known], np.int64)
        if len(new):
            names = [about.entity for about in self.describe(new, names_only=True)]
            spots = self._stages.linker.spot(
                SpotRequest(names, [], self._request.source, False)
            ).spots
            known.update(
                zip(
                    new.tolist(), meanings_of(new, names, spots, self._stages.language), strict=True
                )
            )
        return [known[entity] for entity in entities.tolist()]


def method_for(names: list[str], kind: Collection[str]) -> str:
    """Of the methods that a request names, the one for topics, or the one for passages."""
    for name in set(names) - {DEFAULT}:
        find_method(name)
    fitting = {name for name in names if name in kind}
    if len(fitting) > 1:
        raise BadInputError("name one method for topics and one for passages, at most")
    return min(fitting, default=DEFAULT)
