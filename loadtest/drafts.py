"""Drafts for load tests, made from documents."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from sidelight.builder.sample import COLLECTION
from sidelight.documents.model import Document
from sidelight.documents.sources.reader import Reading, read_sources


def documents_in(source: str) -> list[Document]:
    """By default the sample's. Those of a benchmark should not be in the index."""
    return [d for d in read_sources([Path(source or COLLECTION)], Reading()) if d.paragraphs]


def begun(documents: Iterable[Document], words: int) -> tuple[str, str]:
    """Markdown of about that many words, and the prose that would come next.

    It is the first document, and as many of the others as it takes.
    """
    blocks, later, above = [], [], ()
    for document in documents:
        if words > 0:
            blocks.append(f"{'##' if blocks else '#'} {document.title}")
        for paragraph in document.paragraphs:
            if words <= 0:
                later.append(paragraph.text.replace("\n", " "))
                continue
            if paragraph.headings not in (above, ()):
                blocks.append(f"#{'#' * len(paragraph.headings)} {paragraph.headings[-1]}")
            blocks.append(paragraph.text)
            above, words = paragraph.headings, words - len(paragraph.text.split())
        if sum(map(len, later)) > 1500:
            break
    return "\n\n".join(blocks) + "\n", " " + " ".join(later)


def draft_for(number: int, documents: list[Document], words: int) -> tuple[str, str]:
    """A different one for each number, from a document that is long enough where there is one."""
    long = [d for d in documents if sum(len(p.text) for p in d.paragraphs) > 7 * words + 1500]
    first = (long or documents)[number % len(long or documents)]
    return begun([first, *Random(number).choices(documents, k=words // 100 + 10)], words)
