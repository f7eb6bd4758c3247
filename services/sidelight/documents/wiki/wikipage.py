"""Reads a file of wikitext: one page, with no wiki around it."""

import regex

from sidelight.documents.draft import Draft
from sidelight.documents.model import Target
from sidelight.documents.pages.flow import Flow, Gap
from sidelight.documents.wiki.dump import Site
from sidelight.documents.wiki.pagenames import PageNames
from sidelight.documents.wiki.wikitext import read_paragraphs

HEADING = regex.compile(r"(?m)^=.*=[ \t]*+$")
REDIRECT = regex.compile(r"(?i)\s*+#redirect")
# The reader gives paragraphs only. With one of these under each heading, a bare outline survives.
FILLER = "Filler\ufdd0."


def read_wikitext(text: str) -> Draft:
    text = HEADING.sub(rf"\g<0>\n\n{FILLER}\n", regex.sub(r"\r\n?", "\n", text))
    flow = Flow()
    for paragraph in read_paragraphs(text, PageNames(Site())):
        if paragraph.text == FILLER:
            for heading in paragraph.headings[-1:]:
                flow.heading(heading, len(paragraph.headings) + 1)
            continue
        flow.gap(Gap.BLOCK)
        done = 0
        for link in paragraph.links:
            flow.write(paragraph.text[done : link.start])
            flow.write(paragraph.text[link.start : link.end], (link.target, Target.NOTE))
            done = link.end
        flow.write(paragraph.text[done:])
    return flow.draft("")
