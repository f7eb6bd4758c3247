"""A collection's parsed documents. The index stores these, so a change here changes its format."""

from dataclasses import dataclass
from enum import IntEnum

from msgspec import Struct


class Target(IntEnum):
    """How a link names what it points to."""

    ENTITY = 0  # the entity's exact name
    NOTE = 1  # a wikilink: a title, an alias or the end of a path, in any case
    PATH = 2  # a file, from the root of the collection


class Link(Struct, array_like=True, frozen=True, gc=False):
    start: int
    end: int
    target: str
    kind: Target = Target.ENTITY


class Paragraph(Struct, frozen=True, omit_defaults=True):
    text: str
    headings: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    id: str = ""  # only where the source gives one
    anchor: str = ""  # the URL fragment that leads here, where the source has its own


class Document(Struct, frozen=True, omit_defaults=True):
    id: str
    title: str = ""
    paragraphs: tuple[Paragraph, ...] = ()
    url: str = ""
    aliases: tuple[str, ...] = ()
    file: str = ""  # the URI of the file that holds this document alone
    has_path: bool = False  # the id is a page's path, which links may name


@dataclass(frozen=True)
class Mention:
    """A name in a draft. Offsets count code points in the text as it was sent."""

    start: int
    end: int
    entity: str
    confidence: float
    is_new: bool = False  # the collection has no such entity, and the name is the text itself
