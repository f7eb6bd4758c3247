"""Reads one page of wikitext as paragraphs of plain text, with their headings and links."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from sidelight.documents.model import Link, Paragraph
from sidelight.documents.wiki.pagenames import PageNames
from sidelight.documents.wiki.wikilinks import ANCHOR, Expansion
from sidelight.documents.wiki.wikitags import CUT, SEAM, without_tags

OMISSION = "[…]"
SHORT_ITEM = 80
LONGEST_LIST = 800
APPARATUS = regex.compile(
    r"(?i)see also|(?:foot|end)notes|citations|further reading|external links?|works cited"
    r"|(?:notes (?:and|&) )?references(?: (?:and|&) (?:notes|sources|further reading))?"
    r"|siehe auch|weblinks|einzelnachweise|voir aussi|liens externes|(?:notes et )?références"
    r"|véase también|referencias|enlaces externos|см\. также|примечания|ссылки"
    r"|вижте също|външни препратки|източници|бележки|参考文献|參考文獻|参考资料|參考資料|参考|參考"
    r"|外部链接|外部連結|参见|參見|注释|註釋|脚注|関連項目|外部リンク"
)
# "Sources" may be a vitamin's. Under these, the lists are apparatus and the prose is not.
APPARATUS_LISTS = regex.compile(
    r"(?i)notes|(?:primary |secondary )?sources|(?:select(?:ed)? )?bibliograph(?:y|ie)|literature?"
    r"|publications|bibliografía|литература"
)
SWITCH = regex.compile(r"__[A-Z]{3,30}__")
STYLE = regex.compile(r"('{2,})")
TRAIL = regex.compile(r"\x05(\p{Ll}+)")
ENTITY = regex.compile(r"&(?:\w{1,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
SENTENCE_END = regex.compile(r"[.!?。][\"'”’)\x01\x02\x05 ]*$", regex.REVERSE)
BARE_ITEM = regex.compile(r"[\x01\x02.,; ]*+(?:\([^()]*+\))?")
WORD = regex.compile(r"\p{L}")
TIDYING = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(\x03\d+\x04)([\s\x02]++)", r"\2\1"),
        (r"([\s\x02]++)(*SKIP)\x05", "\x05\\1"),
        (r"\x03\d+\x04\x05", ""),
        (r"\s{2,}|[^\S ]", " "),
        (r"\x01(?: ?\x01)+", CUT),
        # What is left where a citation stood.
        (r"\(\x02[\x02,; ]*+", "("),
        (r" ?\x02[\x02 ]*+(?:(?=[,.;:)](?!\d))|(*SKIP)(*FAIL))", ""),
        (r"\x02", ""),
        (r"^ ?[.,;] (?!\.)", ""),
        (r"(?<= )\(\)", ""),
        (r"  +", " "),
    )
]


def read_paragraphs(wikitext: str, names: PageNames) -> tuple[Paragraph, ...]:
    expansion = Expansion(SWITCH.sub(SEAM, without_tags(wikitext)), names)
    paragraphs: list[Paragraph] = []
    levels: list[int] = []
    headings: tuple[str, ...] = ()
    anchor, uses = "", Counter[str]()
    for level, lines in _sections(expansion.text):
        if level:
            levels = [*(above for above in levels if above < level), level]
            heading, _ = _plain(lines.pop(0), expansion.targets)
            headings = (*headings[: len(levels) - 1], heading)
            anchor = heading.replace(" ", "_")
            uses[anchor.lower()] += 1  # MediaWiki numbers a heading that repeats
            anchor += f"_{uses[anchor.lower()]}" if uses[anchor.lower()] > 1 else ""
        if any(map(APPARATUS.fullmatch, headings)):
            continue
        has_lists = not (headings and APPARATUS_LISTS.fullmatch(headings[0]))
        for block in _with_short_items(_blocks(lines), has_lists):
            text, links = _plain(block, expansion.targets)
            if WORD.search(text):
                path = tuple(filter(None, headings))
                paragraphs.append(Paragraph(text, path, links, anchor=anchor))
    return tuple(paragraphs)


def _sections(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each section's level, and its lines outside tables. Its heading is the first of them."""
    level, tables = 0, 0
    lines: list[str] = []
    for written in text.split("\n"):
        line = written.strip(f" \t\r{SEAM}")
        start = line.lstrip(f": {SEAM}{CUT}")
        bare = line.rstrip(f" {SEAM}{CUT}")
        if signs := min(len(bare) - len(bare.lstrip("=")), len(bare) - len(bare.rstrip("=")), 6):
            yield level, lines
            # A table that was left open must not take the rest of the page with it.
            level, lines, tables = signs, [bare.strip("=")], 0
        elif start.startswith("{|"):
            tables += 1
        elif start.startswith("|}"):
            tables = max(tables - 1, 0)
            lines.append("")
        elif tables or start.startswith(("|", "!")):  # a template may have opened the table
            lines.append("")
        elif not line:
            lines.append(SEAM if SEAM in written else "")
        else:
            lines.append(line.lstrip("-") if line.startswith("----") else line)
    yield level, lines


def _blocks(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Lines run together as far as an empty one. Each block, and whether it is a list's item."""
    block: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        content = line.lstrip(f"*#:; {SEAM}")
        is_mid_sentence = bool(block) and not SENTENCE_END.search(block[-1])
        if line == SEAM and is_mid_sentence:
            continue
        if CUT in content and not content.strip(f"{CUT}{SEAM} .,"):
            if is_mid_sentence or following[:1].islower():  # otherwise, a box between paragraphs
                block.append(content)
                continue
            content = ""
        if content and content == line:
            block.append(line)
            continue
        if block:
            yield " ".join(block), False
        block = []
        if content and not BARE_ITEM.fullmatch(content):
            yield content, True
    if block:
        yield " ".join(block), False


def _with_short_items(blocks: Iterator[tuple[str, bool]], has_lists: bool) -> Iterator[str]:
    """A few words make no passage, so short items join each other and the line that leads in."""
    joined, takes_items = "", False
    for block, is_item in blocks:
        if is_item and not has_lists:
            continue
        is_short = is_item and len(block) <= SHORT_ITEM
        end = joined.rstrip(f" '\x05{SEAM}")[-1:]
        if is_short and (takes_items or end == ":") and len(joined) < LONGEST_LIST:
            joined += f" {block}" if end in ".,;:!?" else f"{SEAM}; {block}"
        else:
            yield joined
            joined = block
        takes_items = is_short
    yield joined


def _plain(block: str, targets: Sequence[str]) -> tuple[str, tuple[Link, ...]]:
    block = _without_styles(TRAIL.sub("\\1\x05", block))
    block = ENTITY.sub(lambda entity: html.unescape(entity[0]), block)
    for pattern, replacement in TIDYING:
        block = pattern.sub(replacement, block)
    parts = ANCHOR.split(block.replace(CUT, OMISSION).strip())
    links, at = [], 0
    for before, number, anchor in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        start = at + len(before)
        at = start + len(anchor)
        links.append(Link(start, at, targets[int(number)]))
    del parts[1::3]
    return "".join(parts), tuple(links)


def _without_styles(text: str) -> str:
    """Two quotes switch italics, and three bold. If neither pairs up, one was an apostrophe."""
    parts = STYLE.split(text)
    runs = [len(run) for run in parts[1::2]]
    parts[1::2] = ["'" if run in (4, 6) else "" for run in runs]
    italics, bolds = sum(run == 2 or run > 4 for run in runs), sum(run > 2 for run in runs)
    if italics % 2 and bolds % 2 and 3 in runs:
        threes = [2 * number + 1 for number, run in enumerate(runs) if run == 3]
        parts[next((at for at in threes if parts[at - 1][-1:].strip()), threes[0])] = "'"
    return "".join(parts)
