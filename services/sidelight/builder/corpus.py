"""Reads the documents once, into the store and the arrays that the stages build from."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import msgspec
import numpy as np

from sidelight.builder.naming import Naming
from sidelight.documents.detection import detect_language
from sidelight.documents.language import language_named
from sidelight.documents.model import Document, Target
from sidelight.documents.words import keys_of, split, without_qualifier
from sidelight.index.corpus import Corpus, Links, Names
from sidelight.index.rows import Lists, starts_of
from sidelight.index.store import Store
from sidelight.index.strings import StringsWriter
from sidelight.index.table import ABSENT, Table

NEARBY = 16  # characters, enough for the word beside a link


class _ListsWriter:
    def __init__(self, numbers: dict[str, int]) -> None:
        self._number, self._starts, self._items = numbers.__getitem__, array("q", [0]), array("i")

    def add(self, texts: Iterable[str]) -> None:
        self._items.extend(map(self._number, texts))
        self._starts.append(len(self._items))

    def finish(self) -> Lists:
        return Lists(np.asarray(self._starts), np.asarray(self._items))


def read_corpus(documents: Iterable[Document], language: str = "") -> Corpus:
    """With no language named, it is detected."""
    forms: dict[str, int] = defaultdict(count().__next__)
    labels: dict[str, int] = defaultdict(count().__next__)
    tokens, headings, paragraphs = _ListsWriter(forms), _ListsWriter(labels), StringsWriter()
    headers: list[Document] = []
    sizes, places = [], array("q")
    targets: list[tuple[str, Target, int]] = []
    number = 0
    for document in documents:
        offset = 0
        for paragraph in document.paragraphs:
            paragraphs.add(msgspec.msgpack.encode(paragraph))
            tokens.add(split(paragraph.text))
            headings.add(paragraph.headings)
            for link in paragraph.links:
                anchor = labels[paragraph.text[link.start : link.end]]
                before = split("\n" + paragraph.text[max(link.start - NEARBY, 0) : link.start])[-1]
                after = split(paragraph.text[link.end : link.end + NEARBY] + "\n")[0]
                places.extend((number, anchor, offset + link.start, forms[before], forms[after]))
                targets.append((link.target, link.kind, len(headers)))
            offset += len(paragraph.text)
            number += 1
        headers.append(msgspec.structs.replace(document, paragraphs=()))
        sizes.append(len(document.paragraphs))

    naming = Naming(headers)
    linked = np.fromiter((naming.resolve(*target) for target in targets), np.int64, len(targets))
    holder, *facts = np.asarray(places).reshape(-1, 5)[linked != ABSENT].T
    links = Links(holder, linked[linked != ABSENT], *facts)
    names = _names(naming, headers, labels)
    titles = np.array([labels[without_qualifier(header.title)] for header in headers], np.int64)
    label_tokens = _ListsWriter(forms)
    for label in labels:
        label_tokens.add(split(label))
    text, distinct = tokens.finish(), list(forms)
    uses = np.bincount(text.items, minlength=len(distinct))
    rules = language_named(language) if language else detect_language(distinct, uses)
    return Corpus(
        language=rules,
        store=_store(headers, paragraphs, sizes),
        entities=naming.entities(),
        forms=rules.forms_of(distinct),
        tokens=text,
        labels=label_tokens.finish(),
        label_texts=list(labels),
        links=links,
        names=names,
        titles=titles,
        headings=headings.finish(),
    )


def _names(naming: Naming, headers: list[Document], labels: dict[str, int]) -> Names:
    """Row i is entity i's own name. The pages' titles and aliases follow."""
    rows = [(entity, labels[without_qualifier(n)], 0) for entity, n in enumerate(naming.names)]
    for entity, header in zip(naming.of_document, headers, strict=True):
        if entity != ABSENT:
            given = (without_qualifier(header.title), *header.aliases)
            rows += [(entity, labels[name], 1) for name in given]
    entities, spellings, of_page = np.array(rows, np.int64).reshape(-1, 3).T
    return Names(entities, spellings, of_page.astype(bool))


def _store(headers: list[Document], paragraphs: StringsWriter, sizes: list[int]) -> Store:
    packed = StringsWriter()
    for header in headers:
        packed.add(msgspec.msgpack.encode(header))
    sources = [getattr(header, field) for field in ("id", "file", "url") for header in headers]
    by_source = Table.of(keys_of(sources), np.tile(np.arange(len(headers)), 3))
    document_of = np.repeat(np.arange(len(headers), dtype=np.int32), sizes)
    return Store(packed.finish(), paragraphs.finish(), starts_of(sizes), document_of, by_source)
