"""Gathers what a draft's neighbourhood says for each entity: candidates, and their features."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np

from sidelight.candidates.api import Context
from sidelight.candidates.graph import EARLY, LATE, Graph, idf
from sidelight.candidates.neighbours import ROW, Neighbourhood
from sidelight.index.arrays import (
    among,
    best,
    best_places,
    columns,
    compiled,
    firsts,
    places_in,
    places_of,
)
from sidelight.index.entities import Entities
from sidelight.index.rows import Cells, Rows
from sidelight.index.table import ABSENT
from sidelight.index.types import Array, Floats, Ints

# Where candidates come from, and the share of them that each source may put forward.
SOURCES = {"similar": 0.7, "cooccurrence": 0.12, "paragraphs": 0.12, "embedding": 0.06}
VOTERS = 120
PROFILE = 3  # the first likenesses, which are compared over all the documents that link an entity
OF_PAGE = np.array(
    [
        [ROW[name]]
        for name in ("opening", "sentence", "mentions", "subject", "subject_terms", "section")
    ]
)
_ZERO = np.zeros(1, np.float32)
PARAGRAPH_KINDS = ("text", "mentions", "subject")


class Evidence:
    def __init__(
        self, graph: Graph, entities: Entities, near: Neighbourhood, trust: Floats, source: int
    ) -> None:
        """`trust` is the share of each neighbour's links that the draft is expected to make."""
        self._graph, self._entities, self._near, self._source = graph, entities, near, source
        order = best(trust, VOTERS)
        self.voters, self.trust = near.documents[order], trust[order]

    def candidates(self, count: int, covered: Ints, sources: Collection[str] = SOURCES) -> Ints:
        graph, near = self._graph, self._near
        by_text, by_mentions, by_subject = near.paragraphs
        recalled = near.likeness[ROW["embedding"], near.documents]
        ballots = {
            "cooccurrence": (graph.paragraph_links, by_mentions.numbers, by_mentions.weights**2),
            "paragraphs": (
                graph.paragraph_links,
                np.append(by_text.numbers, by_subject.numbers),
                np.append(by_text.weights, 0.5 * by_subject.weights) ** 2,
            ),
            "embedding": (graph.links, near.documents[recalled > 0], recalled[recalled > 0] ** 4),
            "similar": (graph.links, self.voters, self.trust**1.5),
        }
        taken, shares = covered.astype(np.int64), sum(SOURCES[source] for source in sources)
        for name in (name for name in SOURCES if name in sources):
            links, rows, weights = ballots[name]
            tally = links.sum(rows, weights, binary=True)
            entities, votes = tally.numbers, tally.weights
            if name == "similar":  # a similar document is itself a topic
                pages = self._entities.of_document[rows]
                entities = np.concatenate([entities, pages[pages != ABSENT]])
                votes = np.concatenate([votes, 3 * weights[pages != ABSENT]], dtype=np.float32)
            wanted = int(count * SOURCES[name] / shares)
            leaders = _elected(entities, votes, graph.topic_worth, taken, wanted * 5 // 4)
            if self._source != ABSENT:
                leaders = leaders[self._exists(leaders)]
            taken = np.concatenate([taken, leaders[:wanted]])
        return taken[len(covered) :]

    def linking(self, entities: Ints) -> Array:
        """How many documents link each entity, the source aside."""
        return self._others(self._graph.linkers, self._graph.links, entities)

    def _others(self, holders: Rows, held: Rows, entities: Ints) -> Array:
        sizes = holders.sizes(entities)
        return (
            sizes if self._source == ABSENT else sizes - (held.row_at(self._source, entities) > 0)
        )

    def idf(self, entities: Ints) -> Floats:
        return idf(np.maximum(self.linking(entities), 1), self._graph.linkers.width)

    def support(self, entities: Ints) -> dict[str, Array]:
        """The features that serve both to settle a mention and to rank a topic."""
        links = self._graph.links.cells(self.voters, entities)
        mentions = self._graph.mentions.cells(self.voters, entities)
        return self._support(entities, links, mentions, links.sums(self._ballots))

    def _support(
        self, entities: Ints, links: Cells, mentions: Cells, votes: Floats
    ) -> dict[str, Any]:
        graph, likeness, ballots = self._graph, self._near.likeness, self._ballots
        for_mentions = mentions.sums(ballots[:3])
        mean, most = graph.linkers.mean_and_max(entities, likeness[:PROFILE], self._source, 48)
        page = self._entities.page[entities]
        return {
            "link_votes": _log(votes[:3]),
            "mention_votes": _log(for_mentions),
            "early_votes": np.sqrt(links.sums(ballots[:2], links.values == EARLY)),
            "linking_habit": self._linking_habit,
            "top_trust": _log(self.trust.max(initial=0)),
            "link_share": votes[0],
            "linked_if_mentioned": (votes[0] + 0.005) / (for_mentions[0] + 0.02),
            "expected_links": _log(votes[0] * self.trust.sum()),
            "voters": np.log1p(np.bincount(links.columns, minlength=len(entities))),
            "best_voter": _log(links.most(self.trust)),
            "mean_likeness": _log(mean),
            "most_likeness": np.sqrt(most),
            "page_text": np.sqrt(likeness[ROW["text"], page]) * (page != ABSENT),
        }

    def features(self, entities: Ints, context: Context) -> Floats:
        graph, near = self._graph, self._near
        links, mentions = (m.cells(self.voters, entities) for m in (graph.links, graph.mentions))
        ballots, linking = self._ballots, self.linking(entities)
        votes = links.sums(ballots)
        is_late = graph.links.row_at(self._source, entities) == LATE
        mentioning = self._others(graph.mentioners, graph.mentions, entities)
        page = self._entities.page[entities]
        has_page = (page != ABSENT) & (page != self._source)
        in_draft = places_in(entities, context.entities)
        features = {
            **self._support(entities, links, mentions, votes),
            "votes": _log(votes[3:]),
            "late_votes": _log(links.sums(ballots[:2], links.values == LATE)),
            "first_voters": links.sums(np.eye(3, len(self.voters)), links.values / LATE),
            "repeated_mentions": _log(mentions.sums(ballots[:1], np.sqrt(mentions.values))),
            "share_of_linkers": np.bincount(links.columns, minlength=len(entities)) / (linking + 1),
            "linking": np.log1p(linking),
            "idf": idf(np.maximum(linking, 1), graph.linkers.width),
            "link_rate": np.log((linking + 1) / (mentioning + 1)),
            "late_rate": (graph.late_linkers[entities] - is_late + 0.6) / (linking + 1),
            "has_page": has_page,
            "page_trust": _log(_at(self.trust, places_in(page, self.voters))),
            "page_likeness": np.sqrt(near.likeness[OF_PAGE, page]) * has_page,
            "may_be_mentioned": np.sqrt(_at(context.weights, in_draft)),
            "may_be_subject": _at(context.as_subject, in_draft),
            **self._paragraph_features(entities),
            **self._name_features(entities, context),
            "of_draft": near.of_draft,
            "total_trust": _log(self.trust.sum()),
        }
        return columns(features, len(entities))

    @cached_property
    def _ballots(self) -> Floats:
        """[ballots, voters]: each row weighs the voters in its own way, and sums to 1."""
        weights = np.empty((2 + len(ROW), len(self.voters)), np.float32)
        weights[0], weights[1] = self.trust, self.trust**2 * self.trust
        np.square(self._near.likeness.take(self.voters, 1), out=weights[2:])
        weights /= weights.sum(axis=1, keepdims=True) + 1e-12
        return weights

    @cached_property
    def _linking_habit(self) -> float:
        """How much of what the voters mention they also link."""
        links, mentions = self._graph.links, self._graph.mentions
        return float(
            self._ballots[0] @ (links.sizes(self.voters) / (mentions.sizes(self.voters) + 1))
        )

    def _exists(self, entities: Ints) -> Array:
        """Without the source, which is also no topic for itself."""
        page, linking = self._entities.page[entities], self.linking(entities)
        is_source = (page == self._source) & (page != ABSENT)
        is_known = (linking > 0) | (page != ABSENT)
        return np.asarray(is_known & ~is_source & (linking >= self._graph.least_linkers))

    def _paragraph_features(self, entities: Ints) -> dict[str, Array]:
        features = {}
        for kind, found in zip(PARAGRAPH_KINDS, self._near.paragraphs, strict=True):
            links = self._graph.paragraph_links.cells(found.numbers, entities)
            crowding = np.sqrt(self._graph.paragraph_links.sizes(found.numbers) + 1)
            squares = found.weights**2
            features[f"paragraph_{kind}_votes"] = _log(
                links.sums(np.array([squares, squares / crowding]))
            )
            features[f"paragraph_{kind}_best"] = np.sqrt(links.most(found.weights))
        return features

    def _name_features(self, entities: Ints, context: Context) -> dict[str, Array]:
        graph, query = self._graph, self._near.query
        positions, owners = graph.name_terms.positions(entities)
        terms = graph.name_terms.items[positions]
        rarity = idf(graph.text.postings.sizes(terms), graph.linkers.width)
        rarity /= math.log(graph.linkers.width + 1)
        in_draft = _at(query.weights, places_in(terms, query.numbers))
        lead = graph.text.terms.get(np.concatenate([context.title, context.opening[:16]]))
        of_terms = [
            np.ones_like(rarity),
            rarity,
            rarity * (in_draft > 0),
            in_draft,
            rarity * among(terms, lead),
        ]
        names = Cells(np.arange(len(terms)), owners, rarity, len(entities))
        size, total, shared, weight, in_lead = names.sums(np.array(of_terms))
        return {
            "name_terms": np.log1p(size),
            "name_shared": shared,
            "name_missing": total - shared,
            "name_share": shared / (total + 0.01),
            "name_weight": np.sqrt(weight),
            "name_in_lead": in_lead / (total + 0.01),
        }


@compiled
def _elected(entities: Ints, votes: Floats, worth: Floats, taken: Ints, count: int) -> Ints:
    """Best first, and each once."""
    scores = votes * worth[entities] * (places_of(entities, taken) < 0)
    leaders = entities[best_places(scores, count)]
    return leaders[firsts(leaders)]


def _at(values: Floats, places: Ints) -> Floats:
    """0 at place -1."""
    return np.concatenate([values, _ZERO])[places]


def _log(values: Array) -> Array:
    return np.log(values + 1e-3)
