"""The parsed documents: what stages quote from, and what a later format is derived from."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

import msgspec

from sidelight.documents.headings import slug_of
from sidelight.documents.model import Document, Paragraph
from sidelight.index.strings import Strings
from sidelight.index.table import ABSENT, Table
from sidelight.index.types import Ints

_DOCUMENT = msgspec.msgpack.Decoder(Document)
_PARAGRAPH = msgspec.msgpack.Decoder(Paragraph)


@dataclass(frozen=True)
class Store:
    headers: Strings  # documents without their paragraphs, in MessagePack
    paragraphs: Strings
    first_paragraph: Ints  # of each document, and one past the last
    document_of: Ints  # of each paragraph
    by_source: Table  # a document's id, file or url

    def __len__(self) -> int:
        return len(self.headers)

    def __iter__(self) -> Iterator[Document]:
        return map(self.document, range(len(self)))

    def header(self, document: int) -> Document:
        return _DOCUMENT.decode(self.headers[document].data)

    def paragraph(self, number: int) -> Paragraph:
        return _PARAGRAPH.decode(self.paragraphs[number].data)

    def document(self, number: int) -> Document:
        paragraphs = tuple(map(self.paragraph, self.paragraphs_of(number)))
        return msgspec.structs.replace(self.header(number), paragraphs=paragraphs)

    def paragraphs_of(self, document: int) -> range:
        if document == ABSENT:
            return range(0)
        return range(self.first_paragraph[document], self.first_paragraph[document + 1])

    def find(self, source: str) -> int:
        return self.by_source.find(source) if source else ABSENT


def address_of(
    document: Document, place: int | None = None, paragraph: Paragraph | None = None
) -> str:
    """Its own address at the heading, or else the gateway's reading pane at the paragraph."""
    is_on_web = document.url.startswith(("http://", "https://"))
    address = document.url if is_on_web else document.file
    if not address:
        return f"/read?id={quote(document.id, safe='')}" + ("" if place is None else f"#p{place}")
    if paragraph is None or "#" in address:
        return address
    anchor = paragraph.anchor
    if not anchor and paragraph.headings and not document.has_path:  # a page's reader knows best
        heading = paragraph.headings[-1]
        anchor = heading.replace(" ", "_") if "/wiki/" in address else slug_of(heading)
    return f"{address}#{quote(anchor, safe='/:=')}" if anchor else address
