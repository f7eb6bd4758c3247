"""What a link, as a page writes it, points to in the collection. An empty name is nothing."""

import posixpath
import re
from urllib.parse import unquote

from sidelight.documents.model import Target

Destination = tuple[str, Target]
NOWHERE: Destination = ("", Target.PATH)

SCHEME = re.compile(r"[a-zA-Z][\w+.-]*+:|//")
WIKI_PAGE = re.compile(r"(?:https?:)?//[^/]++/wiki/([^/?#]++)(?:[?#]|$)")
ATTACHMENT = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|bmp|avif|mp[34]|m4a|wav|ogg|mov|webm|canvas|excalidraw|base"
    r"|xlsx?|pptx?|csv|zip)$"
)


def of_address(href: str, folder: str) -> Destination:
    """Of web addresses only a wiki's is kept, for it spells a page's name."""
    href = href.strip()
    if page := WIKI_PAGE.match(href):
        return unquote(page[1]).replace("_", " "), Target.PATH
    path = unquote(re.sub(r"(?s)[#?].*", "", href)).replace("\\", "/")
    if not path or SCHEME.match(href):
        return NOWHERE
    return _within(folder, path), Target.PATH


def of_wikilink(written: str, folder: str) -> Destination:
    name = re.sub(r"#(?!$).*", "", written.strip()).strip()  # "C#" has no anchor
    if ATTACHMENT.search(name):
        return NOWHERE
    if name.startswith(("./", "../", "/")):
        return _within(folder, name), Target.PATH
    return name, Target.PATH if name.lower().endswith(".pdf") else Target.NOTE


def _within(folder: str, path: str) -> str:
    found = posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
    return "index" if found in ("", ".") else found
