"""Derives each stage's part of the index from a collection's documents."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sidelight.builder.corpus import read_corpus
from sidelight.builder.keyphrases.mining import with_key_phrases
from sidelight.candidates.build import build_graph
from sidelight.documents.model import Document
from sidelight.index.folder import PartEntry
from sidelight.index.parts import flatten
from sidelight.index.writer import Writer
from sidelight.linker.build import build_phrases
from sidelight.passages.build import build_postings

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Derived:
    parts: dict[str, PartEntry]
    documents: int
    paragraphs: int
    links: int
    entities: int
    language: str


def derive(
    documents: Iterable[Document], writer: Writer, progress: Progress, language: str = ""
) -> Derived | None:
    """None if no document has a word."""
    corpus = read_corpus(documents, language)
    if not len(corpus.vocabulary):
        return None
    links = len(corpus.links.entity)  # the collection's own
    progress("Mining key phrases")
    corpus = with_key_phrases(corpus)
    parts = {
        "documents": writer.add("documents", flatten(corpus.store)),
        "entities": writer.add("entities", flatten(corpus.entities)),
    }
    progress("Learning phrases")
    phrases, mentions = build_phrases(corpus)
    parts["phrases"] = writer.add("phrases", flatten(phrases))
    del phrases
    progress("Relating documents and entities")
    parts["graph"] = writer.add("graph", flatten(build_graph(corpus, mentions)))
    progress("Indexing passages")
    parts["postings"] = writer.add("postings", flatten(build_postings(corpus)))
    counts = len(corpus.store), len(corpus.tokens), links, len(corpus.entities)
    return Derived(parts, *counts, corpus.language.name)
