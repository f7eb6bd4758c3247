"""BM25 over the whole heading path: the baseline, and the candidates of every PACRR variant."""

from collections.abc import Iterator

from sidelight.index.folder import Index
from sidelight.index.rows import Weighted
from sidelight.passages.api import PassagesRequest
from sidelight.passages.query import Query
from sidelight.passages.shelf import Shelf, open_shelf

DEPTH = 100


class Bm25:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def rank(self, request: PassagesRequest) -> Iterator[Weighted]:
        return (found for _, found in self.retrieve(request))

    def retrieve(self, request: PassagesRequest) -> Iterator[tuple[Query, Weighted]]:
        shelf = self._shelf
        own = shelf.store.paragraphs_of(shelf.store.find(request.source))
        for section in request.sections:
            query = shelf.query(request.title, section.headings)
            # A draft with neither title nor heading has only its text to search by.
            found = (
                shelf.bm25(query)
                if len(query.keys)
                else shelf.like(shelf.vector_of(request.opening), 50_000)
            )
            yield query, found.top(max(DEPTH, request.count), own)


def load(_name: str, index: Index, _trained_on: Index, _device: str) -> Bm25:
    return Bm25(open_shelf(index))
