"""Sums up the stretches of a draft as the bounded context that the later stages work from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sidelight.candidates.api import Context
from sidelight.documents.words import Keys
from sidelight.index.arrays import best, compiled, distinct, places_in
from sidelight.index.types import Array, Floats, Ints

OPENING_TERMS = 220
REST_TERMS = 400
SECTION_TERMS = 150
CONTEXT_ENTITIES = 64
SUMMARY_ENTITIES = 160


@dataclass(frozen=True, eq=False)
class Summary:
    """Of one stretch, or of several in a row."""

    terms: Keys
    entities: Ints  # that it may mention
    signals: Floats  # [3, entities]: how likely each is anywhere, at the cursor, and as subject
    counts: Array  # of each entity's spots
    covered: Ints  # entities that it names or links
    headings: Keys
    heading_terms: list[frozenset[int]]

    def condensed(self, most: int = SUMMARY_ENTITIES) -> "Summary":
        """With each entity once, and only the strongest, best first."""
        entities = distinct(self.entities)
        row = places_in(self.entities, entities)
        signals, counts = _gathered(
            row, np.ascontiguousarray(self.signals), self.counts, len(entities)
        )
        chosen = best(signals.sum(axis=0) * np.log2(1 + counts), most)
        return replace(
            self, entities=entities[chosen], signals=signals[:, chosen], counts=counts[chosen]
        )


def merged(summaries: Sequence[Summary], most: int = SUMMARY_ENTITIES) -> Summary:
    if len(summaries) == 1:
        (only,) = summaries
        return replace(
            only,
            entities=only.entities[:most],
            signals=only.signals[:, :most],
            counts=only.counts[:most],
        )
    arrays = {
        name: np.concatenate([getattr(summary, name) for summary in summaries], axis=-1)
        for name in ("terms", "entities", "signals", "counts", "covered", "headings")
    }
    heading_terms = [terms for summary in summaries for terms in summary.heading_terms]
    return Summary(**arrays, heading_terms=heading_terms).condensed(most)


def context_of(
    parts: Sequence[Summary], title: Keys, section: Keys, source: str
) -> tuple[Context, Summary]:
    """With the summary of all the parts."""
    whole = merged(parts, CONTEXT_ENTITIES)
    stride, skipped, rest = max(len(whole.terms) - OPENING_TERMS, 0) // REST_TERMS + 1, 0, []
    # Each part is sampled from its own start, so that a new word shifts no other part's sample.
    for part in parts:
        rest.append(part.terms[max(OPENING_TERMS - skipped, 0) :: stride])
        skipped += len(part.terms)
    context = Context(
        title=title[:OPENING_TERMS],
        opening=whole.terms[:OPENING_TERMS],
        rest=np.concatenate(rest),
        section=section[-SECTION_TERMS:],
        entities=whole.entities,
        weights=whole.signals[0],
        in_section=whole.signals[1],
        as_subject=whole.signals[2],
        length=len(whole.terms),
        source=source,
    )
    return context, whole


@compiled
def _gathered(rows: Ints, signals: Floats, counts: Array, size: int) -> tuple[Floats, Array]:
    """For each row, the strongest of each signal, and the sum of the counts."""
    strongest, sums = np.zeros((len(signals), size), np.float32), np.zeros(size)
    for at, row in enumerate(rows):
        sums[row] += counts[at]
        for kind in range(len(signals)):
            strongest[kind, row] = max(strongest[kind, row], signals[kind, at])
    return strongest, sums
