"""Reads JSON Lines, plain or compressed: a collection's documents, or any other records."""

import io
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from sidelight.documents.model import Document, Paragraph
from sidelight.documents.sources.compressed import Unpacking
from sidelight.errors import BadInputError, TooLargeError

SUFFIXES = (".jsonl", ".ndjson")
LONGEST_LINE = 64_000_000
MOST_EMPTY_LINES = 100_000  # in a row

Record = TypeVar("Record")


class NotDocumentsError(BadInputError):
    """The first line is JSON and no document, so the file is some other program's."""


class _Line(msgspec.Struct):
    id: str | int
    title: str | None = None
    url: str | None = None
    aliases: tuple[str, ...] | str | None = None
    paragraphs: tuple[Paragraph, ...] | None = None
    text: str | None = None
    groups: tuple[str | int, ...] | str | int | None = None
    sidelight: bool = True


def read_records(path: Path, shape: type[Record]) -> Iterator[tuple[int, Record]]:
    """Each record with its line number. Empty lines are passed over."""
    decoder = msgspec.json.Decoder(shape)
    with Unpacking(str(path)).open(path, path.name) as stream:
        for number, line in _lines(stream, str(path)):
            yield number, _decode(decoder, line, f"{path}, line {number}")


def read_documents(
    stream: io.BufferedReader, label: str, audience: Collection[str] = ()
) -> Iterator[Document | None]:
    """None stands for a document that is private, or that is for other groups."""
    decoder, first_lines = msgspec.json.Decoder(_Line), dict[str, int]()
    for number, text in _lines(stream, label):
        place = f"{label}, line {number}"
        try:
            line = _decode(decoder, text, place)
            if line.paragraphs is None and line.text is None:
                raise BadInputError(f'{place}: a document needs "text" or "paragraphs"')
        except BadInputError as error:
            if first_lines or not _is_json(text):
                raise
            raise NotDocumentsError(str(error)) from None
        name = str(line.id)
        if first_lines.setdefault(name, number) != number:
            raise BadInputError(f"{place}: the id {name!r} is also on line {first_lines[name]}")
        yield _document(line, place) if _is_for(line, audience) else None


def _is_for(line: _Line, audience: Collection[str]) -> bool:
    """An empty list of groups is nobody, and not everybody."""
    groups = line.groups if isinstance(line.groups, tuple) else (line.groups,)
    return line.sidelight and (line.groups is None or any(str(g) in audience for g in groups))


def _document(line: _Line, place: str) -> Document:
    paragraphs = line.paragraphs or _split(line.text or "", str(line.id))
    for paragraph in paragraphs:
        if any(not 0 <= at.start <= at.end <= len(paragraph.text) for at in paragraph.links):
            raise BadInputError(f"{place}: a link's offsets lie outside its paragraph")
    kept = tuple(paragraph for paragraph in paragraphs if paragraph.text.strip())
    aliases = (line.aliases,) if isinstance(line.aliases, str) else line.aliases or ()
    return Document(str(line.id), (line.title or "").strip(), kept, line.url or "", aliases)


def _decode(decoder: msgspec.json.Decoder[Record], line: str, place: str) -> Record:
    try:
        with suppress(UnicodeError):
            return decoder.decode(line)
        # A line that is partly UTF-8 is damaged, and fails here.
        return decoder.decode(line.encode("ascii", "surrogateescape").decode("cp1252"))
    except UnicodeError:
        raise BadInputError(f"{place}: not UTF-8, UTF-16 or Windows-1252 text") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f"{place}: {error}") from None


def _is_json(line: str) -> bool:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return bool(msgspec.json.decode(line, type=msgspec.Raw))
    return False


def _split(text: str, name: str) -> tuple[Paragraph, ...]:
    """Text of one paragraph is a passage with the line's own id."""
    parts = [part for part in text.replace("\r\n", "\n").split("\n\n") if part.strip()]
    return tuple(Paragraph(part.strip(), id=name if len(parts) == 1 else "") for part in parts)


def _lines(stream: io.BufferedReader, label: str) -> Iterator[tuple[int, str]]:
    """Those that are not empty, with their numbers."""
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek()[:4]), "surrogateescape")
    number = last = 0
    try:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            if len(line) > LONGEST_LINE:
                limit = f"longer than {LONGEST_LINE:,} characters"
                raise TooLargeError(f"{label}, line {number}: {limit}")
            if line := line.lstrip("\ufeff").strip():  # files that were joined keep their marks
                yield (last := number), line
            elif number - last > MOST_EMPTY_LINES:
                raise TooLargeError(f"{label}: more than {MOST_EMPTY_LINES:,} empty lines in a row")
    except UnicodeError:
        raise BadInputError(f"{label}, line {number + 1}: not UTF-8 or UTF-16 text") from None
