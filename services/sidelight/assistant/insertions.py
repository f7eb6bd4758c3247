"""The Markdown that an editor puts into a draft: a link, a quotation or a heading.

Text from a collection stays text. Lines end in a line feed, and none follows the last.
"""

import posixpath
from enum import StrEnum
from urllib.parse import quote, unquote

import regex

from sidelight.documents.markdown.pieces import references_in
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.quoting import is_at_words
from sidelight.passages.api import Passage

CODE = regex.compile(
    r"^ {0,3}(`{3,}+|~{3,}+).*?(?:^ {0,3}\1|\Z)|`[^`\n]*+`", regex.DOTALL | regex.MULTILINE
)
WIKILINK = regex.compile(r"(?<![!\\])\[\[[^\[\]\n]++\]\]")
MARKDOWN_LINK = regex.compile(r"(?<![!\\])\[[^\[\]\n]++\](?:\(([^)\n]{0,12})|\[([^\[\]\n]++)\])")
# CommonMark's markup, and Obsidian's and GitHub's: comments, highlights, tags, formulas, tables.
MARKUP = regex.compile(
    r"[\\`*\[\]<~|$^{]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|%(?=%)|=(?==)"
    r"|^[->+=:]|(?<=^\d+)[.)](?!\S)"
)
UNFIT_FOR_WIKILINK = regex.compile(r"[\[\]|#^<>`*\\\p{Cc}]|%%")
CONTROL = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
KEPT_IN_ADDRESS = "/:?#=&%@+,;!~"


class LinkStyle(StrEnum):
    WIKILINK = "wikilink"  # [[milkweed|Milkweed plants]]
    MARKDOWN = "markdown"  # [Milkweed plants](../plants/milkweed.md)


def link_style(text: str) -> LinkStyle:
    """The one that the draft uses more for notes; Markdown's if it has no links.

    Links to the web do not count, since those who use wikilinks write them in Markdown too.
    """
    if "[[" not in text:
        return LinkStyle.MARKDOWN
    prose = CODE.sub(" ", text)
    defined = references_in(prose) if "]:" in prose else {}
    targets = (
        inline or defined.get(label.upper(), {}).get("href", "#")
        for inline, label in MARKDOWN_LINK.findall(prose)
    )
    to_notes = sum(not regex.match(r"<?(?:\w+:|#|//)", target) for target in targets)
    is_wiki = len(WIKILINK.findall(prose)) >= max(to_notes, 1)
    return LinkStyle.WIKILINK if is_wiki else LinkStyle.MARKDOWN


def topic_link(
    entity: str, url: str, style: LinkStyle, draft_uri: str = "", label: str = "", reader: str = ""
) -> str:
    """A name that a wikilink cannot hold gets a Markdown link, and that needs an address.

    `reader` is the gateway's base address, from which a `/read` path starts.
    """
    label = _one_line(label or entity)
    url = "" if is_at_words(url) else url  # another subject's page, which only names this one
    if style == LinkStyle.WIKILINK:
        target = _note_name(entity, url, draft_uri) if _path_of(url) else _one_line(entity)
        if target and not UNFIT_FOR_WIKILINK.search(target + " " + label):
            return f"[[{label}]]" if label.lower() == target.lower() else f"[[{target}|{label}]]"
    address = _address(url, draft_uri, reader)
    return f"[{escaped(label)}]({address})" if address else escaped(label)


def quotation(
    passage: Passage, style: LinkStyle, licence: str = "", draft_uri: str = "", reader: str = ""
) -> str:
    """A block quotation. A source outside the notes gets its address, whatever the style."""
    style = style if _path_of(passage.url) else LinkStyle.MARKDOWN
    name = passage.source or passage.document
    source = topic_link(name, passage.url, style, draft_uri, reader=reader)
    credit = ", ".join(filter(None, [source, escaped(" › ".join(passage.headings))]))
    credit += f" ({escaped(licence)})" if licence.strip() else ""
    lines = filter(None, map(escaped, passage.text.splitlines()))
    return "> " + "  \n> ".join(lines) + f"\n>\n> — {credit}"


def heading_line(text: str, draft_text: str, cursor: int) -> str:
    """At the level of the outermost section that the cursor is in, or else of the first."""
    draft = read_markdown(draft_text)
    placed = [
        (start + block.run_sources[0][0], block.level)
        for start, stretch in zip(draft.starts, draft.stretches, strict=True)
        for block in stretch.blocks
        if block.level
    ]
    sections = [each for each, path in zip(placed, draft.outline, strict=True) if len(path) == 1]
    levels = [level for at, level in sections if at <= cursor][-1:]
    levels += [level for _, level in sections] + [min(level + 1, 6) for _, level in placed]
    return f"{'#' * (levels[0] if levels else 2)} {escaped(text)}"


def escaped(text: str) -> str:
    """One line of Markdown that reads as this text."""
    return MARKUP.sub(r"\\\g<0>", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(CONTROL.sub(" ", text).split())


def _path_of(url: str) -> str:
    is_file = regex.match(r"file:///(?!/|%2[fF])", url)  # two slashes would name a host
    return unquote(url.removeprefix("file://").partition("#")[0]) if is_file else ""


def _note_name(entity: str, url: str, draft_uri: str) -> str:
    """Obsidian and Foam find a note by the end of its path, and not by its title."""
    path = _path_of(url)
    folder, name = posixpath.split(path)
    # Of two notes with one title, each has its path in the collection after the title.
    within = (entity[at.end() : -1] for at in regex.finditer(r" \(", entity))
    name = next((each for each in within if path.endswith(f"/{each}")), name).removesuffix(".md")
    if name.lower() in ("index", "readme") and folder != posixpath.dirname(_path_of(draft_uri)):
        return f"{posixpath.basename(folder)}/{name}"
    return name


def _address(url: str, draft_uri: str, reader: str) -> str:
    """Empty unless it leads to the web, to a note or to the gateway's reading pane."""
    if path := _path_of(url):
        if draft := _path_of(draft_uri):
            path = posixpath.relpath(path, posixpath.dirname(draft))
        anchor = url.partition("#")[2]
        return quote(path) + (f"#{quote(anchor, '%')}" if anchor else "")
    if url.startswith("/read?"):
        url = reader.rstrip("/") + url
    return quote(url, KEPT_IN_ADDRESS) if regex.match(r"https?://[^/]", url) else ""
