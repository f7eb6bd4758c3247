"""One wiki's redirects, from all the parts of its dump."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from sidelight.documents.model import Document, Paragraph

LONGEST_CHAIN = 10


class Redirects:
    def __init__(self) -> None:
        self.targets: dict[str, str] = {}  # "" is somewhere that is not an article

    def applied_to(self, document: Document) -> Document:
        """Its links lead to where they end up, and the redirects to it are its aliases."""
        paragraphs = tuple(map(self._followed, document.paragraphs))
        aliases = tuple(self._aliases.get(document.title, ()))
        return replace(document, paragraphs=paragraphs, aliases=aliases)

    def _followed(self, paragraph: Paragraph) -> Paragraph:
        if not any(link.target in self.targets for link in paragraph.links):
            return paragraph
        links = (replace(link, target=self._end(link.target)) for link in paragraph.links)
        return replace(paragraph, links=tuple(link for link in links if link.target))

    def _end(self, start: str) -> str:
        name = start
        for _ in range(LONGEST_CHAIN):
            if name not in self.targets:
                return name
            name = self.targets[name]
        return start

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        aliases = defaultdict(list)
        for alias in self.targets:
            aliases[self._end(alias)].append(alias)
        return aliases
