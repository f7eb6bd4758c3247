"""Examples for the model that tells whether a collection covers a draft's subject."""

from collections.abc import Iterator
from random import Random

import numpy as np
import regex
from msgspec.structs import replace

from sidelight.builder.training.examples import Example, Ground, Labelled
from sidelight.candidates.search import CollectionSearch
from sidelight.documents.cuts import Cut, cut_document
from sidelight.documents.model import Document, Paragraph
from sidelight.index.table import ABSENT
from sidelight.index.types import Ints

UNRELATED, RELATED = 0.06, 0.16  # cosines of two whole articles


def coverage_examples(
    whole: CollectionSearch, ground: Ground, held: Ints, drafts: list[int], random: Random
) -> Iterator[Labelled]:
    """A subject is covered if the finished article is close to one that the ground holds.

    `held` and `drafts` number documents of the whole collection.
    """
    for number in drafts:
        document, field = whole.store.document(number), whole.graph.text
        terms = whole.language.terms_of(
            " ".join(paragraph.text for paragraph in document.paragraphs[:30])
        )
        alike = field.cosines(field.query(terms, has_source=True), 300_000)
        is_kept = random.random() < 0.15 or ground.store.find(document.id) == ABSENT
        others = held if is_kept else held[held != number]
        nearest = alike.weights[np.isin(alike.numbers, others)].max(initial=0)
        covered = np.clip((nearest - UNRELATED) / (RELATED - UNRELATED), 0, 1)
        if random.random() < 0.06:
            document, covered = _foreign(document, random), 0
        task = cut_document(document, random.choice(list(Cut)[:4]), random.random() < 0.5)
        example = Example(ground, task, "" if is_kept else document.id)
        yield Labelled.of(example.near.summary, np.array([covered]))


def _foreign(document: Document, random: Random) -> Document:
    """As if in another language, in which a few words are the same."""

    def translated(text: str) -> str:
        return regex.sub(r"\w+", lambda word: word[0] + "qz" * (random.random() < 0.85), text)

    paragraphs = tuple(Paragraph(translated(p.text)) for p in document.paragraphs[:10])
    return replace(document, title=translated(document.title), paragraphs=paragraphs)
