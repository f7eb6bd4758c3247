"""The collection as arrays of numbers, from which each stage builds its part."""

from dataclasses import dataclass

import numpy as np

from sidelight.documents.language import Language
from sidelight.documents.words import Forms, Keys
from sidelight.index.arrays import compiled, ordered
from sidelight.index.entities import Entities
from sidelight.index.matrices import rows_at
from sidelight.index.rows import Lists
from sidelight.index.store import Store
from sidelight.index.table import ABSENT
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
class Terms:
    vocabulary: Keys  # the distinct terms, in order of key. A term's number is its place here
    paragraphs: Lists
    labels: Lists

    def of_labels(self, labels: Lists, *others: Ints) -> Lists:
        """The terms of each list of labels. Each of `others` adds one label to every list."""
        places = np.repeat(labels.starts[1:], len(others))
        terms = rows_at(self.labels, np.insert(labels.items, places, np.stack(others, 1).ravel()))
        starts = labels.starts + len(others) * np.arange(len(labels) + 1)
        return Lists(terms.starts[starts], terms.items)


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

    def terms(self) -> Terms:
        vocabulary = ordered(self.forms.terms)
        numbers = np.searchsorted(vocabulary, self.forms.term).astype(np.int32)
        numbers[self.forms.term == 0] = ABSENT
        paragraphs, labels = (
            Lists(*_numbered(tokens.starts, tokens.items, numbers))
            for tokens in (self.tokens, self.labels)
        )
        return Terms(vocabulary, paragraphs, labels)


@compiled
def _numbered(starts: Ints, tokens: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """The lists of the tokens' numbers, where they have one."""
    ends, kept, size = np.zeros(len(starts), np.int64), np.empty(len(tokens), np.int32), 0
    for row in range(1, len(starts)):
        for token in tokens[starts[row - 1] : starts[row]]:
            kept[size] = numbers[token]
            size += numbers[token] >= 0
        ends[row] = size
    return ends, kept[:size]  # the rest was never touched, and takes no memory
