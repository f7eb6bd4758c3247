"""Chooses what to show of what was ranked: no repeats, varied sources, only what fits."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np

from sidelight.assistant.passing import Subject
from sidelight.candidates.api import Heading
from sidelight.documents.language import Language
from sidelight.documents.words import Keys, split_with_spans
from sidelight.index.arrays import among
from sidelight.index.types import Ints
from sidelight.linker.api import Spots
from sidelight.passages.api import Passage, SectionPassages, Span

LEAST_RELEVANCE = 0.2
LEAST_SHARE_OF_BEST = 0.4
SAME_SOURCE_IN_SECTION, SAME_SOURCE_IN_DRAFT = 0.5, 0.93  # a score's factor, for each one shown
OTHER_SUBJECT = 0.6
COPIED = 0.6  # the share of a passage's word triples that makes it a repeat

Meanings = set[int | str]  # the entities that a name is used for, and its folded spelling


def meanings_of(
    entities: Ints, names: list[str], spots: Spots, language: Language
) -> list[Meanings]:
    """`spots` are those of the names, as paragraphs: they tell what else each name is used for."""
    whole = (spots.start == 0) & (spots.end == np.array([*map(len, names), 0])[spots.paragraph])
    priors = spots.prior * whole
    share = priors / (np.bincount(spots.paragraph, priors)[spots.paragraph] + 1e-9)
    meanings: list[Meanings] = [
        {int(e), language.fold(n)} for e, n in zip(entities, names, strict=True)
    ]
    for row in np.flatnonzero(share > 0.25):
        meanings[spots.paragraph[row]].add(int(spots.entity[row]))
    return meanings


def select_topics(meanings: list[Meanings], covered: Ints, count: int) -> list[int]:
    """The places of the first topics that are not another name for one shown or covered."""
    taken: Meanings = set(covered.tolist())
    chosen = []
    for place, meant in enumerate(meanings):
        if taken.isdisjoint(meant):
            chosen.append(place)
            taken |= meant
    return chosen[:count]


def select_headings(
    headings: list[Heading], present: list[frozenset[int]], language: Language
) -> list[Heading]:
    """Not "Conservation" beside "Threats and conservation", whichever came first."""
    chosen: dict[frozenset[int], Heading] = {}
    for heading in headings:
        terms = frozenset(language.terms_of(heading.text).tolist())
        if any(map(str.isdigit, heading.text)):  # "1970s" and "Season 2" are another subject's
            continue
        if not any(map(terms.issubset, [*present, *chosen])) and not any(
            map(terms.issuperset, chosen)
        ):
            chosen[terms] = heading
    return list(chosen.values())


def select_passages(
    sections: list[SectionPassages],
    title: str,
    draft: Keys,
    exclude: Collection[str],
    count: int,
    language: Language,
) -> list[SectionPassages]:
    """The best pairs of section and passage go first, so a passage lands where it fits best."""
    sections = _discounted(sections, title, language)
    queue = [
        (-passage.score, number, place)
        for number, section in enumerate(sections)
        for place, passage in enumerate(section.passages)
        if passage.score >= max(LEAST_RELEVANCE, LEAST_SHARE_OF_BEST * section.passages[0].score)
    ]
    heapq.heapify(queue)
    chosen: dict[int, list[Passage]] = defaultdict(list)
    barred, written, said, shown = set(exclude), _triples(draft), set[int](), Counter[str]()
    subject = Subject(title, draft, language)
    while queue:
        priority, number, place = heapq.heappop(queue)
        passage, here = sections[number].passages[place], chosen[number]
        if len(here) == count or passage.id in barred:
            continue
        beside = sum(other.document == passage.document for other in here)
        worth = (
            passage.score
            * SAME_SOURCE_IN_SECTION**beside
            * SAME_SOURCE_IN_DRAFT ** shown[passage.document]
        )
        if worth < -priority:
            heapq.heappush(queue, (-worth, number, place))
            continue
        if subject.is_only_named(passage, sections[number].headings):
            continue
        barred.add(passage.id)
        tokens, starts, _ = split_with_spans(passage.text)
        forms = language.forms_of(tokens)
        triples = np.unique(_triples(forms.terms))
        repeated = set(written[among(written, triples)].tolist()) | said & set(triples.tolist())
        if len(repeated) < COPIED * len(triples):
            said.update(triples.tolist())
            shown[passage.document] += 1
            matched = among(
                forms.term, language.terms_of(" ".join([title, *sections[number].headings]))
            )
            # A token with a term spells its whole word, though in Chinese it spans one character.
            spans = (
                Span(int(starts[n]), int(starts[n]) + len(tokens[n]))
                for n in np.flatnonzero(matched)
            )
            here.append(replace(passage, matches=list(spans)))
    return [
        SectionPassages(
            section.headings, sorted(chosen[number], key=lambda passage: -passage.score)
        )
        for number, section in enumerate(sections)
    ]


def _discounted(
    sections: list[SectionPassages], title: str, language: Language
) -> list[SectionPassages]:
    """Another subject's "Early life" is about that subject, whoever it names in passing."""
    subject, fold = set(language.terms_of(title).tolist()), cache(language.fold)

    def judged(passage: Passage, headings: list[str]) -> Passage:
        is_alike = (
            headings and passage.headings and fold(passage.headings[-1]) == fold(headings[-1])
        )
        if subject and is_alike and subject.isdisjoint(language.terms_of(passage.source).tolist()):
            return replace(passage, score=OTHER_SUBJECT * passage.score)
        return passage

    return [
        SectionPassages(
            each.headings,
            sorted((judged(p, each.headings) for p in each.passages), key=lambda p: -p.score),
        )
        for each in sections
    ]


def _triples(terms: Keys) -> Keys:
    """Keys for each three terms in a row, or the terms themselves where there are fewer."""
    keys = terms[:-2] * np.uint64(31) ^ terms[1:-1] * np.uint64(7) ^ terms[2:]
    return keys if len(keys) else terms
