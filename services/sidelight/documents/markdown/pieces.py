"""Splits Markdown where no block is open, so that each piece can be parsed without the others."""

import re
from typing import Any

from sidelight.documents.draft import FIRST_STRETCH, SHORTEST_TAIL, STRETCH
from sidelight.documents.markdown.enclosures import UNCLOSED
from sidelight.documents.markdown.inline import make_parser
from sidelight.documents.memo import Memo

# After an empty line, anything but an indent, a list or a table begins a new block.
BETWEEN_BLOCKS = re.compile(r"\n[ \t]*\r?\n(?=[^\s|*+\d-]|\d+[^\d.)]|\*[^\s])")
# Text with no empty line for a long way is split between its lines.
BETWEEN_LINES = re.compile(r"\n(?=[^\s|=-]|- )")
LONGEST_SEARCH = 6 * STRETCH
OUTLAST_AN_EMPTY_LINE = ("```", "~~~", "<", "%%", "{%", "{::", "{/*", "$$")
BLOCK_PARSER = make_parser().disable("inline")


def split_into_pieces(text: str, start: int, memo: Memo) -> list[str]:
    pieces, earliest, latest = [], start + FIRST_STRETCH, len(text) - SHORTEST_TAIL
    while earliest < latest:
        gap = BETWEEN_BLOCKS.search(text, earliest, earliest + LONGEST_SEARCH)
        if not gap and earliest + LONGEST_SEARCH < len(text):
            gap = BETWEEN_LINES.search(text, earliest)
        if not gap or gap.end() > latest:
            break
        piece = text[start : gap.end()]
        if memo(piece, _is_closed, piece):
            pieces.append(piece)
            start, earliest = gap.end(), gap.end() + STRETCH
        else:  # growing by half each time keeps a long code block from taking quadratic time
            earliest = gap.end() + len(piece) // 2
    return [*pieces, text[start:]]


def references_in(piece: str) -> dict[str, Any]:
    """Its `[label]: target` lines, which hold for the whole text."""
    found: dict[str, Any] = {"references": {}}
    BLOCK_PARSER.parse(piece, found)
    return dict(found["references"])


def _is_closed(piece: str) -> bool:
    """Whether a paragraph after it would be one, and not more code, HTML or comment."""
    if not any(mark in piece for mark in OUTLAST_AN_EMPTY_LINE):
        return True
    found: dict[str, Any] = {}
    ending = BLOCK_PARSER.parse(piece + "\n\n\x01", found)[-2:]
    if found.get(UNCLOSED):  # a later piece may close it
        return False
    return bool(ending) and ending[0].type == "inline" and ending[0].content == "\x01"
