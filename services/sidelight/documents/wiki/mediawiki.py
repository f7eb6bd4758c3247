"""Reads a MediaWiki dump's articles as documents."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import regex

from sidelight.documents.model import Document
from sidelight.documents.sources.spool import pack
from sidelight.documents.wiki.dump import read_pages
from sidelight.documents.wiki.pagenames import PageNames
from sidelight.documents.wiki.redirects import Redirects
from sidelight.documents.wiki.wikitags import without_tags
from sidelight.documents.wiki.wikitext import read_paragraphs

BATCH = 400_000  # characters: enough that sending them to a worker costs little beside parsing
REDIRECT = regex.compile(r"(?i)\s*+#redirect\s*+:?\s*+\[\[([^\[\]|]++)")
DISAMBIGUATION = regex.compile(
    r"(?i)__DISAMBIG__|\{\{\s*+(?:(?:[\w-]++ ){0,3}disambiguation(?: cleanup)?|disambig|disamb|dab"
    r"|hndis|geodis|numberdis|mathdab|begriffsklärung|homonymie|desambiguación|disambigua"
    r"|неоднозначность|пояснение|неоднозначність|многозначность|ujednoznacznienie|doorverwijspagina"
    r"|dp|desambiguação|förgrening|rozcestník|täsmennyssivu|egyért|anlam ayrımı|aimai|曖昧さ回避"
    r"|消歧义|消歧義|동음이의|توضيح|פירושונים)\s*+[|}]"
)


@dataclass
class Batch:
    names: PageNames
    label: str
    pages: list[tuple[str, str]] = field(default_factory=list)  # each title and text
    size: int = 0


def read_batches(
    stream: io.BufferedReader, label: str, redirects: Mapping[str, Redirects]
) -> Iterator[Batch]:
    """The articles, not yet parsed. The redirects go to their wiki's entry in `redirects`."""
    batch = None
    for page in read_pages(stream, label):
        batch = batch or Batch(PageNames(page.site), label)
        written = REDIRECT.match(page.text)  # not every exporter writes the element
        if target := page.redirect or (written and written[1]):
            redirects[batch.names.articles].targets[page.title] = batch.names.target(target)
            continue
        batch.pages.append((page.title, page.text))
        batch.size += len(page.title) + len(page.text)
        if batch.size > BATCH:
            yield batch
            batch = Batch(batch.names, label)
    if batch:
        yield batch


def parse_batch(batch: Batch) -> list[bytes | str | None]:
    """Each page as a packed document, or why it was skipped."""
    return [_parse(*page, batch) for page in batch.pages if not _is_disambiguation(*page)]


def _parse(title: str, text: str, batch: Batch) -> bytes | str:
    try:
        paragraphs = read_paragraphs(text, batch.names)
    except Exception as error:  # one vandal's page must not cost the whole wiki
        return f"{batch.label}, page {title!r}: {error}"
    if not paragraphs:
        return f"{batch.label}, page {title!r}: no text"
    return pack(Document(title, title, paragraphs, batch.names.url(title)), batch.names.articles)


def _is_disambiguation(title: str, text: str) -> bool:
    if title.endswith("(disambiguation)"):
        return True
    # The second look is dearer, and passes over a template that is commented out.
    return bool(DISAMBIGUATION.search(text) and DISAMBIGUATION.search(without_tags(text)))
