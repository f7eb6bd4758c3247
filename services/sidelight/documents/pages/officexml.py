"""Streams the XML parts of an Office file, within limits that a hostile one cannot pass."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

from sidelight.errors import BadInputError, TooLargeError

LARGEST_PART, DEEPEST = 128_000_000, 250
MOST_EXPANSION, ANY_EXPANSION_BELOW = 200, 4_000_000  # real text shrinks to a fiftieth at most
CHUNK = 1 << 18
OLE = b"\xd0\xcf\x11\xe0"
TEXT, END = "#text", "#end"
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    LookupError,
    ValueError,
    RuntimeError,
)

# An element's name, its depth and its attributes; or END; or TEXT, with the text under that key.
Event = tuple[str, int, dict[str, str]]


class Package:
    """Names lose their prefixes, so the strict and the transitional schema read alike."""

    def __init__(self, data: bytes) -> None:
        if data.startswith(OLE):
            raise BadInputError("protected by a password, or in Word's old format; save as .docx")
        self._archive = zipfile.ZipFile(io.BytesIO(data))

    def relations(self, part: str) -> dict[str, tuple[str, str]]:
        """For each id, the kind and the target."""
        folder, name = posixpath.split(part)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        events = self.events(path) if path in self._archive.NameToInfo else ()
        return {
            each["Id"]: (each["Type"].rpartition("/")[2], each["Target"])
            for tag, _, each in events
            if tag == "Relationship"
        }

    def related(self, part: str, kind: str) -> str:
        targets = (target for each, target in self.relations(part).values() if each == kind)
        paths = (posixpath.join(posixpath.dirname(part), target) for target in targets)
        return next((posixpath.normpath(path).lstrip("/") for path in paths), "")

    def events(self, part: str) -> Iterator[Event]:
        member = self._archive.getinfo(part)
        most = max(ANY_EXPANSION_BELOW, MOST_EXPANSION * member.compress_size)
        if member.file_size > (most := min(most, LARGEST_PART)):
            raise TooLargeError(f"its text expands to more than {most:,} bytes")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError  # Word uses no other, and zipfile does not bound their output
        events: list[Event] = []
        parser = _parser(events)
        with self._archive.open(member) as file:  # which stops at the declared size
            while chunk := file.read(CHUNK):
                parser.Parse(chunk)
                yield from events
                events.clear()
        parser.Parse(b"", True)
        yield from events


def _parser(events: list[Event]) -> expat.XMLParserType:
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST:
            raise TooLargeError(f"its XML is nested more than {DEEPEST} deep")
        plain = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        events.append((name.rpartition(":")[2], depth, plain))

    def end(_name: str) -> None:
        nonlocal depth
        events.append((END, depth, {}))
        depth -= 1

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: events.append((TEXT, depth, {TEXT: text}))
    parser.StartDoctypeDeclHandler = _refuse_doctype
    return parser


def _refuse_doctype(*_: object) -> NoReturn:
    raise BadInputError("its XML has a DOCTYPE, which Word never writes")
