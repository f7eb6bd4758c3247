"""Streams the XML of a MediaWiki dump: what it says of its wiki, and then its pages."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import IO
from xml.parsers import expat

import regex

from sidelight.errors import BadInputError, TooLargeError

CHUNK = 1 << 18
DEEPEST_ELEMENT = 20  # the schema needs five levels
LONGEST_ELEMENT = 16_000_000  # MediaWiki saves no page over 2 MB
UNPARSED_START = regex.compile(rb"\s*+(?:<\?xml[^>]*+>\s*+)?<mediawiki")


@dataclass
class Site:
    base: str = ""  # the URL of the main page
    capitalises: bool = True
    namespaces: set[str] = field(default_factory=set)  # in lower case, as are the next two
    files: str = "file"
    categories: str = "category"


@dataclass(frozen=True)
class Page:
    site: Site
    title: str
    redirect: str
    text: str  # of the last revision


def is_dump(head: bytes) -> bool:
    """Whether a file begins as a dump. One that is damaged further on still counts."""
    names: list[str] = []

    def stop_at_root(name: str, *_: object) -> None:
        names.append(name)
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.StartElementHandler = parser.StartDoctypeDeclHandler = stop_at_root
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(head)
    return names == ["mediawiki"] if names else bool(UNPARSED_START.match(head))


def read_pages(stream: IO[bytes], label: str) -> Iterator[Page]:
    """The wikitext pages of the main namespace."""
    elements, parser = _Elements(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler = elements.start
    parser.EndElementHandler = elements.end
    parser.CharacterDataHandler = elements.text.append
    for chunk in chain(iter(lambda: stream.read(CHUNK), b""), [b""]):
        elements.pending += len(chunk)
        try:
            parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            cause = f"malformed XML: {expat.ErrorString(error.code)}"
            cause = cause if chunk else "the dump is cut short"
            raise BadInputError(f"{label}, line {error.lineno}: {cause}") from None
        except (ValueError, LookupError) as error:  # a refusal below, or an unknown encoding
            raise BadInputError(f"{label}, line {parser.CurrentLineNumber}: {error}") from None
        if elements.pending > LONGEST_ELEMENT:
            place = f"{label}, line {parser.CurrentLineNumber}"
            raise TooLargeError(f"{place}: an element is longer than {LONGEST_ELEMENT:,} bytes")
        yield from elements.pages
        elements.pages.clear()


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a DOCTYPE, which may declare entities, is not allowed in a dump")


class _Elements:
    """Gathers pages from the parser's events, and keeps no tree."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.text: list[str] = []
        self.pending = 0  # bytes read since an element last ended
        self._site = Site()
        self._key = ""
        self._open: list[str] = []
        self._page: dict[str, str] = {}

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._open and name != "mediawiki":
            raise ValueError("XML, but not a MediaWiki dump")
        if len(self._open) >= DEEPEST_ELEMENT:
            raise ValueError(f"elements are nested more than {DEEPEST_ELEMENT} deep")
        if self._open[-1:] == ["text"]:
            raise ValueError("a page's text holds XML that is not escaped")
        self._open.append(name)
        self.text.clear()
        self._key = attributes.get("key", "")
        if name == "redirect":
            self._page[name] = attributes.get("title", "")

    def end(self, name: str) -> None:
        text = "".join(self.text)
        match self._open[1:]:
            case ["siteinfo", "base"]:
                self._site.base = text.strip()
            case ["siteinfo", "case"]:
                self._site.capitalises = text.strip() == "first-letter"
            case ["siteinfo", "namespaces", "namespace"] if text:
                self._site.namespaces.add(text.lower())
                if self._key == "6":
                    self._site.files = text.lower()
                elif self._key == "14":
                    self._site.categories = text.lower()
            case ["page", "title" | "ns"] | ["page", "revision", "model" | "text"]:
                self._page[name] = text
            case ["page"]:
                self._end_page()
        self._open.pop()
        self.text.clear()
        self.pending = 0

    def _end_page(self) -> None:
        page, self._page = self._page, {}
        title, namespace = page.get("title", "").strip(), page.get("ns", "").strip()
        if not title or not namespace:
            raise ValueError("a page needs a <title> and an <ns>")
        if namespace == "0" and page.get("model", "wikitext") == "wikitext":
            self.pages.append(
                Page(self._site, title, page.get("redirect", ""), page.get("text", ""))
            )
