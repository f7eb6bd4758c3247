"""Reads TREC CAR's CBOR files of pages, outlines or paragraphs as documents."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO, NoReturn
from urllib.parse import quote

import cbor2
import regex

from sidelight.documents.model import Document, Link, Paragraph
from sidelight.errors import BadInputError, TooLargeError

LARGEST_RECORD = 32_000_000
HEADER = regex.compile(rb"[\x82\x83]cCAR\x81")
LIST_START, LIST_END = b"\x9f", b"\xff"
PARAGRAPHS_FILE = 2
SECTION, PARAGRAPH, LIST_ITEM = 0, 1, 3  # among a page's children; pictures and boxes are not text
ARTICLE = [0]  # and not a category, a disambiguation page or a redirect
REDIRECT_NAMES = [0]  # the key of one of a page's facts
REFERENCE_TAGS = (25, 28, 29, 256)  # with these, a small file can stand for an endless one
DAMAGE = (cbor2.CBORError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


def is_car(head: bytes) -> bool:
    """`head` is a file's first six bytes or more."""
    return bool(HEADER.match(head))


def read_documents(stream: BinaryIO, label: str) -> Iterator[Document]:
    """An outline gives a title and its aliases, and no text. `label` names the file in errors."""
    try:
        records = read_records(stream)
        read = _passage if next(records)[1][0] == PARAGRAPHS_FILE else _page
        yield from filter(None, map(read, records))
    except TooLargeError as error:
        raise TooLargeError(f"{label}: {error}") from None
    except DAMAGE:
        raise BadInputError(f"{label}: not a whole TREC CAR v2 file") from None


def read_records(stream: BinaryIO) -> Iterator[Any]:
    """The header, and then one record at a time. Raises one of DAMAGE."""
    metered = _Metered(stream)
    file = io.BufferedReader(metered)
    decoder = cbor2.CBORDecoder(file, semantic_decoders=dict.fromkeys(REFERENCE_TAGS, _refuse))
    header = decoder.decode()
    if header[0] != "CAR" or file.read(1) != LIST_START:
        raise ValueError
    yield header
    while file.peek(1)[:1] != LIST_END:
        metered.count = 0
        yield decoder.decode()


class _Metered(io.RawIOBase):
    """It cannot seek, so the decoder does not read ahead and rewind a compressed stream."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.count = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self.count += len(data)
        if self.count > LARGEST_RECORD:
            raise TooLargeError(f"a record is larger than {LARGEST_RECORD:,} bytes")
        buffer[: len(data)] = data
        return len(data)


def _refuse(*_: object) -> NoReturn:
    raise ValueError


def _page(record: Any) -> Document | None:
    _, title, identifier, children, *rest = record
    kind, facts = rest or (ARTICLE, [])
    if kind != ARTICLE:
        return None
    pairs = zip(facts[::2], facts[1::2], strict=True)
    aliases = tuple(_text(name) for key, names in pairs if key == REDIRECT_NAMES for name in names)
    name, url = identifier.decode(), ""
    if wiki := regex.match(r"([a-z]{2,3}|simple)wiki:", name):
        url = f"https://{wiki[1]}.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}"
    return Document(name, _text(title), tuple(_paragraphs(children, ())), url, aliases)


def _paragraphs(children: Any, headings: tuple[str, ...]) -> Iterator[Paragraph]:
    for child in children:
        if child[0] == SECTION:
            yield from _paragraphs(child[3], (*headings, _text(child[1])))
        elif child[0] in (PARAGRAPH, LIST_ITEM):
            paragraph = _paragraph(child[-1], headings)
            if paragraph.text.strip():
                yield paragraph


def _passage(record: Any) -> Document | None:
    paragraph = _paragraph(record, ())
    return Document(paragraph.id, paragraphs=(paragraph,)) if paragraph.text.strip() else None


def _paragraph(record: Any, headings: tuple[str, ...]) -> Paragraph:
    _, identifier, bodies = record
    parts, links, length = [], [], 0
    for is_link, body in bodies:
        parts.append(_text(body[4] if is_link else body))
        if is_link and parts[-1].strip():
            links.append(Link(length, length + len(parts[-1]), _text(body[1])))
        length += len(parts[-1])
    return Paragraph("".join(parts), headings, tuple(links), identifier.decode())


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
