"""Reads the documents once, into the store and the arrays that the stages build from."""

from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import msgspec
import numpy as np

from sidelight.builder.naming import Naming
from sidelight.builder.tokenising import (
    LINK_COLUMNS,
    Batch,
    Growing,
    Numbering,
    tokenise,
    tokens_of,
)
from sidelight.documents.language import language_named
from sidelight.documents.languages.detection import detect_language
from sidelight.documents.model import Document, Target
from sidelight.documents.parallel import in_processes
from sidelight.documents.words import keys_of, without_qualifier
from sidelight.index.corpus import Corpus, Links, Names
from sidelight.index.matrices import holders_of
from sidelight.index.rows import Lists, starts_of
from sidelight.index.store import Store
from sidelight.index.strings import Strings, StringsWriter
from sidelight.index.table import ABSENT, Table

BATCH = 8_000_000  # bytes of paragraphs


def read_corpus(
    documents: Iterable[Document], language: str = "", scratch: Path | None = None
) -> Corpus:
    """With no language named, it is detected. The text waits in a nameless file in `scratch`."""
    with TemporaryFile(dir=scratch) as spool:
        storing, whole = _Storing(spool), _Merging()
        for batch in in_processes(tokenise, storing.batches(documents)):
            whole.add(batch)
        store = storing.finish()
    headers, labels = storing.headers, whole.labels
    naming = Naming(headers)
    links = whole.links(naming, store)
    names = _names(naming, headers, labels)
    titles = np.array([labels[without_qualifier(header.title)] for header in headers], np.int64)
    label_tokens = tokens_of(labels, whole.words)
    tokens, words = _lists(whole.tokens), list(whole.words)
    uses = holders_of(tokens, len(words))
    rules = language_named(language) if language else detect_language(words, uses)
    return Corpus(
        language=rules,
        store=store,
        entities=naming.entities(),
        forms=rules.forms_of(words),
        tokens=tokens,
        labels=_lists(label_tokens),
        label_texts=list(labels),
        links=links,
        names=names,
        titles=titles,
        headings=_lists(whole.headings),
    )


class _Storing:
    def __init__(self, spool: BinaryIO) -> None:
        self.headers: list[Document] = []
        self._spool, self._lengths, self._sizes = spool, array("q"), array("q")

    def batches(self, documents: Iterable[Document]) -> Iterator[list[list[bytes]]]:
        """Stores each document, and passes its paragraphs on."""
        batch, size = [], 0
        for document in documents:
            packed = list(map(msgspec.msgpack.encode, document.paragraphs))
            self.headers.append(msgspec.structs.replace(document, paragraphs=()))
            self._sizes.append(len(packed))
            self._lengths.extend(map(len, packed))
            batch.append(packed)
            size += self._spool.write(b"".join(packed))
            if size >= BATCH:
                yield batch
                batch, size = [], 0
        yield batch

    def finish(self) -> Store:
        self._spool.flush()
        text = np.memmap(self._spool, np.uint8, "c") if self._lengths else np.empty(0, np.uint8)
        paragraphs = Strings(starts_of(self._lengths), np.asarray(text))
        headers, numbers = StringsWriter(), np.arange(len(self.headers), dtype=np.int32)
        for header in self.headers:
            headers.add(msgspec.msgpack.encode(header))
        sources = [getattr(each, field) for field in ("id", "file", "url") for each in self.headers]
        by_source = Table.of(keys_of(sources), np.tile(numbers, 3))
        first_paragraph, document_of = starts_of(self._sizes), np.repeat(numbers, self._sizes)
        return Store(headers.finish(), paragraphs, first_paragraph, document_of, by_source)


class _Merging:
    """Batches end to end, under one numbering."""

    def __init__(self) -> None:
        self.words, self.labels, self._targets = Numbering(), Numbering(), Numbering()
        self.tokens, self.headings = Growing(), Growing()
        self._links = {column: array("i") for column in LINK_COLUMNS}

    def add(self, batch: Batch) -> None:
        words, labels = self.words.of(batch.words), self.labels.of(batch.labels)
        renumbered = {
            "paragraph": len(self.tokens.sizes) + np.arange(len(batch.tokens.sizes), dtype="i"),
            "target": self._targets.of(batch.targets),
            "anchor": labels,
            "before": words,
            "after": words,
        }
        table = np.asarray(batch.links).reshape(-1, len(LINK_COLUMNS))
        for name, column in zip(LINK_COLUMNS, table.T, strict=True):
            values = renumbered[name][column] if name in renumbered else column
            self._links[name].frombytes(values.tobytes())
        self.tokens.extend(batch.tokens.sizes, words[batch.tokens.items])
        self.headings.extend(batch.headings.sizes, labels[batch.headings.items])

    def links(self, naming: Naming, store: Store) -> Links:
        """Those that lead to an entity. Only a link to a note depends on where it stands."""
        columns = {name: np.asarray(column) for name, column in self._links.items()}
        targets, target, kind = list(self._targets), columns.pop("target"), columns.pop("kind")
        by_name, named = kind == Target.ENTITY, np.zeros(len(targets), np.int32)
        for number in np.flatnonzero(np.bincount(target[by_name])).tolist():
            named[number] = naming.resolve(targets[number], Target.ENTITY, 0)
        entity, holder = named[target], store.document_of[columns["paragraph"]]
        for at in np.flatnonzero(~by_name).tolist():
            entity[at] = naming.resolve(targets[target[at]], Target(kind[at]), holder[at])
        self._targets.clear()
        self._links.clear()
        kept = entity != ABSENT
        return Links(entity=entity[kept], **{n: column[kept] for n, column in columns.items()})


def _lists(lists: Growing) -> Lists:
    return Lists(starts_of(lists.sizes), np.asarray(lists.items))


def _names(naming: Naming, headers: list[Document], labels: dict[str, int]) -> Names:
    """Row i is entity i's own name. The pages' titles and aliases follow."""
    rows = [(entity, labels[without_qualifier(n)], 0) for entity, n in enumerate(naming.names)]
    for entity, header in zip(naming.of_document, headers, strict=True):
        if entity != ABSENT:
            given = (without_qualifier(header.title), *header.aliases)
            rows += [(entity, labels[name], 1) for name in given]
    entities, spellings, of_page = np.array(rows, np.int64).reshape(-1, 3).T
    return Names(entities, spellings, of_page.astype(bool))
