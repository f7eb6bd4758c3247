"""Reads a file that holds one document, whatever its format."""

from pathlib import Path

import regex

from sidelight.documents.markdown import SUFFIXES, read_markdown
from sidelight.documents.model import Document, Paragraph
from sidelight.documents.notes import title_from_name
from sidelight.documents.text import decode

PAGE_SUFFIXES: tuple[str, ...] = SUFFIXES
LARGEST_PAGE = 100_000_000  # bytes; no format takes more, so a caller need not read further
STAYS_OUT = regex.compile(r"(?im)^sidelight\s*:\s*(?:false|no|off)\b")


def read_page(data: bytes, name: str, address: str) -> Document | None:
    """None is a page that asks to stay out. `name` is its path within its collection."""
    text = decode(data)
    note = read_markdown(text, name)
    if STAYS_OUT.search(text, 0, note.starts[0]):
        return None
    paragraphs = tuple(
        Paragraph(block.text, headings, tuple(block.links))
        for headings, block in note.walk()
        if not block.level
    )
    title = note.title or title_from_name(Path(name)) or Path(name).stem
    url = next((u for u in (note.url, address) if u.startswith(("http://", "https://"))), "")
    file = address if address.startswith("file:") else ""
    return Document(name, title, paragraphs, url, note.aliases, file, has_path=True)
