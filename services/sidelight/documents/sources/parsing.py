"""Hands each file to its reader, on every core, and gathers the documents in order."""

import io
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sidelight.documents import car, jsonl
from sidelight.documents.formats import LARGEST_PAGE, PAGE_SUFFIXES, read_page
from sidelight.documents.model import Document, Paragraph
from sidelight.documents.parallel import AHEAD, WorkerDiedError, Workers
from sidelight.documents.sources.archives import read_members
from sidelight.documents.sources.compressed import (
    Unpacking,
    blaming,
    format_suffix,
    split_compression,
)
from sidelight.documents.sources.kinds import Kind, format_name, is_worth_opening, kind_of
from sidelight.documents.sources.reading import File, Omitted, Privacy
from sidelight.documents.sources.spool import Spool, pack
from sidelight.errors import BadInputError

MOST_NAMED = 100  # of one file's skipped pages
MOST_WAITING = 200_000_000  # bytes on their way to the workers
# Small files of these kinds may be parsed in this process. The rest meet parsers that can crash.
TRUSTED_SUFFIXES = (".md", ".markdown", ".txt")
LARGEST_TRUSTED = 1_000_000

Parsed = bytes | str | None  # a packed document, why it was skipped, or a private one


class BrokenCollectionError(BadInputError):
    """A file of many documents is damaged. To go on would give a smaller index, and no sign."""


@dataclass
class Outcome:
    """Of one file, which may be an archive."""

    documents: "array[int]" = field(default_factory=lambda: array("q"))  # numbers in the spool
    omitted: Omitted = field(default_factory=Omitted)
    holds_dump: bool = False


class Parsing:
    def __init__(
        self, spool: Spool, workers: Workers, privacy: Privacy, progress: Callable[[str], None]
    ) -> None:
        self._spool, self._workers = spool, workers
        self._privacy, self._progress = privacy, progress
        self._waiting: deque[tuple[Future[list[Parsed]], Outcome, str, int]] = deque()

    def read(self, file: File, is_alone: bool) -> Outcome:
        """The outcome is whole after `finish`. `is_alone` is a collection's only file."""
        outcome = Outcome()
        try:
            with Unpacking(file.label).open(Path(file.path), file.name) as stream:
                kind = _kind(stream, file.name, file.is_named)
                if kind in (Kind.ZIP, Kind.TAR):
                    self._read_archive(file, kind, outcome)
                elif kind == Kind.CAR and is_alone:
                    documents = map(_or_title, car.read_documents(stream, file.label))
                    self._add_all(documents, file.label, outcome)
                else:
                    self._read_stream(stream, kind, file.name, file.label, file.address, outcome)
        except BadInputError as error:
            # `build *` names every file, so naming a page or a stray .json makes it no dearer.
            is_stray = format_suffix(file.name) in (*PAGE_SUFFIXES, ".json", ".ipynb")
            is_needed = file.is_named and (is_alone or not is_stray)
            if is_needed or isinstance(error, BrokenCollectionError):
                raise
            return Outcome(omitted=Omitted([str(error)]))
        return outcome

    def finish(self) -> None:
        while self._waiting:
            self._take_next()

    def _read_archive(self, file: File, kind: Kind, outcome: Outcome) -> None:
        unpacking = Unpacking(file.label)
        for member in read_members(file, kind, self._privacy.exclude, unpacking):
            name = member.name if file.is_named else f"{file.name}/{member.name}"
            label = f"{file.label}/{member.name}"
            if member.is_private:
                outcome.omitted.withheld += 1
            elif member.fault:
                self._add(f"{label}: {member.fault}", outcome)
            elif not is_worth_opening(name):
                outcome.omitted.note_format(format_name(name))
            else:
                try:
                    with blaming(label):
                        stream = unpacking.inside(member.open(), name, label)
                    inner = _kind(stream, name, is_named=False)
                    self._read_stream(stream, inner, name, label, "", outcome)
                except BrokenCollectionError:
                    raise
                except BadInputError as error:
                    unpacking.count(0)  # past its limit, the whole archive is refused
                    self._add(str(error), outcome)

    def _read_stream(
        self,
        stream: io.BufferedReader,
        kind: Kind,
        name: str,
        label: str,
        address: str,
        outcome: Outcome,
    ) -> None:
        if kind == Kind.PAGE:
            data = stream.read(LARGEST_PAGE + 1)
            is_trusted = format_suffix(name) in TRUSTED_SUFFIXES and len(data) < LARGEST_TRUSTED
            page = data, split_compression(name)[0], address, label
            self._start(_parse_page, page, is_trusted, outcome, label, len(data))
        elif kind == Kind.OTHER:
            outcome.omitted.note_format(format_name(name))
        elif kind in (Kind.ZIP, Kind.TAR):
            raise BadInputError(f"{label}: an archive inside an archive; unpack the outer one")
        else:
            try:
                if kind == Kind.DUMP:
                    self._read_dump(stream, label, outcome)
                elif kind == Kind.CAR:
                    self._add_all(car.read_documents(stream, label), label, outcome)
                else:
                    audience = self._privacy.audience
                    self._add_all(jsonl.read_documents(stream, label, audience), label, outcome)
            except jsonl.NotDocumentsError:
                raise  # some other program's records
            except BadInputError as error:
                raise BrokenCollectionError(str(error)) from None

    def _read_dump(self, stream: io.BufferedReader, label: str, outcome: Outcome) -> None:
        from sidelight.documents.wiki import mediawiki  # few collections need its parser

        outcome.holds_dump = True
        for batch in mediawiki.read_batches(stream, label, self._spool.redirects):
            self._start(mediawiki.parse_batch, batch, True, outcome, "", batch.size)

    def _start(
        self,
        parse: Callable[[Any], list[Parsed]],
        item: object,
        is_trusted: bool,
        outcome: Outcome,
        page: str,
        size: int,
    ) -> None:
        self._waiting.append((self._workers.start(parse, item, is_trusted), outcome, page, size))
        while len(self._waiting) > AHEAD or sum(task[-1] for task in self._waiting) > MOST_WAITING:
            self._take_next()

    def _take_next(self) -> None:
        future, outcome, page, _ = self._waiting.popleft()
        try:
            results = future.result()
        except WorkerDiedError:
            if not page:
                raise
            results = [f"{page}: its parser crashed, or ran out of time or memory"]
        for parsed in results:
            self._add(parsed, outcome)

    def _add_all(self, documents: Iterator[Document | None], label: str, outcome: Outcome) -> None:
        self.finish()  # an archive's earlier members come first
        for document in documents:
            self._add(_packed(document, f"{label}, {document and document.id}"), outcome)

    def _add(self, parsed: Parsed, outcome: Outcome) -> None:
        if parsed is None:
            outcome.omitted.withheld += 1
        elif isinstance(parsed, bytes):
            outcome.documents.append(self._spool.add(parsed))
            if len(self._spool) % 100 == 1:
                self._progress(f"Reading documents ({len(self._spool):,})")
        elif len(outcome.omitted.skipped) < MOST_NAMED:
            outcome.omitted.skipped.append(parsed)
        else:
            outcome.omitted.unlisted += 1


def _kind(stream: io.BufferedReader, name: str, is_named: bool) -> Kind:
    try:
        return kind_of(name, stream.peek(), is_named)
    except BadInputError as error:  # cut short or damaged within its first block
        if format_suffix(name).startswith((".xml", *jsonl.SUFFIXES)):
            raise BrokenCollectionError(str(error)) from None
        raise


def _parse_page(page: tuple[bytes, str, str, str]) -> list[Parsed]:
    data, name, address, label = page
    try:
        document = read_page(data, name, address)
        return [_packed(document, label)]
    except BadInputError as error:
        return [f"{label}: {error}"]
    except ImportError:
        raise  # no fault of the file's
    except Exception as error:
        return [f"{label}: its parser failed ({type(error).__name__})"]


def _packed(document: Document | None, label: str) -> Parsed:
    if document is None:
        return None
    return pack(document) if document.paragraphs else f"{label}: no text"


def _or_title(document: Document) -> Document:
    """A file of outlines has no text, and its titles can still be found in a draft."""
    return replace(document, paragraphs=document.paragraphs or (Paragraph(document.title),))
