"""Reads an HTML page: its own text, with headings, anchors and links."""

import posixpath
from dataclasses import dataclass, replace
from urllib.parse import unquote

import regex
from charset_normalizer.utils import any_specified_encoding
from lxml import etree
from lxml.etree import _Element as Element

from sidelight.documents.draft import Draft
from sidelight.documents.markdown.frontmatter import read_front_matter, strings_in
from sidelight.documents.memo import Memo
from sidelight.documents.model import Target
from sidelight.documents.pages import furniture
from sidelight.documents.pages.flow import Flow, Gap
from sidelight.documents.pages.furniture import HEADINGS, classes_of, select, text_of
from sidelight.documents.targets import NOWHERE, Destination, of_address
from sidelight.errors import TooLargeError

DEEPEST, MOST_TAGS = 250, 1_000_000
BLOCKS = regex.compile(
    r"p|div|section|article|main|header|footer|nav|aside|blockquote|pre|hr|figure|figcaption|form"
    r"|details|summary|address|center|fieldset|caption|li|dt|dd|dl|ul|ol|table|tr|td|th"
)
TERM_LEVEL = 7  # a defined term is a heading below all of HTML's
REFUSAL = regex.compile(r"(?i)\s*(?:false|no|off|0)\s*")
GENERATED = regex.compile(r"(?:genindex(?:-\w+)?|py-modindex|search|404)\.html?")
LIQUID = regex.compile(r"(?s)\{%-?\s*comment.{0,10000}?endcomment\s*-?%\}|\{[%{][^{}]*+\}\}?")


def legacy_encoding(data: bytes) -> str:
    """For bytes that are not Unicode: what the page declares. Browsers read Latin-1 as 1252."""
    declared = any_specified_encoding(data) or "ascii"
    return "cp1252" if declared.startswith(("utf", "ascii", "latin_1")) else declared


def read_html(text: str, name: str) -> tuple[Draft, bool]:
    """The page, and whether it belongs in a collection. Redirects and search pages do not."""
    properties, start = read_front_matter(text, Memo())
    page = _parse(LIQUID.sub("", text[start:]) if properties else text)
    content = furniture.content_of(page)
    metas = {
        (meta.get("name") or meta.get("http-equiv", "")).lower(): meta.get("content", "")
        for meta in page.iter("meta")
    }
    written = next(map(text_of, page.iter("title")), "")
    canonical = [link.get("href", "") for link in select(page, "//link[@rel='canonical']")]
    is_wiki = bool(
        select(page, "//*[@id='mw-content-text' or contains(@class,'mw-parser-output')]")
    )
    furniture.remove_furniture(content)
    title = " ".join(strings_in(properties.get("title")))
    reader = _Reader(posixpath.dirname(name), is_wiki)
    reader.read(content, _Place())
    draft = reader.flow.draft(title or furniture.title_of(page, content, written))
    for headings, block in draft.walk():
        block.anchor = block.anchor if headings else ""
    is_generated = "url" in metas.get("refresh", "").lower() or (
        GENERATED.fullmatch(posixpath.basename(name))
        and sum(len(block.text) for block in draft.blocks if not block.level) < 500
    )
    belongs = not (is_generated or REFUSAL.fullmatch(metas.get("sidelight", "")))
    return replace(draft, url=next(iter(canonical), "")), belongs


def _parse(text: str) -> Element:
    """The HTML parser knows no DTD, so it expands no entity of the page's own and opens no file."""
    if text.count("<") > MOST_TAGS:
        raise TooLargeError(f"more than {MOST_TAGS:,} tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # A browser reads on after the end of the page, and the parser would not.
    text = regex.sub(r"(?i)</(?:body|html)\s*>", "", text)
    page = etree.fromstring(text.encode(errors="replace") + b"<p>", parser)
    if page is None:
        return etree.Element("html")
    if select(page, "/*" * (DEEPEST + 1)):
        raise TooLargeError(f"elements are nested more than {DEEPEST} deep")
    return page


@dataclass(frozen=True)
class _Place:
    """What an element inherits from those around it."""

    to: Destination = NOWHERE
    is_code: bool = False
    gap: Gap = Gap.BLOCK  # around a block here: narrower in a list or a table
    term_level: int = TERM_LEVEL


class _Reader:
    def __init__(self, folder: str, is_wiki: bool) -> None:
        self.flow, self._folder, self._is_wiki = Flow(), folder, is_wiki

    def read(self, element: Element, place: _Place) -> None:
        flow, tag, anchor = self.flow, element.tag, self.flow.anchor
        if tag in HEADINGS:
            if text := text_of(element):
                flow.anchor = _anchor(element)
                flow.heading(text, int(tag[1]))
            return
        if tag == "br":  # two in a row end a paragraph
            following = element.getnext()
            is_double = following is not None and following.tag == "br"
            flow.gap(place.gap if is_double and not (element.tail or "").strip() else Gap.WORD)
        gap, inner = self._enter(element, place)
        flow.write(element.text or "", inner.to, inner.is_code)
        for child in element:
            self.read(child, inner)
            flow.write(child.tail or "", inner.to, inner.is_code)
        if tag == "dt" and text_of(element)[-1:] not in ":?.":
            flow.join(Gap.NONE)
            flow.write(":")
            flow.join(Gap.WORD if _is_term(element) else Gap.LINE)
        elif tag in ("dt", "summary") or "admonition-title" in classes_of(element):
            flow.join()
        elif tag == "dl" and inner.term_level > place.term_level:
            flow.anchor = anchor
            flow.heading("", inner.term_level)
        else:
            flow.gap(gap)

    def _enter(self, element: Element, place: _Place) -> tuple[Gap, _Place]:
        """The gap after an element, and the place inside it."""
        flow, tag = self.flow, element.tag
        if tag == "a":
            return Gap.NONE, replace(place, to=self._destination(element))
        if tag in ("code", "kbd", "samp", "tt", "math"):
            return Gap.NONE, replace(place, is_code=True)
        if not BLOCKS.fullmatch(tag):
            return Gap.NONE, place
        if tag == "dl" and any(map(_is_term, element.iterchildren("dt"))):
            return Gap.BLOCK, replace(place, gap=Gap.BLOCK, term_level=place.term_level + 1)
        if tag == "dt" and _is_term(element):
            flow.anchor = element.get("id") or flow.anchor
            flow.heading(text_of(element), place.term_level)
            return Gap.WORD, place
        if tag in ("ul", "ol", "dl", "table") and place.gap == Gap.BLOCK and not _lays_out(element):
            previous = element.getprevious()  # Notion makes a list of each item
            if previous is None or previous.tag != tag or (previous.tail or "").strip():
                flow.open_list()
            else:
                flow.join()
            return Gap.BLOCK, replace(place, gap=Gap.LINE)
        if tag in ("td", "th") and place.gap < Gap.BLOCK:
            flow.gap(Gap.CELL)
            return Gap.CELL, replace(place, gap=Gap.WORD)
        flow.gap(place.gap)
        return place.gap, place

    def _destination(self, link: Element) -> Destination:
        href, title, classes = link.get("href", ""), link.get("title", ""), classes_of(link)
        fragment = unquote(href.partition("#")[2])
        if self._is_wiki and title and not {"external", "extiw", "image"} & set(classes):
            title = regex.sub(r" \([^()]*\)$", "", title) if "new" in classes else title
            return NOWHERE if regex.match(r"[\w ]+:\S", title) else (title, Target.NOTE)
        # Sphinx: a term or a function is a thing of its own, and not the page that lists it.
        if "reference" in classes and (term := regex.fullmatch(r"term-(\p{L}.*)", fragment)):
            return term[1].replace("-", " "), Target.NOTE
        if "reference" in classes and fragment and fragment == title:
            return title, Target.ENTITY
        path, kind = of_address(href, self._folder)
        # A module is one too, even where the collection lacks its page.
        return path, Target.NOTE if "reference" in classes and fragment[:7] == "module-" else kind


def _is_term(term: Element) -> bool:
    classes = classes_of(term)
    return "sig" in classes or (bool(term.get("id")) and "label" not in classes)


def _lays_out(group: Element) -> bool:
    """Whether it holds sections, and not items or data."""
    return next(group.iterdescendants(*HEADINGS, "table"), None) is not None


def _anchor(heading: Element) -> str:
    """Its own id, one inside it, one on an empty mark before it, or its section's."""
    before, parent = heading.getprevious(), heading.getparent()
    holders = list(heading.iter())
    while before is not None and before.tag in ("a", "span") and not text_of(before):
        holders.append(before)
        before = before.getprevious()
    if before is None and parent is not None and parent.tag in ("section", "div"):
        is_section = parent.tag == "section" or "section" in classes_of(parent)
        holders.insert(1 if is_section else len(holders), parent)
    names = (each.get("id") or (each.tag == "a" and each.get("name")) for each in holders)
    return next((name for name in names if name), "")
