"""How each common word stands to links: at their edges, or just outside them."""

from dataclasses import dataclass

import numpy as np

from sidelight.documents.words import Keys
from sidelight.index.corpus import Corpus
from sidelight.index.matrices import holders_of
from sidelight.index.table import Table
from sidelight.index.types import Array, Floats, Ints

LEAST_USES = 30
COLUMNS = ("uses", "before", "after", "first", "last", "first_is_name", "last_is_name")


@dataclass(frozen=True)
class Habits:
    rows: Table  # by a token's exact key
    values: Floats  # [words + 1, COLUMNS], where the last row serves rare words

    def of(self, keys: Keys) -> dict[str, Floats]:
        return dict(zip(COLUMNS, self.values[self.rows.get(keys)].T, strict=True))


def learn_habits(corpus: Corpus) -> Habits:
    links, labels, forms = corpus.links, corpus.labels, len(corpus.forms.exact)
    uses = holders_of(corpus.tokens, forms)
    common = np.flatnonzero(uses >= LEAST_USES)
    has_tokens = labels.sizes(links.anchor) > 0
    anchor, entity = links.anchor[has_tokens], links.entity[has_tokens]
    first, last = labels.items[labels.starts[anchor]], labels.items[labels.starts[anchor + 1] - 1]
    # Whether a name that is new to the collection would be a link's target just as it is written.
    is_rare = np.bincount(entity)[entity] <= 2
    is_name = anchor == corpus.names.label[entity]

    def count(tokens: Ints) -> Array:
        """Less one, so that no single link gives itself away in training."""
        return np.asarray(np.bincount(tokens, minlength=forms)[common].clip(min=1) - 1.0)

    seen = uses[common]
    values = [
        np.log(seen / LEAST_USES) + 1,
        *(
            np.sqrt(count(tokens) / (seen + 20))
            for tokens in (links.before, links.after, first, last)
        ),
        *(np.sqrt(count(tokens[is_rare & is_name]) / (seen + 20)) for tokens in (first, last)),
    ]
    table = np.pad(np.stack(values, axis=1), ((0, 1), (0, 0))).astype(np.float32)
    return Habits(Table.of(corpus.forms.exact[common]), table)
