"""Sources on the web: what to ask for, and how to name them without their credentials."""

import os
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

import regex

from sidelight.errors import BadInputError

WIKIPEDIA = "wikipedia:"
WIKIPEDIA_LICENCE = "CC BY-SA 4.0"
DUMPS = "https://dumps.wikimedia.org"
WITHHELD = "***"
IN_A_URL = "%/:=&?~+!$,;'@()*[]"


@dataclass(frozen=True)
class Address:
    name: str  # for the index and for messages
    public: str  # where a reader can find it, or "" if that would give a secret away
    request: str = field(repr=False)  # "" if only its name is left, as in an index
    authorization: str = field(default="", repr=False)


def is_remote(written: str) -> bool:
    return bool(regex.match(r"(?i)[a-z][a-z0-9+.-]+://|wikipedia:", written))


def address_of(written: str) -> Address:
    """A query is withheld as a password is, since signed URLs carry their token there."""
    if written.lower().startswith(WIKIPEDIA):
        return _wikipedia(written[len(WIKIPEDIA) :].lower())
    try:
        url = urlsplit(written)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError
        path, query = quote(url.path, IN_A_URL), quote(url.query, IN_A_URL)
    except ValueError:
        raise BadInputError("a source's URL is not a valid http:// or https:// address") from None
    user, _, host = url.netloc.rpartition("@")
    bare = f"{url.scheme}://{host}{path}"
    if WITHHELD in (user, query):
        return Address(written, "" if query else bare, "")
    name = f"{url.scheme}://{user and WITHHELD + '@'}{host}{path}{query and '?' + WITHHELD}"
    login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
    authorization = user and f"Basic {b64encode(login.encode()).decode()}"
    return Address(name, "" if query else bare, bare + (query and f"?{query}"), authorization)


def _wikipedia(language: str) -> Address:
    if not regex.fullmatch(r"[a-z]{2,12}(?:[-_][a-z]{1,12}){0,2}", language):
        raise BadInputError(f"{WIKIPEDIA} takes a language code, such as {WIKIPEDIA}simple")
    wiki = language.replace("-", "_") + "wiki"
    mirror = (os.environ.get("SIDELIGHT_WIKIPEDIA_MIRROR") or DUMPS).rstrip("/")
    dump = address_of(f"{mirror}/{wiki}/latest/{wiki}-latest-pages-articles.xml.bz2")
    return Address(WIKIPEDIA + language, "", dump.request, dump.authorization)
