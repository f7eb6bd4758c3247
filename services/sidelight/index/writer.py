"""Writes a new version into an index folder, and publishes it by one atomic switch."""

import fcntl
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash

from sidelight.documents.marker import INDEX_MARKER
from sidelight.documents.sources.reading import Privacy
from sidelight.errors import BadInputError, NewerIndexError, UnusableIndexError
from sidelight.index.folder import (
    DOWNLOADS,
    FORMAT,
    HEAD,
    PRIVACY,
    Head,
    Index,
    Manifest,
    PartEntry,
    checksum_of,
    map_array,
    read_head,
    read_privacy,
)
from sidelight.index.types import Array


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.current: Index | None = None
        try:
            self.current = Index(folder)
        except NewerIndexError:
            raise
        except UnusableIndexError:
            pass  # a build replaces a damaged index

    def add(self, name: str, arrays: Mapping[str, Array], **settings: Any) -> PartEntry:
        """Stores a part, unless the current version already holds the same one intact."""
        checksums = {array: checksum_of(values) for array, values in arrays.items()}
        held = self.current.manifest.stored().get(name) if self.current else None
        if held and held.checksums == checksums and self.is_intact(held):
            return PartEntry(held.folder, checksums, settings)
        part = self.folder / "parts" / f"{name}-{uuid.uuid4().hex[:12]}"
        part.mkdir(parents=True)
        for array, values in arrays.items():
            np.save(part / f"{array}.npy", values, allow_pickle=False)
        _sync(*part.iterdir(), part, part.parent)
        return PartEntry(part.name, checksums, settings)

    def is_intact(self, part: PartEntry) -> bool:
        with suppress(UnusableIndexError):
            for array, checksum in part.checksums.items():
                map_array(self.folder, f"parts/{part.folder}/{array}.npy", checksum)
            return True
        return False

    def publish(self, manifest: Manifest) -> Index:
        content = msgspec.json.format(msgspec.json.encode(manifest))
        version = xxhash.xxh3_64_hexdigest(content)
        if self.current and self.current.version == version:
            return self.current
        previous = ""
        with suppress(UnusableIndexError):
            head = read_head(self.folder)
            previous = head.previous if head.current == version else head.current
        _replace(self.folder / "versions" / f"{version}.json", content)
        return self._switch(version, previous)

    def roll_back(self) -> Index:
        head = self._head_with_previous()
        previous = Index(self.folder, head.previous)
        if not all(map(self.is_intact, previous.manifest.parts.values())):
            raise UnusableIndexError(f"{self.folder}: the previous version is damaged")
        return self._switch(head.previous, head.current)

    def discard_previous(self) -> None:
        self._switch(Index(self.folder, self._head_with_previous().current).version, "")

    def keep(self, name: str, content: bytes) -> None:
        """Replaces a file that belongs to no version."""
        _replace(self.folder / name, content)

    def keep_privacy(self, privacy: Privacy) -> None:
        if privacy != read_privacy(self.folder):
            self.keep(PRIVACY, msgspec.json.encode(privacy))

    def sweep(self) -> None:
        """Removes what neither the current nor the previous version uses."""
        keep: set[str] = set()
        if (self.folder / HEAD).exists():
            try:
                head = read_head(self.folder)
                versions = [Index(self.folder, head.current)]
            except UnusableIndexError:
                return
            with suppress(UnusableIndexError):
                versions.append(Index(self.folder, head.previous))
            for index in versions:
                keep |= {
                    f"{index.version}.json",
                    *(p.folder for p in index.manifest.stored().values()),
                }
        for path in [*self.folder.glob("versions/*"), *self.folder.glob("parts/*")]:
            if path.name not in keep:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _head_with_previous(self) -> Head:
        head = read_head(self.folder)
        if not head.previous:
            raise BadInputError(f"{self.folder}: the index has no previous version")
        return head

    def _switch(self, current: str, previous: str) -> Index:
        _replace(self.folder / HEAD, msgspec.json.encode(Head(FORMAT, current, previous)))
        self.current = Index(self.folder)
        return self.current


@contextmanager
def writing(folder: Path, progress: Callable[[str], None] = lambda _: None) -> Iterator[Writer]:
    """Holds the folder's lock, waiting for another writer. Nothing shows until `publish`."""
    try:
        is_new = not folder.exists()
        with _locked(folder, progress):
            writer = Writer(folder)
            try:
                yield writer
            finally:
                writer.sweep()
                # What was downloaded stays, so that the next build can go on from there.
                if is_new and not any((folder / name).exists() for name in (HEAD, DOWNLOADS)):
                    _remove(folder)
    except OSError as error:
        raise BadInputError(f"{error.filename or folder}: {error.strerror or error}") from None


@contextmanager
def _locked(folder: Path, progress: Callable[[str], None]) -> Iterator[None]:
    path = folder / INDEX_MARKER
    while True:
        names = os.listdir(folder) if folder.is_dir() else []
        if folder.is_file() or (names and INDEX_MARKER not in names):
            raise BadInputError(f"{folder}: not an index, and not empty; name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("a") as marker:
            try:
                fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                progress("Waiting for another build")
                fcntl.flock(marker, fcntl.LOCK_EX)
            # A first build that fails removes the folder, and the file that we waited on.
            if path.exists() and os.path.samestat(os.fstat(marker.fileno()), path.stat()):
                yield
                return


def _remove(folder: Path) -> None:
    """The marker goes last: once it has gone, another build may begin here."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name == INDEX_MARKER):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    with suppress(OSError):
        folder.rmdir()


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    pending = path.with_suffix(".pending")
    pending.write_bytes(content)
    _sync(pending)
    pending.replace(path)
    _sync(path.parent)


def _sync(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
