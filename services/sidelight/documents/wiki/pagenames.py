"""A wiki's page names: their canonical form, what a prefix means, and where they lead."""

import html
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

import regex

from sidelight.documents.wiki.dump import Site

SPELLING = str.maketrans("_", " ", "\u200e\u200f")  # direction marks come along with a paste
# Every wiki knows the English namespaces and the sister projects, but no dump lists them.
ELSEWHERE = regex.compile(
    r"(?:user|project|file|image|mediawiki|template|help|category)(?: talk)?|talk|media|special"
    r"|wp|wt|[bcdmnqsvw]|mw|voy|wikt|wiktionary|commons|meta|species|doi|hdl|rfc|arxiv"
    r"|wiki(?:pedia|books|data|media|news|quote|source|species|versity|voyage)"
)
LANGUAGE = regex.compile(r"(?!(?:wp|wt|mw|voy|doi|hdl|rfc)$)[a-z]{2,3}(?:-[a-z]+)*|simple")
# Local aliases of "File" are not listed either, so a file is also known by its ending.
FILE = regex.compile(r"(?i)\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|wav|mid|pdf|djvu)$")


@dataclass(frozen=True)
class PageNames:
    site: Site

    def canonical(self, written: str) -> str:
        name = unquote(html.unescape(written)).partition("#")[0]
        name = " ".join(name.translate(SPELLING).split()).removeprefix(":").strip()
        first = name[:1].title()  # unlike upper(), this leaves Georgian alone, as MediaWiki does
        return first + name[1:] if self.site.capitalises and len(first) == 1 else name

    def target(self, written: str) -> str:
        """The article that a link names, or "" if it names none."""
        return "" if self._is_elsewhere(written) else self.canonical(written)

    def is_hidden(self, written: str, has_label: bool) -> bool:
        """Whether a link is a file, a category or a translation, and so no part of the text."""
        if not (prefix := _prefix(written)):
            return False
        if prefix.lower() in ("file", "image", "category", self.site.files, self.site.categories):
            return True
        if prefix.lower() != "media" and FILE.search(written.strip()):
            return True
        return not has_label and bool(LANGUAGE.fullmatch(prefix))

    def url(self, title: str) -> str:
        name = quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
        return self.articles and self.articles + name

    @cached_property
    def articles(self) -> str:
        """What every article's address starts with. The main page's name may hold a slash."""
        pattern = r"https?://(?:.*?[?&]title=|[^/]+.*?/(?:wiki|index\.php)/|.+/)"
        start = regex.match(pattern, self.site.base)
        return start[0] if start else ""

    def _is_elsewhere(self, written: str) -> bool:
        if not (prefix := _prefix(written.strip().removeprefix(":"))):
            return False
        return prefix.lower() in self.site.namespaces or bool(
            ELSEWHERE.fullmatch(prefix.lower()) or LANGUAGE.fullmatch(prefix)
        )


def _prefix(written: str) -> str:
    prefix, colon, _ = written.partition(":")
    return prefix.replace("_", " ").strip() if colon else ""
