"""Which file gave which documents, so that a build reads only the files that changed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

import msgspec
import numpy as np
import xxhash
from msgspec.structs import replace

from sidelight.builder.derive import Progress
from sidelight.builder.digests import Digests, code_digest
from sidelight.documents.model import Document
from sidelight.documents.parallel import Workers
from sidelight.documents.sources.kinds import settings_for
from sidelight.documents.sources.parsing import Outcome, Parsing
from sidelight.documents.sources.reader import Ids, renamed
from sidelight.documents.sources.reading import File, Omitted, Privacy, Reading
from sidelight.documents.sources.spool import Spool
from sidelight.errors import UnusableIndexError
from sidelight.index.folder import PartEntry
from sidelight.index.store import Store
from sidelight.index.writer import Writer

SEEN = "seen.msgpack"


class Entry(msgspec.Struct, array_like=True):
    key: int  # of all that the documents depend on; 0 matches nothing
    digest: int  # of the file's content alone
    path: str
    source: str
    source_name: str  # the short one, for ids
    documents: int
    omitted: Omitted
    holds_dump: bool
    own_ids: dict[int, str] = {}  # of its documents whose ids another file had taken

    @property
    def is_barren(self) -> bool:
        """A dump's part with no article may still have redirects."""
        return not (self.documents or self.holds_dump)


class _Seen(msgspec.Struct):
    """It is no part of a version: a touched file or an edited private page publishes nothing."""

    digests: dict[int, int] = {}
    barren: list[Entry] = []  # files that gave no document, without their paths


@dataclass(frozen=True)
class Held:
    """A file, and where its documents are now."""

    entry: Entry
    numbers: Sequence[int]
    is_stored: bool  # in the current version, and not in the spool


class Inventory:
    def __init__(self, writer: Writer, spool: Spool) -> None:
        self._writer, self._spool, self._seen = writer, spool, _Seen()
        self.before: list[Held] = []
        self.store: Store | None = None
        with suppress(OSError, ValueError, msgspec.DecodeError):
            self._seen = msgspec.msgpack.decode((writer.folder / SEEN).read_bytes(), type=_Seen)
        self._digests = Digests(self._seen.digests)
        if (index := writer.current) and index.manifest.inventory:
            with suppress(UnusableIndexError, msgspec.DecodeError):  # then everything is read
                data = index.mapped(index.manifest.inventory)["entries"].data
                entries = msgspec.msgpack.decode(data, type=list[Entry])
                ends = accumulate(entry.documents for entry in entries)
                self.before = [
                    Held(entry, range(end - entry.documents, end), True)
                    for entry, end in zip(entries, ends, strict=True)
                ]
                self.store = index.part("documents", Store)

    def take(
        self, files: Sequence[File], privacy: Privacy, reading: Reading, progress: Progress
    ) -> list[Held]:
        """Reads what the current version lacks."""
        known = {entry.key: Held(entry, (), True) for entry in self._seen.barren}
        known |= {held.entry.key: held for held in self.before if self.store is not None}
        is_alone = len(files) == 1
        keys = dict(self._keys(files, privacy, reading, progress))
        with Workers() as workers:
            parsing = Parsing(self._spool, workers, privacy, progress)
            read = {
                f: parsing.read(f, is_alone) for f, (key, _) in keys.items() if key not in known
            }
            # Any part of a dump may hold the redirects of another, so they are read together.
            dumps = {key for key, held in known.items() if held.entry.holds_dump}
            is_one_gone = dumps - {key for key, _ in keys.values()}
            if is_one_gone or any(outcome.holds_dump for outcome in read.values()):
                read |= {
                    f: parsing.read(f, is_alone) for f, (key, _) in keys.items() if key in dumps
                }
            parsing.finish()
        now = []
        for file, (key, digest) in keys.items():
            if file in read:
                now.append(self._newly_held(file, key, digest, read[file]))
            else:
                entry = replace(known[key].entry, path=file.path, source=file.source.name)
                now.append(Held(entry, known[key].numbers, True))
                reading.unchanged += bool(entry.documents)
            reading.count(now[-1].entry.documents, now[-1].entry.omitted)
        return now

    def documents(self, files: Sequence[Held]) -> Iterator[Document]:
        """With ids that differ. Each entry notes those that had to change."""
        ids = Ids()
        for held in files:
            entry, own_ids = held.entry, {}
            documents = self._spool.documents(held.numbers)
            if held.is_stored and self.store is not None:
                documents = map(self.store.document, held.numbers)
            for place, document in enumerate(documents):
                own = entry.own_ids.get(place, document.id)
                if (name := ids.take(own, entry.source_name)) != own:
                    own_ids[place] = own
                yield renamed(document, name)
            entry.own_ids = own_ids

    def write(self, files: Sequence[Held]) -> PartEntry:
        data = msgspec.msgpack.encode([held.entry for held in files])
        return self._writer.add("inventory", {"entries": np.frombuffer(data, np.uint8)})

    def remember(self, files: Sequence[Held]) -> None:
        barren = [replace(held.entry, path="") for held in files if held.entry.is_barren]
        seen = _Seen(self._digests.settled, barren)
        if seen != self._seen:
            self._writer.keep(SEEN, msgspec.msgpack.encode(seen))

    def _keys(
        self, files: Sequence[File], privacy: Privacy, reading: Reading, progress: Progress
    ) -> Iterator[tuple[File, tuple[int, int]]]:
        for number, file in enumerate(files):
            if number % 100 == 0:
                progress(f"Looking for changes ({number:,} of {len(files):,} files)")
            try:
                digest = self._digests.of(file.path)
            except OSError as error:
                reading.fail(file.path, f"{file.label}: {error.strerror}")
                continue
            settings = settings_for(file.name, privacy, len(files) == 1)
            facts = digest, file.path, file.name, file.is_named, settings, code_digest()
            yield file, (xxhash.xxh3_64_intdigest(repr(facts).encode()), digest)

    def _newly_held(self, file: File, key: int, digest: int, outcome: Outcome) -> Held:
        entry = Entry(
            key if self._digests.still_holds(file.path) else 0,
            digest,
            file.path,
            file.source.name,
            file.source.short_name,
            len(outcome.documents),
            outcome.omitted,
            outcome.holds_dump,
        )
        return Held(entry, outcome.documents, False)
