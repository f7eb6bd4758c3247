"""Finds a web page's own content and title among its site's menus, banners and footers."""

import regex
from lxml.etree import _Element as Element

from sidelight.documents.pages.flow import tidy

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# The first of these that exactly one element fits. Each site's own mark comes before the general.
CONTENT = (
    "//*[@id='mw-content-text']",  # MediaWiki
    "//*[@id='main-content'][contains(@class, 'wiki-content')]",  # Confluence
    "//div[@class='page-body']",  # Notion
    "//*[@role='main']",
    "//main",
)
MAYBE_CONTENT = ("//article", "//div[@id='content' or @id='main-content']", "//div[@id='main']")
TITLES = "//*[@id='firstHeading' or @id='title-text'] | //h1[@class='page-title']"
NEVER_TEXT = regex.compile(
    r"head|title|script|style|template|noscript|nav|footer|dialog|button|select|textarea|label"
    r"|svg|iframe|object|audio|video|canvas|map|pre|del|rt|rp|annotation|annotation-xml"
)
ROLES = regex.compile(
    r"navigation|banner|contentinfo|search|menu(?:bar)?|toolbar|tablist|dialog|doc-(?:noteref|toc)"
)
NAMES = regex.compile(
    r"(?:(?:site|page|main|top|side|left|right|global)[-_]?)?"
    r"(?:nav(?:bar|igation|header|footer)?|menu|sidebar|footer|breadcrumbs?|toc)"
    r"|(?:site|global)[-_]?header|masthead|pagination|pager|table[-_]of[-_]contents|comments"
    r"|skip[-_]?(?:link|nav)|sr-only|visually-?hidden|screen-reader-text|noprint|permalink"
    r"|cookies?[-_]?(?:banner|notice|consent|bar)|(?:header|hash)-?(?:link|anchor)"
    # Sphinx and MkDocs
    r"|sphinxsidebar|related|toctree-wrapper|section-number|viewcode-link|rst-versions|linenos"
    r"|footnote-(?:ref|reference|backref)|fn-bracket|backrefs|prev-next-area|edit-this-page"
    r"|md-(?:sidebar|source-file|content__button|feedback|tags)"
    # MediaWiki
    r"|mw-(?:editsection|jump-link|cite-backlink|references-wrap|ref|empty-elt)|reflist|references"
    r"|navbox|vertical-navbox|infobox|hatnote|ambox|metadata|catlinks|printfooter|sistersitebox"
    # Confluence and Notion
    r"|page-metadata|toc-macro|aui-icon|expand-control|breadcrumb-section|icon"
)
OUTSIDE_NAMES = ("header", "banner", "copyright")  # furniture, on a page that marks no content
HIDING = regex.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|mso-element:\s*comment")
MAY_BE_MENU = ("ul", "ol", "dl", "p", "div", "table", "td", "center", "aside")
MENU_LINKS, MENU_SHARE = 3, 0.85  # so many links, with this share of an element's letters
SIGN = regex.compile(
    r"[¶#§↩↑^🔗\ufe0e\ufe0f]*"
)  # the text of a link to a heading or back from a note
LONGEST_LABEL = 20
SEPARATOR = regex.compile(r"\s(?:[|—–·•»«-]|::)\s")


def content_of(page: Element) -> Element:
    for path in CONTENT + MAYBE_CONTENT:
        found = select(page, path)
        if len(found) == 1 and (path in CONTENT or 3 * _size(found[0]) >= _size(page)):
            return found[0]
    return page


def remove_furniture(content: Element) -> None:
    is_marked = content.getparent() is not None
    # What holds the title and most of the text is no menu, whatever its class says of the layout.
    size, title = _size(content), next(content.iter("h1"), content)
    wrappers = {each for each in title.iterancestors("div") if 2 * _size(each) > size}
    waiting = list(content)
    while waiting:
        element = waiting.pop()
        if element not in wrappers and _is_furniture(element, is_marked):
            _empty(element)
        else:
            waiting += element
    _remove_menus(content)


def title_of(page: Element, content: Element, written: str) -> str:
    """`written` is the `<title>`, which mostly names the site too."""
    for element in select(page, TITLES)[:1]:
        text = text_of(element)  # Confluence puts the space's name first
        return text.split(" : ", 1)[-1] if element.get("id") == "title-text" else text
    own = [(h.tag, text) for h in content.iter("h1", "h2") if (text := text_of(h))][:3]
    named = [
        text
        for _, text in own
        if written.startswith(text) and SEPARATOR.match(f"{written} | ", len(text))
    ]
    firsts = [text for tag, text in own if tag == "h1"]
    if named or len(firsts) == 1 or (firsts and firsts[0] in written):
        return (named or firsts)[0]
    for text in map(text_of, page.iter("h1")):
        if text and written.startswith(text):
            return text
    suffixes = list(SEPARATOR.finditer(written))
    return written[: suffixes[-1].start()] if suffixes else written


def select(element: Element, path: str) -> list[Element]:
    found = element.xpath(path)
    return [each for each in found if isinstance(each, Element)] if isinstance(found, list) else []


def text_of(element: Element) -> str:
    return tidy("".join(map(str, element.itertext()))).strip("\u200b ")


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def _is_furniture(element: Element, is_marked: bool) -> bool:
    tag, attributes = element.tag, element.attrib
    if NEVER_TEXT.fullmatch(tag):
        return True
    if tag in ("header", "aside") and not is_marked:
        return next(element.iterancestors("article", "section"), None) is None
    if tag == "a" and element.get("href", "").startswith("#") and SIGN.fullmatch(text_of(element)):
        return True
    if not attributes or tag == "body":
        return False
    names = element.get("class", "").lower().split()
    # A section's id comes from its heading, which may well be "Navigation".
    if tag in ("div", "ul", "table", "td") and not any("sect" in name for name in names):
        names.append(element.get("id", "").lower())
    return bool(
        any(map(NAMES.fullmatch, names))
        or (not is_marked and tag not in (*HEADINGS, "tr") and set(names) & set(OUTSIDE_NAMES))
        or (tag == "sup" and "reference" in names)
        or ("pageSection" in classes_of(element))  # Confluence: attachments and comments
        or ROLES.fullmatch(element.get("role", ""))
        or HIDING.search(element.get("style", ""))
        or (
            element.get("hidden") not in (None, "until-found") and element.get("role") != "tabpanel"
        )
        or element.get("aria-hidden") == "true"
    )


def _remove_menus(content: Element) -> None:
    """A menu that nothing marks as one is known by being all links. A table's data may be too."""
    tables = select(content, ".//table[tr/th or */tr/th]")
    data = {*tables, *(cell for table in tables for cell in select(table, "./tr/td | ./*/tr/td"))}

    def count(element: Element) -> tuple[int, int, int]:
        """The letters that stay, those of them in links, and the links."""
        letters, linked, links = _letters(element.text), 0, 0
        for child in element:
            below = count(child)
            letters += below[0] + _letters(child.tail)
            linked, links = linked + below[1], links + below[2]
        if element.tag == "a" and element.get("href") and letters:
            linked, links = letters, links + 1
        elif element.tag in HEADINGS or element in data:
            linked = links = 0
        elif element.tag in MAY_BE_MENU and links >= MENU_LINKS:
            is_label = not linked and letters <= LONGEST_LABEL  # of a menu that has gone
            if is_label or linked >= MENU_SHARE * letters:
                _empty(element)
                letters = linked = 0
        return letters, linked, links

    count(content)


def _size(element: Element) -> int:
    return sum(len(paragraph.text or "") for paragraph in element.iter("p"))


def _letters(text: str | None) -> int:
    return sum(map(str.isalpha, text)) if text else 0


def _empty(element: Element) -> None:
    """It stays, to part the text around it as it did, and to hold its heading's anchor."""
    del element[:]
    element.text = None
