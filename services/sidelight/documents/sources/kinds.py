"""Tells what a file holds, from its name and its first bytes."""

import posixpath
from enum import Enum, auto

import regex

from sidelight.documents import car, jsonl
from sidelight.documents.formats import PAGE_SUFFIXES
from sidelight.documents.sources.compressed import format_suffix, split_compression
from sidelight.documents.sources.reading import Privacy
from sidelight.documents.wiki import dump

JSON_OBJECT = regex.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*+\{")
ZIP_START = b"PK\x03\x04"


class Kind(Enum):
    PAGE = auto()
    LINES = auto()
    DUMP = auto()
    CAR = auto()
    ZIP = auto()
    TAR = auto()
    OTHER = auto()


BY_SUFFIX = {
    **dict.fromkeys(PAGE_SUFFIXES, Kind.PAGE),
    **dict.fromkeys(jsonl.SUFFIXES, Kind.LINES),
    ".zip": Kind.ZIP,
    ".tar": Kind.TAR,
}


def is_worth_opening(name: str) -> bool:
    """Of a file in a folder or an archive. Pictures and programs are not even looked at."""
    suffix = format_suffix(name)
    return (
        suffix in BY_SUFFIX
        or suffix in (".xml", ".cbor")
        or suffix.startswith(".xml-p")  # Wikimedia's parts: .xml-p1p41242.bz2
        or bool(split_compression(name)[1] and suffix != ".json")
    )


def settings_for(name: str, privacy: Privacy, is_alone: bool) -> object:
    """Those that bear on what the file gives. A new --exclude must not have a dump read again."""
    suffix = format_suffix(name)
    if suffix in PAGE_SUFFIXES or suffix.startswith(".xml"):
        return None
    return privacy.audience if suffix in jsonl.SUFFIXES else (privacy, is_alone)


def kind_of(name: str, head: bytes, is_named: bool) -> Kind:
    """`head` is the start of what the file holds, after any decompression."""
    suffix = format_suffix(name)
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if dump.is_dump(head):
        return Kind.DUMP
    if car.is_car(head):
        return Kind.CAR
    if head[257:262] == b"ustar":
        return Kind.TAR
    if head.startswith(ZIP_START) and not suffix:  # slides and spreadsheets are zips too
        return Kind.ZIP
    # In a folder, a .json file is far more often a tool's settings than a collection.
    return Kind.LINES if is_named and JSON_OBJECT.match(head) else Kind.OTHER


def format_name(name: str) -> str:
    return format_suffix(name) or posixpath.basename(name)
