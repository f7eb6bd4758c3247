"""A heading path as query terms, each with the context that the slides attach to it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from sidelight.documents.language import Language
from sidelight.documents.words import Keys
from sidelight.index.types import Floats, Ints
from sidelight.passages.lexicon import Lexicon, heading_keys
from sidelight.passages.postings import Postings

LONGEST_PART = 6  # terms of the title, of the headings between, and of the main heading
USUAL_OCCURRENCE = 0.55


class Position(IntEnum):
    TITLE = 0
    INTERMEDIATE = 1
    MAIN = 2


@dataclass(frozen=True)
class Query:
    keys: Keys
    terms: Ints  # in the collection, or -1
    words: Ints  # in the lexicon, or -1
    idf: Floats  # 0 for a term that the collection lacks
    position: Ints
    stratum: Ints  # of the heading that each term is from
    aspect: Floats
    depth: int

    def context(self, name: str, lexicon: Lexicon) -> Floats:
        """One of the slides' context vectors, as [terms, columns]."""
        match name:
            case "position":
                return np.eye(len(Position), dtype=np.float32)[self.position]
            case "frequency":
                return self.stratum[:, None].astype(np.float32)
            case _:
                rates = {"occurrence": lexicon.occurrence, "expanded": lexicon.expanded_occurrence}
                known = np.where(self.words >= 0, rates[name][self.words], USUAL_OCCURRENCE)
                return known[:, None].astype(np.float32)


def make_query(
    title: str, headings: list[str], postings: Postings, lexicon: Lexicon, language: Language
) -> Query:
    texts = [title, *headings[-4:]]
    folded = [language.fold(text) for text in texts]
    parts = [language.terms_of(text)[:LONGEST_PART] for text in texts]
    owner = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    position = np.where(owner == 0, 0, np.where(owner == len(parts) - 1, 2, 1))
    between = position == Position.INTERMEDIATE
    keep = ~between | (np.cumsum(between) > between.sum() - LONGEST_PART)
    keys, owner, position = np.concatenate(parts)[keep], owner[keep], position[keep]
    terms = postings.terms.get(keys)
    main, above = keys[position == Position.MAIN], keys[position == Position.INTERMEDIATE]
    return Query(
        keys=keys,
        terms=terms,
        words=lexicon.word_rows.get(keys),
        idf=postings.idf[terms] * (terms >= 0),
        position=position,
        stratum=lexicon.strata_of(folded)[owner],
        aspect=lexicon.aspect_of(heading_keys(folded[-1] if headings else "", main, above)),
        depth=len(headings),
    )
