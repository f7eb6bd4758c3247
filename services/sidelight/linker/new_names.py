"""Runs of capitalised words: names that may deserve a link though the collection lacks them."""

import numpy as np

from sidelight.documents.words import Forms, Keys, Shape, keys_of, split
from sidelight.index.arrays import among, compiled
from sidelight.index.types import Flags, Ints
from sidelight.linker.phrases import LONGEST_PHRASE, extend

_JOINERS = keys_of(split("of the and de la del da du van von der for in on to a & 's"))
_STOP, _COMMA = keys_of([".", ","])


def find_new_names(forms: Forms, lengths: Ints, edges: Ints) -> tuple[Ints, Keys]:
    """Places and keys as `find_phrases` gives them, with -1 for the row."""
    capital = forms.shape == Shape.CAPITAL
    joins = among(forms.exact, _JOINERS)
    joins[1:] |= (forms.exact[1:] == _STOP) & capital[:-1] & (lengths[:-1] <= 2)  # an initial
    may_start = capital | (forms.shape == Shape.NUMBER) & (lengths == 4)  # or a year
    comma, is_term = forms.exact == _COMMA, forms.term != 0
    return _runs(forms.folded, forms.exact, capital, may_start, joins, comma, is_term, edges)


@compiled
def _runs(
    folded: Keys,
    exact: Keys,
    capital: Flags,
    may_start: Flags,
    joins: Flags,
    comma: Flags,
    is_term: Flags,
    edges: Ints,
) -> tuple[Ints, Keys]:
    """From a run's first or second word to its end, or on through joiners and one comma."""
    most = 4 * len(exact)
    places, keys, count = np.empty((most, 4), np.int64), np.empty((most, 2), np.uint64), 0
    for paragraph in range(len(edges) - 1):
        start, end = edges[paragraph], edges[paragraph + 1]
        for first in range(start, end):
            if not may_start[first] or (
                first > start + 1 and capital[first - 1] and capital[first - 2]
            ):
                continue
            key = exact_key = np.uint64(0)
            found = commas = terms = 0
            for last in range(first, min(first + LONGEST_PHRASE, end)):
                commas += comma[last]
                terms += is_term[last]
                inside = last == first or capital[last] or joins[last] or comma[last]
                if not inside or commas > 1 or found == 3:
                    break
                key, exact_key = extend(key, folded[last]), extend(exact_key, exact[last])
                if terms and capital[last] and (last + 1 == end or not capital[last + 1]):
                    places[count, 0], places[count, 1] = paragraph, first
                    places[count, 2], places[count, 3] = last + 1, -1
                    keys[count, 0], keys[count, 1] = key, exact_key
                    count, found = count + 1, found + 1
    return places[:count], keys[:count]
