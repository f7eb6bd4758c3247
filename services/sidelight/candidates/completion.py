"""Entities whose names have a word that begins with what a writer has typed."""

import re
from functools import cached_property
from itertools import islice

import numpy as np

from sidelight.candidates.graph import Graph
from sidelight.index.arrays import best, distinct
from sidelight.index.entities import Entities
from sidelight.index.rows import starts_of
from sidelight.index.table import ABSENT
from sidelight.index.types import Ints

MOST_MATCHES = 2000
_SEPARATOR = re.compile(r"[-_(),]")


class Completer:
    def __init__(self, graph: Graph, entities: Entities) -> None:
        self._graph, self._entities = graph, entities

    @cached_property
    def _catalogue(self) -> tuple[Ints, Ints, str]:
        """The entities, most linked first; where each one's line starts; and the lines."""
        linking, has_page = self._graph.linkers.sizes(), self._entities.page != ABSENT
        is_known = has_page | (linking >= max(self._graph.least_linkers, 1))
        entities = best((linking + 3 * has_page) * is_known, len(linking))
        names = self._entities.names
        stored, (starts, ends) = (
            names.items.tobytes(),
            names.starts[[entities, entities + 1]].tolist(),
        )
        lines = [f" {_plain(stored[a:b].decode())}\n" for a, b in zip(starts, ends, strict=True)]
        return entities, starts_of(list(map(len, lines))), "".join(lines)

    def complete(self, prefix: str, count: int) -> Ints:
        """Names that begin so come before those with a later word that does."""
        entities, starts, lines = self._catalogue
        found = re.finditer(re.escape(f" {_plain(prefix)}"), lines)
        places = np.array([match.start() for match in islice(found, MOST_MATCHES)], np.int64)
        rows = np.searchsorted(starts, places, "right") - 1
        return distinct(entities[rows[np.argsort(places != starts[rows], kind="stable")]])[:count]


def _plain(name: str) -> str:
    return " ".join(_SEPARATOR.sub(" ", name.casefold()).split())
