"""Derives each stage's part of the index from a collection's documents."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from sidelight.builder.corpus import read_corpus
from sidelight.builder.keyphrases.mining import with_key_phrases
from sidelight.candidates.build import build_graph
from sidelight.documents.model import Document
from sidelight.index.folder import PartEntry
from sidelight.index.parts import flatten
from sidelight.index.strings import Strings
from sidelight.index.writer import Writer
from sidelight.linker.build import build_phrases
from sidelight.passages.build import build_postings

Progress = Callable[[str], None]
NOTHING = Strings.of([])  # in place of what no later step reads, to free its memory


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
    corpus = read_corpus(documents, language, writer.folder)
    if not corpus.forms.term.any():
        return None
    links = len(corpus.links.entity)  # the collection's own
    progress("Mining key phrases")
    corpus = with_key_phrases(corpus)
    counts = len(corpus.store), len(corpus.tokens), links, len(corpus.entities)
    parts = {}

    def add(name: str, part: object) -> None:
        parts[name] = writer.add(name, flatten(part))

    add("documents", corpus.store)
    add("entities", corpus.entities)
    corpus = replace(corpus, store=replace(corpus.store, paragraphs=NOTHING))
    progress("Learning phrases")
    phrases, mentions = build_phrases(corpus)
    add("phrases", phrases)
    del phrases
    terms = corpus.terms()
    corpus = replace(corpus, tokens=NOTHING)
    progress("Indexing passages")
    add("postings", build_postings(corpus, terms))
    progress("Relating documents and entities")
    graph, language = build_graph(corpus, terms, mentions, writer.folder), corpus.language.name
    del corpus, terms, mentions
    add("graph", graph)
    return Derived(parts, *counts, language)
