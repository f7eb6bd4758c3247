"""Where in a draft a link, a quotation or a heading can go without breaking what is there."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from lsprotocol.types import Position, TextEdit

from sidelight.assistant.insertions import heading_line
from sidelight.documents.draft import Draft
from sidelight.documents.markdown.pieces import BLOCK_PARSER
from sidelight.editors.lsp.buffer import Buffer

LINK_OR_CODE = re.compile(
    r"!?\[\[[^\[\]\n]*\]\]|!?\[[^\[\]]*\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?"
    r"|`+[^`]*`+|<[^<>\s][^<>]*>|\w+://\S+"
)
WORD = re.compile(r"""[\w'’"“”*~=-]*""")  # with the marks around it, which must touch it
LINE_MARKS = re.compile(r"(?:[ \t>]|[-+*] |\d+[.)] )*")
NOT_PROSE = {"heading_open", "fence", "code_block", "html_block", "hr"}


@dataclass(frozen=True)
class Stand:
    """The outermost block at some offset."""

    start: int
    end: int  # of its last line's text
    kinds: frozenset[str] = frozenset()  # of it and of those in it there; none on an empty line


@dataclass(frozen=True)
class Layout:
    buffer: Buffer
    draft: Draft

    @cached_property
    def _headings(self) -> list[tuple[int, int]]:
        """Where each one's line starts, and its level."""
        return [
            (self.buffer.line_start(start + block.run_sources[0][0]), block.level)
            for start, stretch in zip(self.draft.starts, self.draft.stretches, strict=True)
            for block in stretch.blocks
            if block.level
        ]

    def is_heading(self, offset: int) -> bool:
        line = self.buffer.line_start(offset)
        return any(start == line for start, _ in self._headings)

    def in_section(self, offset: int) -> int:
        """The end of the line, since a heading's marks still count as the section before."""
        return self.buffer.offset(Position(self.buffer.position(offset).line, 2**31 - 1))

    def replacing(self, start: int, end: int, link: str) -> TextEdit | None:
        """None where the words are a link already, or a link would spoil their markup."""
        text, stand = self.buffer.text, self._stand(start)
        is_plain = not re.search(r"[*_~`<>\\\[\]]|&\w+;", text[start:end])
        if not is_plain or text[start - 1 : start] == "!" or stand.kinds & NOT_PROSE:
            return None
        if self._markup_end(stand, start) or not stand.kinds:
            return None
        return self.buffer.edit(start, end, _for(stand, link))

    def adding_link(self, offset: int, link: str) -> TextEdit:
        """After the word at the cursor, or as a paragraph where there is no prose."""
        text, stand = self.buffer.text, self._stand(offset)
        if not stand.kinds or stand.kinds & NOT_PROSE or offset < stand.start:
            return self._paragraph(stand.end, link)
        offset = max(offset, _end_of(LINE_MARKS, text, self.buffer.line_start(offset)))
        at = self._markup_end(stand, offset) or _end_of(WORD, text, offset)
        before = " " * bool(text[at - 1 : at].strip() and text[at - 1] != "(")
        after = " " * bool(re.match(r"[^\s.,;:!?)]", text[at : at + 1]))
        return self.buffer.edit(at, at, before + _for(stand, link) + after)

    def adding_block(self, offset: int, block: str) -> TextEdit:
        return self._paragraph(self._stand(offset).end, block)

    def adding_heading(self, offset: int, heading: str) -> TextEdit:
        """At the end of the section, so that none of its text falls under the new heading."""
        text, offset = self.buffer.text, self.in_section(max(offset, self.draft.starts[0]))
        line = heading_line(heading, text, offset)
        level, sections = line.index(" "), zip(self._headings, self.draft.outline, strict=True)
        ends = (at for (at, depth), path in sections if path and at > offset and depth <= level)
        return self._paragraph(len(text[: next(ends, len(text))].rstrip()), line)

    def _paragraph(self, at: int, block: str) -> TextEdit:
        """With an empty line on each side."""
        text = self.buffer.text
        head, tail = text[:at].rstrip(), text[at:].lstrip()
        above = text.count("\n", len(head), at) if head else 2
        below = text.count("\n", at, len(text) - len(tail))
        padded = "\n" * (2 - above) + block + "\n" * (1 + bool(tail) - below)
        return self.buffer.edit(at, at, padded)

    def _markup_end(self, stand: Stand, offset: int) -> int | None:
        spans = LINK_OR_CODE.finditer(self.buffer.text, stand.start, stand.end)
        return next((span.end() for span in spans if span.start() <= offset < span.end()), None)

    def _stand(self, offset: int) -> Stand:
        text, starts = self.buffer.text, self.draft.starts
        if offset < starts[0]:  # in the front matter
            offset = len(text) - len(text[starts[0] :].lstrip())
        number = bisect_right(starts, offset) - 1
        start, end = [*starts, len(text)][number : number + 2]
        first = self.buffer.position(start).line
        line = self.buffer.position(offset).line - first
        found = [
            (token.map, token.type)
            for token in BLOCK_PARSER.parse(text[start:end])
            if token.map and token.map[0] <= line < token.map[1]
        ]
        if not found:
            end = self.in_section(offset)
            is_empty = not text[self.buffer.line_start(offset) : end].strip()
            at = self.buffer.line_start(offset) if is_empty else end
            return Stand(at, at)
        start, end = (self.buffer.offset(Position(first + n, 0)) for n in found[0][0])
        end = self.in_section(start + len(text[start:end].rstrip()))
        return Stand(start, end, frozenset(kind for _, kind in found))


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _for(stand: Stand, link: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", link) if "table_open" in stand.kinds else link
