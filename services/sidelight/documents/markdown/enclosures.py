"""Comments, templates and formulas in Markdown, which may span empty lines and are not text."""

import re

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
OPENER = re.compile("|".join(f"({opener})" for opener, _ in ENCLOSURES))
CLOSERS = [re.compile(closer) for _, closer in ENCLOSURES]
OPENER_OR_CODE = re.compile(rf"(?<!`)(`++)(?s:.{{0,1000}}?)(?<!`)\1(?!`)|\\.|{OPENER.pattern}")
# In mid-sentence, "50%% off", "US$$" and "a <script> tag" open nothing so long.
OUTLASTS_ITS_PARAGRAPH = re.compile(r"(?<!\d)%%|<[!%]|\{")
MAY_OPEN = re.compile(r"%%|<[!%sS]|\{[%:/]|\$\$")
UNCLOSED = "unclosed"  # in a parser's env: the enclosures that nothing in the rest of it closes


def closing(text: str, opened: re.Match[str], end: int) -> re.Match[str] | None:
    return CLOSERS[_kind(opened)].search(text, opened.end(), end)


def _kind(opened: re.Match[str]) -> int:
    """Its place among the enclosures. Code and escapes are below zero."""
    return (opened.lastindex or 0) - (opened.re.groups - len(ENCLOSURES)) - 1


def enclosure_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An enclosure that starts its line and outlasts it. A comment left open hides the rest."""
    opened = match_line(OPENER, state, line)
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
    text, at, end = state.src, state.bMarks[line], max(end, after)
    unclosed: set[int] = set()
    while opened := OPENER_OR_CODE.search(text, at, state.eMarks[after - 1]):
        at = opened.end()
        if (kind := _kind(opened)) < 0 or kind in unclosed:
            continue
        closed = closing(text, opened, state.eMarks[after - 1])
        if not closed and OUTLASTS_ITS_PARAGRAPH.match(text, opened.start()):
            after = _line_after(state, opened, after - 1, end) or after
            closed = closing(text, opened, state.eMarks[after - 1])
        if closed:
            at = closed.end()
        else:
            unclosed.add(kind)
    state.push("paragraph_open", "p", 1)
    push_inline(state, state.getLines(line, after, state.blkIndent, False).strip(" \t\n"), line)
    state.push("paragraph_close", "p", -1)
    state.line = after


def _line_after(state: StateBlock, opened: re.Match[str], line: int, end: int) -> int:
    """The line after the one that closes an enclosure, or 0 if none does."""
    unclosed = state.env.setdefault(UNCLOSED, set())
    key = (_kind(opened), end)
    closed = None if key in unclosed else closing(state.src, opened, state.eMarks[end - 1])
    if not closed:
        unclosed.add(key)
        return 0
    return next(n for n in range(line, end) if state.eMarks[n] >= closed.end()) + 1


def match_line(pattern: re.Pattern[str], state: StateBlock, line: int) -> re.Match[str] | None:
    start, end = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    return None if state.is_code_block(line) else pattern.match(state.src, start, end)


def push_inline(state: StateBlock, content: str, line: int) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = content, [line, line + 1], []
