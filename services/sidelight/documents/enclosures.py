"""Comments, templates and formulas in Markdown, which may span empty lines and are not text."""

import regex
from markdown_it.rules_block import StateBlock, paragraph

# What is hidden even across empty lines: a pattern that opens it, and one that closes it.
ENCLOSURES = (
    (r"%%", r"%%"),  # Obsidian's comment
    (r"<!--", r"-->"),
    (r"<%", r"%>"),  # Templater
    (r"\{%-?\s*+comment\s*+-?%\}", r"\{%-?\s*+endcomment\s*+-?%\}"),
    (r"\{%-?\s*+highlight\s", r"\{%-?\s*+endhighlight\s*+-?%\}"),
    (r"\{%-?\s*+capture\s", r"\{%-?\s*+endcapture\s*+-?%\}"),
    (r"\{::comment\}", r"\{:/(?:comment)?\}"),  # kramdown
    (r"\{/\*", r"\*/\}"),  # MDX
    (r"\$\$", r"\$\$"),
    (r"(?i:<script[\s>])", r"(?i:</script>)"),
    (r"(?i:<style[\s>])", r"(?i:</style>)"),
)
OPENER = regex.compile("|".join(f"({opener})" for opener, _ in ENCLOSURES))
CLOSERS = [regex.compile(closer) for _, closer in ENCLOSURES]
OPENER_OR_CODE = regex.compile(
    rf"(?:(?P<ticks>`++)(?s:.{{0,1000}}?)(?<!`)\g<ticks>(?!`)|\\.)(*SKIP)(*FAIL)|{OPENER.pattern}"
)
MAY_OPEN = regex.compile(r"%%|<[!%sS]|\{[%:/]|\$\$")
UNCLOSED = "unclosed"  # in a parser's env: the enclosures that nothing in the rest of it closes


def closing(text: str, opened: regex.Match[str], end: int) -> regex.Match[str] | None:
    return CLOSERS[_kind(opened)].search(text, opened.end(), end)


def _kind(opened: regex.Match[str]) -> int:
    return (opened.lastindex or 0) - (opened.re.groups - len(ENCLOSURES)) - 1


def enclosure_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An enclosure that starts its line and outlasts it. A comment left open hides the rest."""
    opened = match_line(OPENER, "%<{$", state, line)
    if not opened or closing(state.src, opened, state.eMarks[line]):
        return False
    after = _line_after(state, opened, line, end)
    if not after and opened[0] in ("$$", "<%"):
        return False
    if not silent and after:
        _read_paragraph(state, line, after, end)
    elif not silent:
        state.line = end
    return True


def paragraph_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    paragraph(state, line, end, silent)
    if MAY_OPEN.search(state.tokens[-2].content):
        del state.tokens[-3:]
        _read_paragraph(state, line, state.line, end)
    return True


def _read_paragraph(state: StateBlock, line: int, after: int, end: int) -> None:
    """It goes on until all that opens in it has closed, and the inline rules hide that."""
    at, end = state.bMarks[line], max(end, after)
    while opened := OPENER_OR_CODE.search(state.src, at, state.eMarks[after - 1]):
        closed = (
            closing(state.src, opened, state.eMarks[after - 1])
            if _may_close(state, opened, end)
            else None
        )
        # "50%% off" and "US$$" open nothing that outlasts their paragraph.
        is_apart = (
            opened[0] != "$$" and not state.src[opened.start() - 1 : opened.start()].isdigit()
        )
        if not closed and is_apart and (later := _line_after(state, opened, after - 1, end)):
            after, closed = later, closing(state.src, opened, state.eMarks[later - 1])
        at = (closed or opened).end()
    state.push("paragraph_open", "p", 1)
    push_inline(state, state.getLines(line, after, state.blkIndent, False).strip(), line)
    state.push("paragraph_close", "p", -1)
    state.line = after


def _line_after(state: StateBlock, opened: regex.Match[str], line: int, end: int) -> int:
    """The line after the one that closes an enclosure, or 0 if none does."""
    unclosed = state.env.setdefault(UNCLOSED, set())
    key = (_kind(opened), end)
    closed = None if key in unclosed else closing(state.src, opened, state.eMarks[end - 1])
    if not closed:
        unclosed.add(key)
        return 0
    return next(n for n in range(line, end) if state.eMarks[n] >= closed.end()) + 1


def _may_close(state: StateBlock, opened: regex.Match[str], end: int) -> bool:
    return (_kind(opened), end) not in state.env.get(UNCLOSED, ())


def match_line(
    pattern: regex.Pattern[str], firsts: str, state: StateBlock, line: int
) -> regex.Match[str] | None:
    """`firsts` holds the characters that a match can start with, which spares most lines."""
    start, end = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if start >= end or state.src[start] not in firsts or state.is_code_block(line):
        return None
    return pattern.match(state.src, start, end)


def push_inline(state: StateBlock, content: str, line: int) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = content, [line, line + 1], []
