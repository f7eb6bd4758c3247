"""Turns plain text into Markdown that means the same, and leads back to the text's own offsets."""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from sidelight.documents.markdown.frontmatter import read_front_matter
from sidelight.documents.memo import Memo

LINE = regex.compile(r"([ \t\f]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)")
SIGNS_OF_MARKDOWN = regex.compile(r"(?m)^(?:#{1,6} \S|```)|\*\*\w[^*\n]{0,100}\*\*")
LINK_OR_SIGN = regex.compile(
    r"(?:\[\[[^\[\]]{1,500}\]\]|\]\([^\s()]{1,500}\))(*SKIP)(*FAIL)"
    r"|[\\`<&{$^]|(?<=\w)\*|\*(?=\w)|_(?![^\W_])|(?<![^\W_])_|[~%=](?=[~%=])|(?<=\]):"
)
RULE = regex.compile(r"([-=*_~]) ?(?:\1 ?){2,}")
LABEL = regex.compile(r"(?:[\d.]+ +)?\p{Lu}[^\t]{0,70}(?<![.,;:!\"”'’…])")
BELOW = regex.compile(r"[ \t]*+(?:[\r\n]|\Z)\s*+([^\r\n]*+)(?:\r\n?|\n)?[ \t]*+(\S)?")
SENTENCE_END = regex.compile(r"[.!?。！？][\"'”’)]*\s*$", regex.REVERSE)
WIDEST_WRAP = 130  # a longer line is a paragraph

Edit = tuple[int, int, str]  # what replaces the text from one offset to another


class PlainText:
    """Text with Markdown's headings, fences or bold is Markdown, and only loses its indents."""

    def __init__(self, text: str, is_draft: bool = False) -> None:
        """A draft may have headings with nothing under them yet."""
        parts, done = [], 0
        self._sources, self._marked = [0], [0]  # where each unchanged part starts
        for start, end, replacement in _edits(text, is_draft):
            parts += [text[done:start], replacement]
            self._marked.append(self._marked[-1] + start - done + len(replacement))
            self._sources.append(done := end)
        self.markdown = "".join(parts) + text[done:]

    def to_markdown(self, offset: int) -> int:
        return _moved(offset, self._sources, self._marked)

    def to_source(self, offset: int) -> int:
        return _moved(offset, self._marked, self._sources)


def _moved(offset: int, starts: list[int], others: list[int]) -> int:
    part = max(bisect_right(starts, offset) - 1, 0)
    moved = others[part] + offset - starts[part]
    return min(moved, others[part + 1]) if part + 1 < len(others) else moved


def _edits(text: str, is_draft: bool) -> Iterator[Edit]:
    _, body = read_front_matter(text, Memo())
    is_plain = not SIGNS_OF_MARKDOWN.search(text, body)
    above, above_indent, is_first = "", 0, True
    for line in LINE.finditer(text, body):
        indent, words = len(line[1].expandtabs()), line[2].rstrip()
        is_wrapped = len(above) <= WIDEST_WRAP and indent <= above_indent
        opening = "\n" if not is_wrapped and SENTENCE_END.search(above) else ""
        if is_plain and words and not above and _is_heading(text, line, is_first or is_draft):
            opening = "# " if is_first else "## "
        if opening or line[1]:
            yield *line.span(1), opening
        if is_plain and not RULE.fullmatch(words):
            for sign in LINK_OR_SIGN.finditer(text, *line.span(2)):
                yield sign.start(), sign.start(), "\\"
        above, above_indent, is_first = words, indent, is_first and not words


def _is_heading(text: str, line: regex.Match[str], may_be_bare: bool) -> bool:
    """A short line with no full stop, by itself, above a paragraph."""
    below = BELOW.match(text, line.end())
    if not below or not _is_label(line[2]):
        return False
    if not below[1]:  # the last line: a sentence that is being typed has no line end yet
        return may_be_bare and line.start() > 0 and line.end(2) < len(text)
    return may_be_bare or not _is_label(below[1]) or bool(below[2])


def _is_label(line: str) -> bool:
    return bool(LABEL.fullmatch(line.rstrip())) and len(line.split()) <= 10
