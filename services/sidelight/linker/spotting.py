"""Finds every phrase that could be a mention, with what its paragraph alone says about it."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from sidelight.documents.language import ENGLISH, Language
from sidelight.documents.words import Forms, Keys, Shape, keys_of, split_with_spans
from sidelight.index.arrays import among, columns, compiled
from sidelight.index.entities import Entities
from sidelight.index.rows import Lists, starts_of
from sidelight.index.table import ABSENT
from sidelight.index.types import Array, Flags, Floats, Ints
from sidelight.linker.api import Spots
from sidelight.linker.namesakes import outmatched
from sidelight.linker.new_names import find_new_names
from sidelight.linker.phrases import ANCHOR, PAGE_NAME, Phrases, find_phrases

LEAST_PRIOR = 0.002
LEAST_RED_LINKS = 0.1  # below this share, a collection is not one that links unwritten pages
TELLING_NEIGHBOURS = keys_of(["\n", ".", ",", "(", ")", '"', "of", "the"])


class Tokens:
    """The tokens of several paragraphs, end to end, each closed by a line end."""

    def __init__(self, paragraphs: list[str], language: Language) -> None:
        self.paragraphs, self.language = paragraphs, language
        split = [split_with_spans(paragraph + "\n") for paragraph in paragraphs or [""]]
        self.forms: Forms = language.forms_of([token for tokens, _, _ in split for token in tokens])
        self.edges = starts_of([len(tokens) for tokens, _, _ in split])
        self.start = np.concatenate([starts for _, starts, _ in split])
        self.end = np.concatenate([ends for _, _, ends in split])
        self.in_term = self.forms.in_term
        self.terms_before = starts_of(self.in_term)
        self.capitals_before = starts_of(self.forms.shape == Shape.CAPITAL.value)

    def text_of(self, place: Ints) -> str:
        paragraph, first, end, _ = place.tolist()
        return str(self.paragraphs[paragraph][self.start[first] : self.end[end - 1]])

    def terms(self) -> Lists:
        return Lists(starts_of(self.forms.term != 0)[self.edges], self.forms.terms)


@dataclass(frozen=True)
class _Readings:
    """One row for each span and entity."""

    places: Ints  # as `find_phrases` gives them
    keys: Keys
    entity: Ints
    is_name: Flags
    has_page: Flags
    names_page: Flags
    linking: Floats

    def take(self, rows: Ints) -> Self:
        return type(self)(*(column.take(rows, 0) for column in vars(self).values()))


def find_spots(
    tokens: Tokens, phrases: Phrases, entities: Entities, source: int, to_resolve: bool
) -> Spots:
    read = _known(tokens, phrases, entities, source)
    shows_names = not tokens.language.capitalises_nouns
    if to_resolve and shows_names and phrases.red_links >= LEAST_RED_LINKS:
        read = _with_new_names(read, tokens)
    counts = phrases.folded.lookup(read.keys[:, 0], read.entity, source)
    is_likely = counts[2] >= LEAST_PRIOR * np.maximum(counts[0], 1)
    (keep,) = (read.is_name | (read.entity < 0) | is_likely).nonzero()
    read, (seen, linked, meant) = read.take(keep), (count[keep] for count in counts)
    seen_exact, linked_exact, meant_exact = phrases.exact.lookup(
        read.keys[:, 1], read.entity, source
    )
    prior = (meant_exact + (meant + 0.2 * read.is_name) / (seen + 1.5)) / (seen_exact + 1.5)
    prior = np.maximum(prior, phrases.unlinked_prior(seen) * read.names_page).astype(np.float32)
    commonness = (meant + 0.5 * read.is_name) / (linked + 0.5)
    paragraph, first, end, _ = read.places.T.copy()
    names_it = read.is_name | ((commonness > 0.5) & (prior > 0.05))
    edges = tokens.forms.folded[read.places[:, 1:3] - (0, 1)]
    spans = paragraph, tokens.start[first], tokens.end[end - 1]
    spots = partial(Spots, *spans, read.entity, prior, names_it, edges)
    if not to_resolve:
        return spots(columns({}, len(prior)))
    seen_early, linked_early, meant_early = phrases.opening.lookup(
        read.keys[:, 1], read.entity, source
    )
    seen_early *= linked_early > 0
    # A phrase that only the source knows must look like one that nothing knows.
    is_known = (read.entity >= 0) | (linked > 0)
    features = {
        "prior": prior,
        "log_prior": np.log(prior + 1e-4),
        "commonness": commonness,
        "link_rate": np.log((linked + 0.05) / (seen * is_known + 1)),
        "seen": np.log1p(seen * is_known),
        "linked": np.log1p(linked),
        "meant": np.log1p(meant),
        "exact_commonness": (meant_exact + commonness) / (linked_exact + 1),
        "exact_link_rate": np.log((linked_exact + 0.05) / (seen_exact * (linked_exact > 0) + 1)),
        "exact_seen": np.log1p(seen_exact * (linked_exact > 0)),
        "exact_meant": np.log1p(meant_exact),
        "opening_prior": (meant_early + 2 * prior) / (seen_early + 2),
        "opening_seen": np.log1p(seen_early),
        "opening_meant": np.log1p(meant_early),
        "linking": np.log1p(read.linking),
        "share_of_anchors": meant / (read.linking + 1),
        "is_new": read.entity < 0,
        "is_name": read.is_name,
        "has_page": read.has_page,
        "names_page": read.names_page,
        **_wording(tokens, first, end, phrases),
        **dict(zip(RIVALS, np.sqrt(_rivals(first, end, prior)).T, strict=True)),
        "links_per_document": np.log1p(phrases.links_per_document),
        "documents": np.log(len(phrases.linked_by)),
    }
    return spots(columns(features, len(prior)))


def _known(tokens: Tokens, phrases: Phrases, entities: Entities, source: int) -> _Readings:
    table, forms = phrases.folded.rows, tokens.forms
    places, keys = find_phrases(forms.folded, forms.exact, tokens.edges, table.keys, table.values)
    telling = np.flatnonzero(_could_be_names(tokens, places, keys[:, 1], phrases))
    meanings, match = phrases.meanings.positions(places[telling, 3])
    match = telling[match]
    entity, kind = phrases.meanings.items[meanings].astype(np.int64), phrases.kinds[meanings]
    linking, page = phrases.linking[entity], entities.page[entity]
    if source != ABSENT:
        linking = linking - among(entity, phrases.linked_by[source])
    has_page = (page != ABSENT) & (page != source)
    is_name = (kind != ANCHOR) & (has_page | (linking > 0))
    names_page = has_page & (kind == PAGE_NAME)
    if tokens.language is not ENGLISH:  # whose names differ in number at most
        fits = ~outmatched(
            match, entity, lambda n: tokens.text_of(places[n]), entities, tokens.language
        )
        is_name, names_page = is_name & fits, names_page & fits
    return _Readings(
        places.take(match, 0), keys.take(match, 0), entity, is_name, has_page, names_page, linking
    )


def _could_be_names(tokens: Tokens, places: Ints, exact: Keys, phrases: Phrases) -> Flags:
    first, end = places[:, 1], places[:, 2]
    has_capital = tokens.capitals_before[end] > tokens.capitals_before[first]
    # Stop words alone are a name only in capitals: "The Who" and "US", but not "it".
    is_telling = tokens.terms_before[end] > tokens.terms_before[first]
    if tokens.language.capitalises_nouns:  # "fliegen" is a verb, and no form of "Fliege"
        is_telling &= phrases.exact.rows.get(exact) >= 0
    # One character is a name only as a word of its own: 水 is water, but not in 水平.
    inside = tokens.forms.shape == Shape.INSIDE.value
    is_fragment = (end - first == 1) & (inside[first] | inside[end])
    return np.asarray((has_capital | is_telling) & ~is_fragment)


def _with_new_names(known: _Readings, tokens: Tokens) -> _Readings:
    """A new name's entity is a negative number, the same wherever the name stands."""
    places, keys = find_new_names(tokens.forms, tokens.end - tokens.start, tokens.edges)
    fresh = ~among(keys[:, 0], known.keys[known.is_name, 0])
    entity, nothing = -2 - (keys[:, 1] >> np.uint64(2)).astype(np.int64), np.zeros(len(keys), bool)
    new = _Readings(places, keys, entity, nothing, nothing, nothing, nothing.astype(np.float32))
    pairs = zip(vars(known).values(), vars(new.take(np.flatnonzero(fresh))).values(), strict=True)
    both = _Readings(*map(np.concatenate, pairs))
    return both.take(np.lexsort((both.places[:, 2], both.places[:, 1])))


def _wording(tokens: Tokens, first: Ints, end: Ints, phrases: Phrases) -> dict[str, Array]:
    forms, habits = tokens.forms, phrases.habits.of(tokens.forms.exact)
    features = {
        "tokens": np.log(end - first),
        "characters": np.log(tokens.end[end - 1] - tokens.start[first]),
        "terms": (tokens.terms_before[end] - tokens.terms_before[first]) / (end - first),
        "capitals": (tokens.capitals_before[end] - tokens.capitals_before[first]) / (end - first),
        "place_in_paragraph": np.log1p(tokens.start[first]),
    }
    marks = starts_of(forms.shape == Shape.PUNCTUATION.value)
    features["punctuation"] = np.minimum(marks[end] - marks[first], 2)
    kinds = {
        "capital": forms.shape == Shape.CAPITAL.value,
        "number": forms.shape == Shape.NUMBER.value,
        "term": tokens.in_term,
    }
    for side, at in (("before", first - 1), ("first", first), ("last", end - 1), ("after", end)):
        features |= {f"{side}_{name}": values[at] for name, values in (kinds | habits).items()}
    for side, at in (("before", first - 1), ("after", end)):
        beside = forms.folded[at] == TELLING_NEIGHBOURS[:, None]
        features |= {f"{side}_mark_{number}": flags for number, flags in enumerate(beside)}
    return features


RIVALS = ("outer_prior", "inner_prior", "crossing_prior", "rival_prior", "is_inside")


@compiled
def _rivals(first: Ints, end: Ints, prior: Floats) -> Floats:
    """The best prior of a spot around, within, across, and on the same span as each spot."""
    most = np.zeros((len(first), 5), np.float32)
    for one in range(len(first)):
        for other in range(one + 1, len(first)):
            if first[other] >= end[one]:
                break
            if first[other] == first[one]:
                for_one, for_other = (3, 3) if end[other] == end[one] else (0, 1)
            else:
                for_one, for_other = (1, 0) if end[other] <= end[one] else (2, 2)
            most[one, for_one] = max(most[one, for_one], prior[other])
            most[other, for_other] = max(most[other, for_other], prior[one])
            if for_one < 2:
                most[other if for_one else one, 4] = 1
    return most
