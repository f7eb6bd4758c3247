"""Reads Markdown, for drafts and for the notes of a collection alike."""

import posixpath
import re
from itertools import accumulate
from typing import Any

from sidelight.documents.draft import Draft, Stretch
from sidelight.documents.headings import outline_of
from sidelight.documents.markdown.blocks import read_blocks
from sidelight.documents.markdown.frontmatter import aliases_in, read_front_matter, strings_in
from sidelight.documents.markdown.pieces import references_in, split_into_pieces
from sidelight.documents.memo import Memo

SUFFIXES = (".md", ".markdown", ".mdown", ".mdx", ".txt")
# Text that was copied from a web page often has a no-break space there.
NO_BREAK_AFTER_MARKER = re.compile(r"^(#{1,6}|[-*+]|\d+\.)\xa0", re.MULTILINE)


def read_markdown(text: str, path: str = "", memo: Memo | None = None) -> Draft:
    """The title is the front matter's, else that of a heading which stands over all the others.

    `path` is the file's place in its collection, from which relative links start.
    """
    memo = memo or Memo()
    if "\xa0" in text:
        text = NO_BREAK_AFTER_MARKER.sub(r"\1 ", text)
    properties, body_start = read_front_matter(text, memo)
    pieces = split_into_pieces(text, body_start, memo)
    defined = [memo(("references", p), references_in, p) for p in pieces if "]:" in p]
    references = {label: to for each in reversed(defined) for label, to in each.items()}
    folder = posixpath.dirname(path)
    labels = memo(tuple((label, to["href"]) for label, to in references.items()), object)
    stretches = [
        memo((piece, folder, labels), _stretch, piece, folder, references) for piece in pieces
    ]
    headings = tuple(heading for stretch in stretches for heading in stretch.headings)
    title = " ".join(strings_in(properties.get("title")))
    title = "" if "{{" in title or "<%" in title else title  # a template's blank
    opens = any(block.level for block in stretches[0].blocks[:1])
    title, outline = memo(("outline", headings, title, opens), outline_of, headings, title, opens)
    url = next(iter(strings_in(properties.get("url"))), "")
    starts = list(accumulate(map(len, pieces[:-1]), initial=body_start))
    return Draft(title, stretches, starts, outline, aliases_in(properties), url)


def _stretch(piece: str, folder: str, references: dict[str, Any]) -> Stretch:
    return Stretch(read_blocks(piece, folder, references))
