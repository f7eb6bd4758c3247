"""The collection as arrays of numbers, from which each stage builds its part."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sidelight.documents.language import Language
from sidelight.documents.words import Forms, Keys
from sidelight.index.entities import Entities
from sidelight.index.rows import Lists, starts_of
from sidelight.index.store import Store
from sidelight.index.types import Flags, Ints

OPENING_CHARACTERS = 1300  # about ten sentences


@dataclass(frozen=True)
class Links:
    """One row a link."""

    paragraph: Ints
    entity: Ints
    anchor: Ints  # a row of `Corpus.labels`
    offset: Ints  # characters from the start of its document
    before: Ints  # the token on each side, as a row of `Corpus.forms`
    after: Ints


@dataclass(frozen=True)
class Names:
    """One row for each name that an entity goes by, whether or not a link uses it."""

    entity: Ints
    label: Ints
    of_page: Flags  # a page's title or alias


@dataclass(frozen=True)
class Corpus:
    language: Language
    store: Store
    entities: Entities
    forms: Forms  # of each distinct token
    tokens: Lists  # of each paragraph, as rows of `forms`
    labels: Lists  # the tokens of each distinct anchor, name, title and heading
    label_texts: list[str]
    links: Links
    names: Names
    titles: Ints  # each document's label
    headings: Lists  # each paragraph's heading path, as labels

    @cached_property
    def vocabulary(self) -> Keys:
        """The distinct terms, in order of key. A term's number is its place here."""
        return np.unique(self.forms.terms)

    @cached_property
    def paragraph_terms(self) -> Lists:
        return self._terms(self.tokens)

    @cached_property
    def label_terms(self) -> Lists:
        return self._terms(self.labels)

    def _terms(self, tokens: Lists) -> Lists:
        is_term = (self.forms.term != 0)[tokens.items]
        numbers = np.searchsorted(self.vocabulary, self.forms.term).astype(np.int32)
        sizes = np.bincount(tokens.owners()[is_term], minlength=len(tokens))
        return Lists(starts_of(sizes), numbers[tokens.items[is_term]])
