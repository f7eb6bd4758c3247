"""A draft's file as the Markdown that the assistant reads."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from sidelight.assistant.api import SuggestRequest, SuggestResponse
from sidelight.assistant.insertions import escaped
from sidelight.documents.draft import Block, Draft
from sidelight.documents.formats import LARGEST_PAGE, Format, format_of, read_draft
from sidelight.documents.pages.plain import PlainText
from sidelight.documents.text import read_text

BLOCK_SIGN = re.compile(r"^[/!?;]")  # which could begin a plugin's block

Suggest = Callable[[SuggestRequest], SuggestResponse]


def text_of(file: Path) -> str:
    """The text that offsets count in: the file's own, or else what was made of it."""
    if format_of(file.name) in (Format.MARKDOWN, Format.TEXT):
        return read_text(file)
    return read_text(file, lambda data: as_markdown(read_draft(data, file.name)[0]), LARGEST_PAGE)


def markdown_of(file: Path, text: str) -> str:
    return PlainText(text, is_draft=True).markdown if format_of(file.name) == Format.TEXT else text


def suggest_for(file: Path, request: SuggestRequest, suggest: Suggest) -> SuggestResponse:
    """The offsets of the request and of the response both count in `text_of(file)`."""
    if format_of(file.name) != Format.TEXT:
        return suggest(request)
    plain = PlainText(request.text, is_draft=True)
    cursor = request.cursor and plain.to_markdown(request.cursor)
    response = suggest(replace(request, text=plain.markdown, cursor=cursor))
    mentions = [
        replace(each, start=plain.to_source(each.start), end=plain.to_source(each.end - 1) + 1)
        for each in response.mentions
    ]
    return replace(response, mentions=mentions)


def as_markdown(draft: Draft) -> str:
    lines = [f"# {escaped(draft.title)}"] if draft.title else []
    for headings, block in draft.walk():
        if not block.level:
            items = [BLOCK_SIGN.sub(r"\\\g<0>", line) for line in _marked(block).split("\n")]
            lines.append(items[0] if len(items) == 1 else "\n".join(f"- {item}" for item in items))
        elif headings and block.text:
            lines.append(f"{'#' * min(len(headings) + 1, 6)} {escaped(block.text)}")
    return "\n\n".join(lines) + "\n"


def _marked(block: Block) -> str:
    spans = [(link.start, link.end, link.target) for link in block.links]
    parts, done = [], 0
    for start, end, target in sorted(spans + [(*span, "") for span in block.code], key=_order):
        text = block.text[start:end]
        if start < done or (not target and ("`" in text or "\n" in text or text[0] in "=$")):
            continue
        marked = f"[{escaped(text)}]({quote(target)})" if target else f"`{text}`"
        before = _kept(block.text[done:start])
        parts += [before[:-1] + "\\!" if before.endswith("!") else before, marked]
        done = end
    return "".join(parts) + _kept(block.text[done:])


def _order(span: tuple[int, int, str]) -> tuple[int, bool]:
    return span[0], not span[2]  # a link comes before the code in it


def _kept(text: str) -> str:
    """Escaped, with its line ends and the spaces at their edges."""
    lines = text.split("\n")
    return "\n".join(k.replace(k.strip(), escaped(k), 1) if k.strip() else k for k in lines)
