"""The collection's entities: everything that has a page or is linked, numbered for one version."""

import posixpath
import unicodedata
from dataclasses import dataclass

from sidelight.documents.formats import PAGE_SUFFIXES
from sidelight.index.strings import Strings
from sidelight.index.table import ABSENT, Table
from sidelight.index.types import Ints


@dataclass(frozen=True)
class Entities:
    names: Strings
    page: Ints  # each entity's own document, or -1
    of_document: Ints  # the entity that each document is about, or -1
    by_name: Table
    by_reference: Table  # what a link may call it: see `reference`

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> int:
        """By its exact name, or else as a link would. Folders are dropped until the path fits."""
        entity, rest = self.by_name.find(name), reference(name)
        while entity == ABSENT and rest:
            entity, rest = self.by_reference.find(rest), rest.partition("/")[2]
        return entity


def reference(target: str) -> str:
    """One spelling for a title, an alias or a path, as people write them in links."""
    stem, suffix = posixpath.splitext(target)
    name = unicodedata.normalize("NFC", stem if suffix.lower() in PAGE_SUFFIXES else target)
    return " ".join(name.casefold().replace("-", " ").replace("_", " ").split())
