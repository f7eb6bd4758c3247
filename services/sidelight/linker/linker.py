"""The linker: phrases from the collection, and a classifier that chooses between meanings."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from sidelight.documents.language import ENGLISH, language_named
from sidelight.index.arrays import columns, compiled
from sidelight.index.entities import Entities
from sidelight.index.folder import Index
from sidelight.index.parts import assemble
from sidelight.index.perceptron import Perceptron
from sidelight.index.store import Store
from sidelight.index.table import ABSENT
from sidelight.index.types import Flags, Floats, Ints
from sidelight.index.weights import weights_of
from sidelight.linker.api import (
    CONTEXT_FIT,
    ResolveRequest,
    ResolveResponse,
    SpotRequest,
    SpotResponse,
)
from sidelight.linker.phrases import Phrases
from sidelight.linker.spotting import Tokens, find_spots

CONTEXT_POWER = 0.8
FEW_LINKS = 4  # a document


class PhraseLinker:
    def __init__(self, index: Index) -> None:
        self._index, self._language = index, language_named(index.manifest.language)
        self._store = index.part("documents", Store)
        self._entities = index.part("entities", Entities)
        self._phrases = index.part("phrases", Phrases)
        # The classifier learned from English, and without links it has little but the wording.
        has_few_links = self._phrases.links_per_document < FEW_LINKS
        self._goes_by_titles = has_few_links and self._language is not ENGLISH

    @cached_property
    def _classifier(self) -> Perceptron:
        return assemble(Perceptron, weights_of("mentions", self._index))

    def warm_up(self) -> None:
        spots = self.spot(SpotRequest([self._store.paragraph(0).text[:2000]], ["a"])).spots
        self._classifier(self._classifier.mean[None])
        self.resolve(ResolveRequest(spots, spots.start, spots.features[:, :0], spots.start < 0, 0))

    def spot(self, request: SpotRequest) -> SpotResponse:
        tokens = Tokens(request.paragraphs, self._language)
        source = self._store.find(request.source)
        spots = find_spots(tokens, self._phrases, self._entities, source, request.to_resolve)
        named = np.array([self._entities.find(name) for name in request.names], np.int64)
        return SpotResponse(spots, tokens.terms(), named, self._names(named))

    def resolve(self, request: ResolveRequest) -> ResolveResponse:
        spots = request.spots
        if request.support.shape[1]:
            confidence = _shared_by_context(
                self._classifier(mention_features(request))[:, 0], request
            )
        else:  # the candidates stage is down
            confidence = spots.prior.copy()
        confidence[request.certain] = 1
        is_plain_name = spots.names_it & (spots.prior >= request.least_prior)
        if request.least_prior < math.inf and self._goes_by_titles:
            has_page = self._entities.page[np.maximum(spots.entity, 0)] != ABSENT
            is_plain_name |= spots.names_it & has_page
        likely = np.flatnonzero((confidence >= request.least_confidence) | is_plain_name)
        start = request.offset[likely]
        end = start + spots.end[likely] - spots.start[likely]
        order = np.lexsort((start - end, -confidence[likely]))
        rows = likely[_without_overlap(start, end, order)]
        return ResolveResponse(rows, confidence[rows], self._names(spots.entity[rows]))

    def _names(self, entities: Ints) -> list[str]:
        return [self._entities.names.text(e) if e >= 0 else "" for e in entities.tolist()]


def mention_features(request: ResolveRequest) -> Floats:
    """Each spot's own features, those of its place in the draft, and its entity's support."""
    spots, offset = request.spots, request.offset
    _, first, entity, repeats = np.unique(spots.entity, True, True, True)
    strongest = np.zeros(len(first), np.float32)
    np.maximum.at(strongest, entity, spots.prior)
    in_draft: dict[str, Any] = {
        "offset": np.log1p(offset),
        "first_offset": np.log1p(offset[first][entity]),
        "is_first": offset[first][entity] == offset,
        "repeats": np.log(repeats[entity]),
        "strongest_prior": np.sqrt(strongest[entity]),
        "is_strongest": strongest[entity] == spots.prior,
        "draft_length": np.log1p(offset.max(initial=0)),
        "usual_prior": spots.prior.sum() / (offset.max(initial=0) + 100) * 50,
    }
    # A word that came earlier, in a longer name or in the subject's, is seldom linked again.
    _, earliest, word = np.unique(spots.edges, return_index=True, return_inverse=True)
    for side, introduced in enumerate(offset[earliest // 2][word.reshape(-1, 2)].T):
        in_draft[f"word_{side}_offset"] = np.log1p(introduced)
        in_draft[f"word_{side}_is_fresh"] = introduced >= offset
    return np.hstack([spots.features, columns(in_draft, len(offset)), request.support])


def _shared_by_context(confidence: Floats, request: ResolveRequest) -> Floats:
    """Moves confidence between one span's meanings, towards the one that fits the draft.

    The classifier sees each meaning alone, and in a small collection it leans on the commonest.
    """
    spots, offset = request.spots, request.offset
    is_known = spots.entity >= 0
    span = np.cumsum((np.diff(offset, prepend=-1) != 0) | (np.diff(spots.end, prepend=-1) != 0))
    weights = confidence * np.exp(CONTEXT_POWER * request.support[:, CONTEXT_FIT]) * is_known
    scale = np.bincount(span, confidence * is_known) / (np.bincount(span, weights) + 1e-30)
    return np.where(is_known, np.minimum(weights * scale[span], 0.999), confidence).astype(
        np.float32
    )


@compiled
def _without_overlap(start: Ints, end: Ints, order: Ints) -> Flags:
    """Takes spans in the given order, passing over any that touches one already taken."""
    kept = np.zeros(len(start), np.bool_)
    taken = np.zeros(end.max() if len(end) else 0, np.bool_)
    for span in order:
        if not taken[start[span] : end[span]].any():
            kept[span] = True
            taken[start[span] : end[span]] = True
    return kept
