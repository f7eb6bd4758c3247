"""Gathers a stream of text and breaks into blocks, for formats that have no offsets to keep."""

from enum import IntEnum

import regex

from sidelight.documents.draft import Block, Draft, Stretch
from sidelight.documents.headings import outline_of
from sidelight.documents.markdown.blocks import LONGEST_LIST
from sidelight.documents.model import Link
from sidelight.documents.targets import NOWHERE, Destination

SECTION_NUMBER = regex.compile(r"^\d{1,2}(?:\.\d{1,2})*\.?\s+(?=\p{L})")
UNSEEN = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\ufeff\ufffe]")


class Gap(IntEnum):
    """Of several between two pieces of text, the widest counts."""

    NONE = 0
    WORD = 1
    CELL = 2
    LINE = 3
    BLOCK = 4


SEPARATORS = ("", " ", " | ", "\n")


class Flow:
    def __init__(self) -> None:
        self.anchor = ""  # for the blocks that begin from now on
        self._blocks: list[Block] = []
        self._parts: list[str] = []  # of the last block, while it is open
        self._length, self._gap = 0, Gap.BLOCK
        self._is_joined = False  # the gap is settled until the next text

    def gap(self, gap: Gap) -> None:
        self._gap = self._gap if self._is_joined else max(self._gap, gap)

    def open_list(self) -> None:
        """A list or a table is one block, with its lead-in."""
        if self._parts and self._parts[-1].endswith(":"):
            self.join()
        self.gap(Gap.BLOCK)

    def join(self, gap: Gap = Gap.LINE) -> None:
        """What follows belongs to the block before, if that is no heading."""
        self._gap = gap if self._parts else Gap.BLOCK
        self._is_joined = True

    def heading(self, text: str, level: int) -> None:
        self._begin(Block(tidy(text), level, anchor=self.anchor))
        self._gap = Gap.BLOCK

    def write(self, text: str, to: Destination = NOWHERE, is_code: bool = False) -> None:
        if text[:1].isspace():
            self.gap(Gap.WORD)
        if not (words := tidy(text)):
            return
        if self._gap == Gap.BLOCK or (self._gap == Gap.LINE and self._length >= LONGEST_LIST):
            self._begin(Block(anchor=self.anchor))
        block, before = self._blocks[-1], self._length
        separator = SEPARATORS[self._gap] if self._parts else ""
        start = before + len(separator)
        self._parts.append(separator + words)
        self._length = start + len(words)
        if is_code:
            first = block.code.pop()[0] if block.code and block.code[-1][1] == before else start
            block.code.append((first, self._length))
        if to[0]:
            last = block.links[-1] if block.links and self._gap <= Gap.WORD else None
            if last and (last.end, last.target) == (before, to[0]):
                start = block.links.pop().start
            block.links.append(Link(start, self._length, *to))
        self._gap, self._is_joined = Gap.WORD if text[-1].isspace() else Gap.NONE, False

    def draft(self, title: str) -> Draft:
        """Without a title, a first-level heading that stands over all the others is taken."""
        self._begin(Block())
        blocks = [b for b in self._blocks if b.level or any(map(str.isalnum, b.text))]
        headings, title = [block for block in blocks if block.level and block.text], tidy(title)
        # A number among unnumbered headings is more likely a version or a quantity.
        numbered = sum(bool(SECTION_NUMBER.match(each.text)) for each in headings)
        if numbered > min(max(len(headings) // 2, 1), 4):
            for heading in headings:
                title = SECTION_NUMBER.sub("", title) if title == heading.text else title
                heading.text = SECTION_NUMBER.sub("", heading.text)
        if title and headings and headings[0].text.casefold() != title.casefold():
            for block in blocks:  # the title stands over them all
                block.level += block.level > 0
        stretch = Stretch(blocks)
        title, outline = outline_of(stretch.headings, title, opens=False)
        return Draft(title, [stretch], [0], outline)

    def _begin(self, block: Block) -> None:
        if self._parts:
            self._blocks[-1].text = "".join(self._parts)
        self._blocks.append(block)
        self._parts, self._length = [], 0


def tidy(text: str) -> str:
    return " ".join((text if text.isprintable() else UNSEEN.sub("", text)).split())
