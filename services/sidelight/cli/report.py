"""Suggestions, laid out for a terminal."""

import json
import re
from dataclasses import dataclass

from rich.console import Console
from rich.style import Style
from rich.text import Text

from sidelight.assistant.api import Status, SuggestResponse, Topic
from sidelight.assistant.caveats import caveat
from sidelight.cli.terminal import printable
from sidelight.documents.language import ENGLISH
from sidelight.documents.model import Mention
from sidelight.documents.words import is_unspaced
from sidelight.passages.api import Passage
from sidelight.runtime.wire import encode, to_json
from sidelight.v1 import assistant_pb2

WIDEST = 100


@dataclass(frozen=True)
class Report:
    response: SuggestResponse
    draft: str
    title: str

    def json(self, indent: int | None = None) -> str:
        return json.dumps(
            to_json(encode(self.response, assistant_pb2.SuggestResponse)), indent=indent
        )

    def print(self) -> None:
        console = Console()
        console.print(Text("\n").join(self.lines(console)), soft_wrap=True)

    def lines(self, console: Console, height: int | None = None) -> list[Text]:
        """With a height, it is as full as fits."""
        for excerpt_lines, is_brief in ((3, False), (3, True), (2, True), (1, True)):
            page = _Page(console, excerpt_lines, is_brief)
            self._write(page)
            if height is None or len(page.lines) <= height:
                return page.lines
        kept = page.lines[: max((height or 0) - 1, 0)]
        return [*kept, Text(f"… and {len(page.lines) - len(kept)} more lines", "dim")]

    def _write(self, page: "_Page") -> None:
        response, title = self.response, printable(self.title)
        warning = Text(printable(caveat(response)), "yellow")
        if response.status in (Status.NOT_COVERED, Status.UNAVAILABLE):
            page.add(warning, 0)
            return
        if not (response.sections or response.mentions or response.topics or warning):
            page.add(Text("There is nothing to suggest yet. Write a sentence or a heading."), 0)
            return
        collection = f', with the collection "{printable(response.collection)}"'
        page.add(Text.assemble((title or "Your draft", "bold"), collection), 0)
        page.add(warning, 0)
        page.heading("Mentions")
        known, new = (
            _mentions([m for m in response.mentions if m.is_new == is_new], self.draft)
            for is_new in (False, True)
        )
        page.add(Text(known or "None."), 2, 2 if page.is_brief else None)
        if new and not page.is_brief:
            page.add(Text(f"Not in the collection: {new}", "dim"), 2)
        page.heading("Topics not covered yet")
        for number, topic in enumerate(response.topics, 1):
            page.topic(number, topic)
        page.add(Text("" if response.topics else "None."), 2)
        if response.headings:
            page.heading("Headings that similar documents have")
            page.add(Text(printable(" · ".join(each.text for each in response.headings))), 2)
        for section in response.sections:
            page.heading(f"Passages: {' › '.join(section.headings) or title or 'the subject'}")
            for passage in section.passages:
                page.passage(passage)
            page.add(Text("" if section.passages else "Nothing in the collection fits.", "dim"), 2)


class _Page:
    def __init__(self, console: Console, excerpt_lines: int, is_brief: bool) -> None:
        self._console, self._excerpt_lines, self.is_brief = console, excerpt_lines, is_brief
        self.lines: list[Text] = []

    def heading(self, text: str) -> None:
        self.lines += [Text()] * (self._excerpt_lines > 1)
        self.add(Text(printable(text), "bold cyan"), 0)

    def topic(self, number: int, topic: Topic) -> None:
        name = Text.assemble(f"{number:2}. ", _linked(topic.entity, topic.url))
        description = printable(topic.description)
        if self.is_brief:
            self.add(name + Text(f"  {description}"), 1, 1)
            return
        # Only whole reasons, and only as many as fit beside the name.
        for count in range(len(topic.because), 0, -1):
            because = Text(f"  from {printable(' · '.join(topic.because[:count]))}", "dim")
            if count == 1 or name.cell_len + because.cell_len <= self._width(1):
                name += because
                break
        self.add(name, 1, 1)
        self.add(Text(description), 5, 2)

    def passage(self, passage: Passage) -> None:
        path = " › ".join([passage.source or passage.document, *passage.headings])
        self.add(_linked(path, passage.url), 2, 1)
        text = Text(printable(passage.text))
        matched = {passage.text[span.start : span.end] for span in passage.matches}
        for word in matched:
            edge = "" if is_unspaced(word) else r"\b"
            text.highlight_regex(edge + re.escape(word) + edge, "yellow")
        self.add(text, 4, self._excerpt_lines)

    def add(self, text: Text, indent: int, most_lines: int | None = None) -> None:
        width = self._width(indent)
        lines = list(text.wrap(self._console, width)) if text else []
        for line in lines:
            line.rstrip()
        if most_lines and len(lines) > most_lines:
            last = lines[most_lines - 1]
            last = last[: last.plain.rfind(" ")] if last.cell_len > width - 2 else last
            lines[most_lines - 1 :] = [last + " …"]
        self.lines += [Text(" " * indent) + line for line in lines]

    def _width(self, indent: int) -> int:
        return max(min(self._console.width, WIDEST) - indent, 10)


def _mentions(mentions: list[Mention], draft: str) -> str:
    """Each entity once, with the draft's own word for it where that differs."""
    labels: dict[str, str] = {}
    for mention in mentions:
        written = draft[mention.start : mention.end]
        same = ENGLISH.fold(written) == ENGLISH.fold(mention.entity)
        labels.setdefault(
            mention.entity, mention.entity if same else f'{mention.entity} ("{written}")'
        )
    return printable(" · ".join(labels.values()))


def _linked(label: str, url: str) -> Text:
    is_usable = "://" in url and url.isprintable()
    return Text(printable(label), Style(bold=True, link=url if is_usable else None))
