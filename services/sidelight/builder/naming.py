"""Decides which entity each document is about, and which entity each link points to."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np

from sidelight.documents.filenames import POST_DATE
from sidelight.documents.formats import Format, format_of
from sidelight.documents.model import Document, Target
from sidelight.documents.words import keys_of
from sidelight.index.entities import Entities, reference
from sidelight.index.strings import Strings
from sidelight.index.table import ABSENT, Table


class Naming:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}
        self._pages: dict[str, list[int]] = defaultdict(list)
        self._at_path: dict[str, list[int]] = defaultdict(list)
        self._unwritten: dict[str, int] = {}  # notes that wikilinks name, and that do not exist
        titles = Counter(document.title for document in documents)
        self.of_document = [
            # Two notes with one title are two things. In JSON Lines a title is a link's target.
            self._number(f"{d.title} ({d.id})" if d.has_path and titles[d.title] > 1 else d.title)
            if d.title
            else ABSENT
            for d in documents
        ]
        for number, document in enumerate(documents):
            for name in _references(document):
                self._pages[name].append(number)
            if document.has_path:
                self._at_path[reference(document.id)].append(number)

    def resolve(self, target: str, kind: Target, source: int) -> int:
        """The entity, or -1. Of several notes with one name, the nearest to the source wins."""
        if kind == Target.ENTITY:
            return self._number(target) if target.strip() else ABSENT
        name, here = reference(target), self._documents[source].id
        for wanted in _spellings(target, kind, here):
            at_path = self._at_path.get(wanted) if kind == Target.PATH or "/" in wanted else None
            if pages := at_path or self._pages.get(wanted):
                nearest = min(pages, key=lambda page: self._distance(page, target, wanted, here))
                return self.of_document[nearest]
        if kind == Target.PATH or not name:
            return ABSENT
        if name not in self._unwritten:
            is_page = target.endswith(".html")
            self._unwritten[name] = self._number(PurePosixPath(target).stem if is_page else target)
        return self._unwritten[name]

    def entities(self) -> Entities:
        names, of_document = self.names, np.array(self.of_document, np.int32)
        page = np.full(len(names), ABSENT, np.int32)
        titled = np.flatnonzero(of_document != ABSENT)[::-1]
        page[of_document[titled]] = titled
        references = [*self._pages, *map(reference, names)]
        meant = [self.of_document[pages[0]] for pages in self._pages.values()]
        by_reference = Table.of(keys_of(references), np.array([*meant, *range(len(names))]))
        return Entities(
            Strings.of(names), page, of_document, Table.of(keys_of(names)), by_reference
        )

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]

    def _distance(self, page: int, target: str, wanted: str, here: str) -> tuple[int, ...]:
        there = self._documents[page].id
        shared = posixpath.commonpath(
            [posixpath.dirname(name).lstrip("/") for name in (here, there)]
        )
        path = reference(there)
        return (
            there != target,  # a.html may lie beside a.md
            not path.endswith(wanted),
            -len(shared),
            len(path),
        )


def _spellings(target: str, kind: Target, here: str) -> Iterator[str]:
    """What a link may mean, likeliest first."""
    name = reference(target)
    yield from (name, f"{name}/index", f"{name}/readme")
    if kind != Target.PATH or format_of(here) != Format.MARKDOWN:
        return
    if posixpath.splitext(target)[1] in ("", ".html"):  # an address on the site made of the notes
        yield reference(posixpath.basename(target))
    else:  # Obsidian writes a note's name alone, or its path from the root
        yield reference(target.removeprefix(posixpath.dirname(here) + "/"))


def _references(document: Document) -> list[str]:
    if not document.title:
        return []
    steps = document.id.split("/") if document.has_path else []
    paths = ["/".join(steps[first:]) for first in range(len(steps))]
    paths += [POST_DATE.sub("", step) for step in steps[-1:]]
    return list(dict.fromkeys(map(reference, [*paths, document.title, *document.aliases])))
