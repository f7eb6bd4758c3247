"""Finds a collection's sources on this disk, and gives their documents ids that differ."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from sidelight.documents.model import Document
from sidelight.documents.parallel import Workers
from sidelight.documents.sources.folders import find_files
from sidelight.documents.sources.parsing import Parsing
from sidelight.documents.sources.reading import OTHER_FORMAT, Privacy, Reading, Source
from sidelight.documents.sources.spool import spooling
from sidelight.errors import BadInputError

__all__ = ["Ids", "Reading", "local_source", "no_documents", "read_sources", "renamed"]


def read_sources(paths: Sequence[Path], reading: Reading) -> Iterator[Document]:
    """Every document, read afresh. A build reads only what changed: see builder/inventory.py."""
    sources = list(map(local_source, paths))
    for source in sources:
        if not os.path.exists(source.path):
            raise BadInputError(f"{source.label}: no such file or folder")
    files, ids = find_files(sources, (), reading), Ids()
    with spooling(None) as spool:
        with Workers() as workers:
            parsing = Parsing(spool, workers, Privacy(), lambda _: None)
            outcomes = [parsing.read(file, len(files) == 1) for file in files]
            parsing.finish()
        for file, outcome in zip(files, outcomes, strict=True):
            reading.count(len(outcome.documents), outcome.omitted)
            for document in spool.documents(outcome.documents):
                yield renamed(document, ids.take(document.id, file.source.short_name))
    if not reading.files:
        raise no_documents(sources, reading)


def local_source(written: str | Path) -> Source:
    label = str(Path(written))
    # A pipe's real path, such as that of /dev/stdin, cannot be opened.
    is_pipe = os.path.exists(label) and not (os.path.isfile(label) or os.path.isdir(label))
    path = os.path.abspath(label) if is_pipe else os.path.realpath(label)
    if (path + label).encode(errors="replace").decode() != path + label:
        raise BadInputError(f"{path!r}: the name is not UTF-8")
    return Source(path, Path(path), label)


def no_documents(sources: Sequence[Source], reading: Reading) -> BadInputError:
    causes = reading.skipped[:1]
    if reading.other_formats:
        causes.append(f"{reading.other_formats.most_common(1)[0][0]}: {OTHER_FORMAT}")
    if reading.withheld:
        causes.append(f"{reading.withheld:,} left out as private, ignored or for other groups")
    named = ", ".join(source.label for source in sources)
    why = f" ({'; '.join(causes)})" if causes else ""
    return BadInputError(f"{named}: the collection has no document with text{why}")


class Ids:
    """Two files may use one id. The later one's gets its source's name, and then a number."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, wanted: str, source: str) -> str:
        name = wanted
        while name in self._uses:
            uses = self._uses[wanted] = self._uses[wanted] + 1
            name = f"{source}/{wanted}"
            if name in self._uses:
                name = f"{source} ({uses})/{wanted}"
        self._uses[name] = 0
        return name


def renamed(document: Document, name: str) -> Document:
    if name == document.id:
        return document
    paragraphs = (replace(p, id=name) if p.id == document.id else p for p in document.paragraphs)
    return replace(document, id=name, paragraphs=tuple(paragraphs))
