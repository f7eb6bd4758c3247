"""Turns a piece of Markdown into blocks of plain text that point back into it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

from markdown_it.token import Token

from sidelight.documents.draft import Block
from sidelight.documents.markdown.inline import PLAIN, make_parser
from sidelight.documents.model import Link
from sidelight.documents.targets import of_address, of_wikilink

LONGEST_LIST = 1000  # characters, after which a list or a table goes on in a new block
LINE_END = re.compile(r"\r\n|\r|\n")
OMISSION = "[…]"  # where a template would have put a value
NO_TEXT = re.compile(r"(?:\s|\[…\])*+|(?:#[^\s\d#][\w/-]*+\s*+)++")  # or only tags
OWN_ID = re.compile(r"[{: ]#([\w:.-]++)")
PARTS_WORDS = re.compile(r"(?i)</?(?:br|p|div|li|t[dh]|d[dt]|h\d|summary|figcaption)\b")
# A paragraph or a heading of one line, which holds no markup and cannot begin any.
PROSE = re.compile(
    rf"\n*+(?:(#{{1,6}}+) )?+(?!import|export)((?=[^\W\d_]){PLAIN.pattern})(?<![\s#])"
    r"(?:\n\n++|\n?\Z)"
)
PARSER = make_parser()


def read_blocks(source: str, folder: str, references: Mapping[str, Any]) -> list[Block]:
    """A list or a table is one block, with its lead-in. `references` define [text][label]."""
    return prose_blocks(source) or parsed_blocks(source, folder, references)


def prose_blocks(source: str) -> list[Block]:
    """Empty unless all of it is plain prose, as most of a draft is, which needs no parser."""
    blocks, reached = [], 0
    while found := PROSE.match(source, reached):
        blocks.append(Block(level=len(found[1] or "")))
        blocks[-1].append(found[2], *found.span(2))
        reached = found.end()
    return blocks if reached == len(source) else []


def parsed_blocks(source: str, folder: str, references: Mapping[str, Any]) -> list[Block]:
    source = source.replace("\0", "\ufffd")  # as the parser does
    line_starts = [0, *(end.end() for end in LINE_END.finditer(source))]
    tokens = PARSER.parse(source, {"references": references})
    blocks: list[Block] = []
    continues, reached = False, 0
    for number, token in enumerate(tokens):
        if token.level == 0 and token.nesting != -1:
            is_group = token.type in ("bullet_list_open", "ordered_list_open", "table_open")
            continues = is_group and bool(blocks) and blocks[-1].text.endswith(":")
        if token.type != "inline" or not token.map:
            continue
        opener = tokens[number - 1]
        level = int(opener.tag[1]) if opener.type == "heading_open" else 0
        same_row = reached > line_starts[token.map[0]]
        separator = (" | " if same_row else "\n", reached, reached)
        locate, reached = _locator(token, opener.tag in ("td", "th"), source, line_starts, reached)
        block = _read_inline(token, level, locate, folder)
        if NO_TEXT.fullmatch(block.text) and not (block.text and (same_row or block.code)):
            continue
        joins = continues and not level and not blocks[-1].level
        if joins and len(blocks[-1].text) < LONGEST_LIST:
            blocks[-1].append(*separator)
            _join(blocks[-1], block)
        else:
            blocks.append(block)
        continues = token.level > 1 or opener.type == "admonition_open"
    return blocks


def _locator(
    inline: Token, is_cell: bool, source: str, line_starts: list[int], reached: int
) -> tuple[Callable[[int], int], int]:
    """Maps offsets in a block's content, which lacks indents and quote marks, to the source."""
    starts, shifts, position = [], [], 0
    for number, line in enumerate(inline.content.split("\n"), (inline.map or [0])[0]):
        wanted = line.lstrip()
        pieces = wanted.split("|") if is_cell else [wanted]  # the parser unescapes a cell's pipes
        earliest = max(reached, line_starts[number])
        line_end = line_starts[number + 1] if number + 1 < len(line_starts) else len(source)
        found = max(source.find("\\|".join(pieces), earliest, line_end), earliest)
        for piece, text in enumerate(pieces):
            indent = 0 if piece else len(line) - len(wanted)
            starts.append(position)
            shifts.append(found - position - indent)
            position, reached = position + indent + len(text) + 1, found + len(text)
            found = reached + 2
    return lambda offset: offset + shifts[bisect_right(starts, offset) - 1], reached


def _join(block: Block, more: Block) -> None:
    shift = len(block.text)
    block.links += [Link(k.start + shift, k.end + shift, k.target, k.kind) for k in more.links]
    block.code += [(start + shift, end + shift) for start, end in more.code]
    block.run_starts += [start + shift for start in more.run_starts]
    block.run_sources += more.run_sources
    block.text += more.text


def _read_inline(inline: Token, level: int, locate: Callable[[int], int], folder: str) -> Block:
    block = Block(level=level)
    runs: list[tuple[str, int, int]] = []
    length, end, opened, link_start = 0, 0, inline, 0
    gap: tuple[int, int] | None = None  # a space waits for text, since markup may come first
    space, has_title = " ", False  # a callout's first line is its title
    for token in inline.children or ():
        if token.type in ("link_open", "wikilink_open"):
            opened, link_start = token, -1
        elif token.type == "link_close":
            find = of_wikilink if opened.type == "wikilink_open" else of_address
            target, kind = find(str(opened.attrs.get("href", "")), folder)
            if target and link_start >= 0:
                block.links.append(Link(link_start, length, target, kind))
        elif token.type == "attributes" and level and (named := OWN_ID.search(token.content)):
            block.anchor = named[1]
        elif token.type == "callout":
            has_title = True
        elif token.type == "softbreak" and has_title:
            has_title, space, gap = False, "\n", (end, end + 1)
        elif token.type in ("softbreak", "hardbreak") or (
            token.type == "html_inline" and PARTS_WORDS.match(token.content)
        ):
            gap = gap or (end, end + 1)
        elif token.type in ("text", "text_special", "code_inline", "omission"):
            start, end = token.meta.get("span", (end, end + len(token.content)))
            text, stop = OMISSION if token.type == "omission" else token.content, end
            if token.type == "text" and text != (bare := text.strip(" ")):
                lead = len(text) - len(text.lstrip(" "))
                gap = gap or ((start, start + 1) if lead else None)
                text, start, stop = bare, start + lead, start + lead + len(bare)
            if not text:
                continue
            if gap and runs:
                runs.append((space, *gap))
                length += 1
            space = " "
            if token.type == "code_inline":
                block.code.append((length, length + len(text)))
            runs.append((text, start, stop))
            link_start = length if link_start < 0 else link_start
            length, gap = length + len(text), (stop, stop + 1) if stop < end else None
    block.text = "".join(text for text, _, _ in runs)
    block.run_starts = list(accumulate((len(text) for text, _, _ in runs), initial=0))[:-1]
    block.run_sources = [(locate(start), locate(stop - 1) + 1) for _, start, stop in runs]
    return block
