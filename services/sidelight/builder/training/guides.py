"""Passage tasks for guides and notes, whose headings are subjects of their own.

An encyclopedia's heading is an aspect of its title. Under "Handling exceptions" a writer wants the
collection's section on that, whatever the draft is called. So a draft borrows a heading from a
similar document, loosely worded, and that section is the answer.
"""

from collections.abc import Iterator
from random import Random

import numpy as np

from sidelight.builder.training.passages import NO_TERMS, Judged, reworded, sections_of
from sidelight.documents.words import without_qualifier
from sidelight.index.arrays import among
from sidelight.index.types import Ints
from sidelight.passages.api import Section
from sidelight.passages.pool import SPECIFIC, make_pool
from sidelight.passages.shelf import Shelf
from sidelight.passages.subject import Subject

NEAREST = 40  # documents to borrow from


def guide_tasks(subject: Subject, shelf: Shelf, count: int, random: Random) -> Iterator[Judged]:
    similar = subject.request.similar_documents[:NEAREST].tolist()
    for number in random.sample(similar, min(len(similar), count)):
        heading, own = _borrowed(number, shelf, random)
        wanted = shelf.vector_of(shelf.language.terms_of(heading))
        if not len(wanted.numbers):
            continue
        section = Section([reworded(heading, subject.request.title, random)], NO_TERMS)
        pool = make_pool(subject, section, shelf)
        text = " ".join(shelf.store.paragraph(paragraph).text for paragraph in own)
        (alike,) = shelf.cosines(pool.paragraphs, shelf.vector_of(shelf.language.terms_of(text)))
        named = wanted.weights**2 @ (
            shelf.postings.bm25.lookup(wanted.numbers, pool.paragraphs) > 0
        )
        relevance = np.maximum.reduce([
            0.7 * np.clip((alike - 0.1) / 0.25, 0, 1) * named**2,
            0.7 * among(pool.paragraphs, own),
            1.0 * among(pool.paragraphs, own[:1]),
        ])  # fmt: skip
        if len(pool.paragraphs):
            yield Judged.of(pool, relevance)


def _borrowed(number: int, shelf: Shelf, random: Random) -> tuple[str, Ints]:
    """A specific heading of the document, or else its title, with the paragraphs under it."""
    document, first = shelf.store.document(number), shelf.store.first_paragraph[number]
    sections = [(path[-1], places) for path, places in sections_of(document).items() if path]
    strata = shelf.lexicon.strata_of([shelf.language.fold(heading) for heading, _ in sections])
    specific = [each for each, stratum in zip(sections, strata, strict=True) if stratum <= SPECIFIC]
    heading, places = without_qualifier(document.title), [*range(len(document.paragraphs))][:3]
    if specific and random.random() < 0.6:
        heading, places = random.choice(specific)
    return heading, first + np.array(places)
