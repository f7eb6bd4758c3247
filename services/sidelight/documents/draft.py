"""A draft as plain text in blocks, each of which can point back into the text as it was sent."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import regex

from sidelight.documents.model import Link

URL = regex.compile(r"(?:https?://|www\.)\S+|(?<=\w)@\w+\.\S+")
HIDDEN = "\N{OBJECT REPLACEMENT CHARACTER}"
# Characters after which a stretch ends where it can. The first holds a usual opening whole.
FIRST_STRETCH, STRETCH = 2000, 1000
SHORTEST_TAIL = 500  # so that a new last paragraph is read with the text before it

HeadingPath = tuple[str, ...]


@dataclass
class Block:
    """A paragraph, a list or a heading, without its markup."""

    text: str = ""
    level: int = 0  # of a heading
    links: list[Link] = field(default_factory=list)
    code: list[tuple[int, int]] = field(default_factory=list)
    # The text comes in runs: where each starts here, and its start and end in its stretch's source.
    run_starts: list[int] = field(default_factory=list)
    run_sources: list[tuple[int, int]] = field(default_factory=list)
    anchor: str = ""  # the URL fragment that the source gives this place

    def append(self, text: str, source_start: int, source_end: int) -> None:
        if text:
            self.run_starts.append(len(self.text))
            self.run_sources.append((source_start, source_end))
            self.text += text

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        first, last = (
            bisect_right(self.run_starts, start) - 1,
            bisect_left(self.run_starts, end) - 1,
        )
        run_end = self.run_starts[last + 1] if last + 1 < len(self.run_starts) else len(self.text)
        return (
            self.run_sources[first][0] + start - self.run_starts[first],
            self.run_sources[last][1] - (run_end - end),
        )

    @property
    def prose(self) -> str:
        """The text, at the same length, with code and addresses hidden: they mention nothing."""
        pieces, done = [], 0
        for start, end in self.code:
            pieces += [self.text[done:start], HIDDEN.ljust(end - start)]
            done = end
        text = "".join(pieces) + self.text[done:]
        if "://" in text or "www." in text or "@" in text:
            return URL.sub(lambda match: HIDDEN.ljust(len(match[0])), text)
        return text


@dataclass(frozen=True, eq=False)
class Stretch:
    """A few blocks in a row: the most that an edit makes Sidelight read again."""

    blocks: list[Block]

    @cached_property
    def headings(self) -> tuple[tuple[int, str], ...]:
        return tuple((block.level, block.text.strip()) for block in self.blocks if block.level)


@dataclass(frozen=True)
class Draft:
    title: str
    stretches: list[Stretch]  # never empty
    starts: list[int]  # of each stretch, in the source
    outline: Sequence[HeadingPath]  # each heading's path, which ends with itself; a title's is ()
    aliases: tuple[str, ...] = ()
    url: str = ""

    @staticmethod
    def of(title: str, blocks: Sequence[tuple[HeadingPath, Block]]) -> "Draft":
        """From blocks whose offsets count from the start of the draft, each with its path."""
        groups: list[list[Block]] = [[]]
        size, left = 0, sum(len(block.text) for _, block in blocks)
        for _, block in blocks:
            if size >= (STRETCH if len(groups) > 1 else FIRST_STRETCH) and left >= SHORTEST_TAIL:
                groups, size = [*groups, []], 0
            groups[-1].append(block)
            size, left = size + len(block.text), left - len(block.text)
        outline = [path for path, block in blocks if block.level]
        return Draft(title, list(map(Stretch, groups)), [0] * len(groups), outline)

    @property
    def blocks(self) -> list[Block]:
        return [block for stretch in self.stretches for block in stretch.blocks]

    def walk(self, first: int = 0) -> Iterator[tuple[HeadingPath, Block]]:
        """Each block from that stretch on, with the headings that it is under."""
        passed = sum(len(stretch.headings) for stretch in self.stretches[:first])
        for stretch in self.stretches[first:]:
            for block in stretch.blocks:
                passed += block.level > 0
                yield self.outline[passed - 1] if passed else (), block

    def place_of(self, cursor: int) -> tuple[int, int]:
        """The stretch and the block in it that begin last before the cursor. No block is -1."""
        for number in range(bisect_right(self.starts, cursor) - 1, 0, -1):
            blocks = self.stretches[number].blocks
            if blocks and blocks[0].run_sources[0][0] <= cursor - self.starts[number]:
                break
        else:
            number, blocks = 0, self.stretches[0].blocks
        block = bisect_right(blocks, cursor - self.starts[number], key=_start_of)
        return number, max(block, min(len(blocks), 1)) - 1


def _start_of(block: Block) -> int:
    return block.run_sources[0][0]
