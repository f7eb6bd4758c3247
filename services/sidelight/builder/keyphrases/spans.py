"""Finds the spans of text that could be key phrases, or that spell a name which is known."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from sidelight.documents.words import Forms, Keys, Shape, key_of, keys_of
from sidelight.index.arrays import compiled
from sidelight.index.corpus import Corpus
from sidelight.index.matrices import rows_at
from sidelight.index.table import ABSENT, Table, slot_of
from sidelight.index.types import Array, Flags, Ints
from sidelight.linker.build import phrase_keys
from sidelight.linker.phrases import LONGEST_PHRASE, extend

BATCH = 500_000  # tokens
LONGEST_TERM, LONGEST_NAME = 3, 6  # words
FULL_STOP = np.uint64(key_of("."))


class Kind(IntEnum):
    """Of a word. A name may run on through the kinds from PARTICLE up, but for LOWER."""

    CODE = 0  # binds its neighbours into a path or an identifier
    OPENER = 1  # explains the capital letter that follows it
    MARK = 2
    NUMBER = 3
    PARTICLE = 4  # a stop word or a mark that is at home in a name
    STOP_WORD = 5
    LOWER = 6
    CAPITAL = 7
    INITIAL = 8  # a name runs on through the full stop that follows it


LISTED = {
    Kind.CODE: "_ / \\ = @ $ { } < > | +",
    Kind.OPENER: '. ! ? : " “ „ « ¿ ¡ • * \n 。',
    Kind.PARTICLE: "' & s of the de del della di da du van von der",
    Kind.INITIAL: " ".join([*ascii_uppercase, "St", "Mt", "Dr"]),
}


@dataclass(frozen=True)
class Spans:
    """Those of some whole documents, in order of their first token, and then of their last."""

    offset: int  # of the documents in `Corpus.tokens`
    tokens: Ints  # of the documents, as rows of `Corpus.forms`
    kinds: Array  # of the word that each token is in
    first: Ints  # in `tokens`
    end: Ints
    paragraph: Ints
    words: Ints
    before: Array  # the kind of word on each side. The paragraph's edge is an OPENER.
    after: Array
    key: Keys  # in any case and number
    spelling: Keys  # as written
    first_word: Keys
    last_word: Keys


def label_keys(corpus: Corpus, labels: Ints) -> tuple[Keys, Keys]:
    """Each label's key, 0 if it is no phrase, and the keys of all their beginnings."""
    tokens = rows_at(corpus.labels, labels)
    terms = np.bincount(tokens.owners(), corpus.forms.term[tokens.items] != 0, len(labels))
    return phrase_keys(
        tokens, corpus.forms.folded, (terms > 0) & (tokens.sizes() <= LONGEST_PHRASE)
    )


class Text:
    """The collection's spans, a batch at a time, as often as they are asked for."""

    def __init__(self, corpus: Corpus, names: Ints) -> None:
        """`names` are labels, to be found whatever they are made of."""
        keys, beginnings = label_keys(corpus, names)
        self.corpus, self.names = corpus, np.unique(keys[keys != 0])
        is_whole = np.arange(len(keys) + len(beginnings)) < len(keys)
        self._known = Table.of(np.append(keys, beginnings), is_whole)
        self._kinds, self._inside = _kinds(corpus.forms), corpus.forms.shape == Shape.INSIDE

    def __iter__(self) -> Iterator[Spans]:
        text, openings = self.corpus.tokens, self.corpus.store.first_paragraph
        batches = np.unique(text.starts[openings[:-1]] // BATCH, return_index=True)[1]
        for first, end in pairwise([*openings[batches], len(text)]):
            starts, forms, known = text.starts[first : end + 1], self.corpus.forms, self._known
            tokens = np.asarray(text.items[starts[0] : starts[-1]])
            inside = self._inside[tokens]
            kinds = self._kinds[tokens[np.maximum.accumulate(np.arange(len(tokens)) * ~inside)]]
            written = forms.folded[tokens], forms.exact[tokens], kinds, inside
            places, keys = _find(*written, starts - starts[0], known.keys, known.values)
            places[:, 2] += first
            yield Spans(int(starts[0]), tokens, kinds, *places.T, *keys.T)


def _kinds(forms: Forms) -> Array:
    conditions = {
        **{kind: np.isin(forms.exact, keys_of(LISTED[kind].split(" "))) for kind in LISTED},
        Kind.MARK: forms.shape == Shape.PUNCTUATION,
        Kind.NUMBER: forms.shape == Shape.NUMBER,
        Kind.STOP_WORD: forms.term == 0,
        Kind.CAPITAL: forms.shape == Shape.CAPITAL,
    }
    kinds = np.select(list(conditions.values()), list(conditions), Kind.LOWER).astype(np.int8)
    kinds[(kinds == Kind.INITIAL) & (forms.term == 0)] = Kind.STOP_WORD  # "A" and "I"
    return kinds


@compiled
def _find(
    folded: Keys, exact: Keys, kinds: Array, inside: Flags, starts: Ints, slots: Keys, whole: Ints
) -> tuple[Ints, Keys]:
    """A term has no stop word. A name has capitals at both ends, or a number at its last."""
    room = len(kinds) + LONGEST_PHRASE
    places, keys, count = np.empty((room, 6), np.int32), np.empty((room, 4), np.uint64), 0
    for paragraph in range(len(starts) - 1):
        start, end = starts[paragraph], starts[paragraph + 1]
        for first in range(start, end):
            before = kinds[first - 1] if first > start else Kind.OPENER.value
            is_suffix = first > start and exact[first - 1] == FULL_STOP  # as in notes.md
            if before == Kind.CODE or inside[first] or (is_suffix and kinds[first] == Kind.LOWER):
                continue
            if count + LONGEST_PHRASE > len(places):
                places, keys = np.concatenate((places, places)), np.concatenate((keys, keys))
            key = spelling = first_word = word = np.uint64(0)
            in_term, in_name, in_known, words = True, kinds[first] >= Kind.CAPITAL, True, 0
            for last in range(first, min(first + LONGEST_PHRASE, end)):
                key, spelling = extend(key, folded[last]), extend(spelling, exact[last])
                word = extend(word if inside[last] else np.uint64(0), folded[last])
                if last + 1 < end and inside[last + 1]:
                    continue
                kind, words, first_word = kinds[last], words + 1, first_word if words else word
                known = whole[slot_of(slots, key)] if in_known else ABSENT
                in_known = known != ABSENT
                in_term = in_term and kind >= Kind.LOWER and words <= LONGEST_TERM
                in_name = in_name and words <= LONGEST_NAME
                is_numbered = kind == Kind.NUMBER and kinds[last - 1] >= Kind.CAPITAL
                is_name = in_name and (kind >= Kind.CAPITAL or is_numbered)
                after = kinds[last + 1] if last + 1 < end else Kind.OPENER.value
                if (in_term or is_name or known == 1) and after != Kind.CODE:
                    place, keyed, count = places[count], keys[count], count + 1
                    place[0], place[1], place[2] = first, last + 1, paragraph
                    place[3], place[4], place[5] = words, before, after
                    keyed[0], keyed[1], keyed[2], keyed[3] = key, spelling, first_word, word
                if in_name and (kind < Kind.PARTICLE or kind == Kind.LOWER):
                    in_name = exact[last] == FULL_STOP and kinds[last - 1] == Kind.INITIAL
                if not (in_term or in_name or in_known):
                    break
    return places[:count], keys[:count]
