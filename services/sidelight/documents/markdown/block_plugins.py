"""Rules for the blocks that note apps and site generators add to Markdown."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block

from sidelight.documents.markdown.enclosures import (
    enclosure_rule,
    match_line,
    paragraph_rule,
    push_inline,
)

ADMONITION = re.compile(
    r"(?:!!!|\?\?\?\+?) ?[\w -]++(?:\"(?P<title>.*)\")?\s*+$|===[!+]{0,2} \".*\"\s*+$"
)
DIRECTIVE = re.compile(
    r"(?:;?-++8<-++(?: .*)?"  # MkDocs: a snippet
    r"|:::.*|///.*"  # the fence of a box, whose content is text
    r"|(?i:\[\[?_?toc_?\]\]?)|\*\[[^\]]++\]:.*"  # the contents, and an abbreviation
    r"|\{:[^:/}][^}]*+\}"  # kramdown: the attributes of a block
    r")\s*+$"
)
CONTENTS = re.compile(r"[*\d-]\.? .*\n *+\{:toc\}")  # kramdown replaces this list
MODULE = re.compile(
    r"import (?:[^'\"]{0,200} from )?(['\"])[^\s'\"]++\1;?\s*+$|import \{\s*+$"
    r"|export (?:const \w++ =|(?:default )?function \w*+ ?\(|default (?:[{(]|\w++;?$))"
)
DEFINITION = re.compile(r"\[[^\]^][^\]]*+\]: ++\S++(?: ++['\"(].*['\")])?\s*+$")
NOT_PROSE = re.compile(r"(?i)<(?:(?:pre|textarea|svg)(?:[\s>]|$)|\?|![a-z\[])")
TAG_ALONE = re.compile(r"(?:</?[A-Za-z][\w.-]*+(?:\s[^<>]*+)?/?>\s*+)++$")


def add_block_rules(parser: MarkdownIt) -> None:
    # By the characters that each can start with, which spares most lines all of them.
    starts = {
        enclosure_rule: "%<{$",
        _admonition: "!?=",
        _directive: ";-:/[*{",
        _contents: "*-1",
        _tags: "<",
        _module: "ie",
        _definition: "[",
    }
    by_first = {
        first: [rule for rule in starts if first in starts[rule]]
        for first in "".join(starts.values())
    }

    def plugins(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        fitting = by_first.get(state.src[start : start + 1])
        return fitting is not None and any(rule(state, line, end, silent) for rule in fitting)

    rules = parser.block.ruler
    rules.before("fence", "plugins", plugins, {"alt": ["paragraph", "reference"]})
    rules.at("html_block", _markup, {"alt": ["paragraph", "reference", "blockquote"]})
    rules.at("paragraph", paragraph_rule)


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """MkDocs indents the text of a note or a tab, which would make it code."""
    match = match_line(ADMONITION, state, line)
    if match and not silent:
        state.push("admonition_open", "div", 1)
        if match["title"]:
            push_inline(state, match["title"], line)
        outer, state.blkIndent = state.blkIndent, state.sCount[line] + 4
        state.line = line + 1
        state.md.block.tokenize(state, line + 1, end)
        state.blkIndent = outer
        state.push("admonition_close", "div", -1)
    return bool(match)


def _directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    match = match_line(DIRECTIVE, state, line)
    if not match:
        return False
    lists_files = match[0].strip("- ") == "8<"  # up to another such line
    last = _first(state, line + 1, end, "8<") if lists_files else line
    return silent or _skip(state, min(last + 1, end), match)


def _contents(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    start = state.bMarks[line]
    return not silent and _skip(state, line + 2, CONTENTS.match(state.src, start, start + 200))


def _tags(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A line of tags alone. What they enclose is read as Markdown."""
    match = match_line(TAG_ALONE, state, line)
    if not match or match_line(NOT_PROSE, state, line):
        return False
    return not silent and _skip(state, line + 1, match)


def _module(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """MDX's imports and exports."""
    match = not silent and match_line(MODULE, state, line)
    return bool(match) and _skip(state, _first(state, line, end, "\n"), match)


def _definition(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A link's definition, as Foam generates them, ends the paragraph above it."""
    return silent and bool(match_line(DEFINITION, state, line))


def _markup(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Other HTML holds text, and is left to the inline rules."""
    return bool(match_line(NOT_PROSE, state, line)) and html_block(state, line, end, silent)


def _first(state: StateBlock, line: int, end: int, wanted: str) -> int:
    """The first line that is empty or holds that text."""
    lines = range(line, end)
    text, starts, ends = state.src, state.bMarks, state.eMarks
    return next((n for n in lines if state.isEmpty(n) or wanted in text[starts[n] : ends[n]]), end)


def _skip(state: StateBlock, to: int, match: object) -> bool:
    if match:
        state.line = to
    return bool(match)
