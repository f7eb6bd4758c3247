"""Reads a file that holds one document, whatever its format. Each reader is imported on demand."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePosixPath

from sidelight.documents.draft import Block, Draft
from sidelight.documents.filenames import title_from_name
from sidelight.documents.headings import slug_of
from sidelight.documents.markdown.frontmatter import stays_out
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.model import Document, Paragraph
from sidelight.documents.text import decode
from sidelight.errors import TooLargeError


class Format(Enum):
    MARKDOWN = auto()
    TEXT = auto()
    HTML = auto()
    WIKITEXT = auto()
    WORD = auto()
    PDF = auto()


FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mdx"), Format.MARKDOWN),
    **dict.fromkeys((".txt", ".text"), Format.TEXT),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys((".wiki", ".wikitext", ".mediawiki"), Format.WIKITEXT),
    ".docx": Format.WORD,
    ".pdf": Format.PDF,
}
PAGE_SUFFIXES: tuple[str, ...] = tuple(FORMATS)
LONGEST_LEAD_IN = 40
LARGEST_PAGE = 100_000_000  # bytes; no format takes more, so a caller need not read further


def format_of(name: str) -> Format:
    return FORMATS.get(PurePosixPath(name).suffix.lower(), Format.MARKDOWN)


def read_page(data: bytes, name: str, address: str) -> Document | None:
    """None is a page that asks to stay out, or that only leads to others.

    `name` is its path within its collection, and `address` a file's URI, a URL or nothing.
    """
    page, belongs = read_draft(data, name)
    if not belongs:
        return None
    path = PurePosixPath(name)
    named = path.parent if path.stem.lower() in ("index", "_index", "readme") else path
    title = page.title or title_from_name(named) or path.stem
    url = next((url for url in (page.url, address) if url.startswith(("http://", "https://"))), "")
    file = address if address.startswith("file:") else ""
    paragraphs = tuple(_paragraphs(page, format_of(name)))
    return Document(name, title, paragraphs, url, page.aliases, file, has_path=True)


def read_draft(data: bytes, name: str) -> tuple[Draft, bool]:
    """The page's blocks, and whether it belongs in a collection."""
    if len(data) > LARGEST_PAGE:
        raise TooLargeError(f"larger than {LARGEST_PAGE:,} bytes")
    match format_of(name):
        case Format.WORD:
            from sidelight.documents.pages.docx import read_docx

            return read_docx(data, name), True
        case Format.PDF:
            from sidelight.documents.pages.pdf import read_pdf

            return read_pdf(data), True
        case Format.HTML:
            from sidelight.documents.pages.webpage import legacy_encoding, read_html

            text = decode(data, legacy_encoding(data))
            page, belongs = read_html(text, name)
        case Format.WIKITEXT:
            from sidelight.documents.wiki.wikipage import REDIRECT, read_wikitext

            text = decode(data)
            page, belongs = read_wikitext(text), not REDIRECT.match(text)
        case Format.TEXT:
            from sidelight.documents.pages.plain import PlainText

            text = decode(data)
            page, belongs = read_markdown(PlainText(text).markdown, name), True
        case Format.MARKDOWN:
            text = decode(data)
            page, belongs = read_markdown(text, name), True
    return page, belongs and not stays_out(text)


def _paragraphs(page: Draft, kind: Format) -> Iterator[Paragraph]:
    anchor, slugs = "", Counter[str]()
    for headings, block in page.walk():
        if not block.level:
            if kind in (Format.MARKDOWN, Format.HTML) and _is_bare_lead_in(block):
                continue
            yield Paragraph(block.text, headings, tuple(block.links), anchor=block.anchor or anchor)
        elif kind == Format.MARKDOWN:
            slug = slug_of(block.text)
            anchor = block.anchor or (f"{slug}-{slugs[slug]}" if slugs[slug] else slug)
            anchor = anchor if headings else ""
            slugs[slug] += not block.anchor


def _is_bare_lead_in(block: Block) -> bool:
    """Without the code or the picture below it, "For example:" makes no passage."""
    return block.text.endswith(":") and len(block.text) <= LONGEST_LEAD_IN and not block.links
