"""Tells apart names that only a stemmer makes alike: Schule and Schüler, план and планета."""

from collections.abc import Callable
from itertools import groupby, takewhile
from operator import eq

import numpy as np

from sidelight.documents.language import Language
from sidelight.documents.words import without_qualifier
from sidelight.index.entities import Entities
from sidelight.index.types import Flags, Ints


def outmatched(
    span: Ints, entity: Ints, text_of: Callable[[int], str], entities: Entities, language: Language
) -> Flags:
    """The readings whose name is further from what is written than another of the span's."""
    beaten = np.zeros(len(span), bool)
    contested = np.flatnonzero(np.bincount(span)[span] > 1).tolist()
    for number, rows in groupby(contested, span.item):
        written = text_of(number).casefold()
        names = {row: without_qualifier(entities.names.text(entity[row])) for row in rows}
        folded = language.fold(written)
        closeness = {
            row: (sum(takewhile(bool, map(eq, written, name.casefold()))), -len(name))
            for row, name in names.items()
            if language.fold(name) == folded  # any other is here by an alias or a link
        }
        for row, own in closeness.items():
            beaten[row] = own < max(closeness.values())
    return beaten
