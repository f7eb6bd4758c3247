"""Opens an index folder. docs/index-format.md describes it."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash

from sidelight.documents.marker import INDEX_MARKER
from sidelight.documents.sources.reading import Privacy
from sidelight.errors import BadInputError, NewerIndexError, UnusableIndexError
from sidelight.index.parts import Part, assemble
from sidelight.index.types import Array

FORMAT = 1
HEAD = "head.json"
PRIVACY = "privacy.json"
DOWNLOADS = "downloads"
CHECKERS = 4  # threads, which between them use up the bandwidth of memory


class PartEntry(msgspec.Struct):
    folder: str
    checksums: dict[str, str]  # of each array
    settings: dict[str, Any] = {}  # how a trained part was made

    @property
    def method(self) -> str:
        """The one that trained it, if any."""
        return str(self.settings.get("method", ""))


@dataclass(frozen=True)
class Counts:
    documents: int = 0
    paragraphs: int = 0
    links: int = 0
    entities: int = 0


class Manifest(msgspec.Struct):
    format: int
    collection: str
    sources: list[str]
    parts: dict[str, PartEntry]
    licence: str = ""
    language: str = "english"
    chosen_language: str = ""  # if it was not detected
    audience: tuple[str, ...] = ()
    counts: Counts = Counts()
    source_documents: list[int] = []
    stale: list[str] = []  # methods that an update has dropped
    inventory: PartEntry | None = None  # of its files, which only a build needs
    code: str = ""  # a hash of the release that built it

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(part.method for part in self.parts.values() if part.method))

    def stored(self) -> dict[str, PartEntry]:
        return self.parts | ({"inventory": self.inventory} if self.inventory else {})


class Head(msgspec.Struct):
    format: int
    current: str
    previous: str = ""


class Index:
    """One version of an index. It never changes, and maps a part when it is first asked for."""

    def __init__(self, folder: Path, version: str = "") -> None:
        self.folder = folder
        self.version = version or read_head(folder).current
        self.manifest = _read_json(folder, f"versions/{self.version}.json", Manifest)
        self._arrays: dict[str, dict[str, Array]] = {}

    def has(self, name: str) -> bool:
        return name in self.manifest.parts

    def part(self, name: str, shape: type[Part]) -> Part:
        try:
            return assemble(shape, self.arrays(name))
        except KeyError as error:
            raise _damaged(self.folder, f"the {name} part lacks {error}") from None

    def arrays(self, name: str) -> Mapping[str, Array]:
        if name not in self._arrays:
            self._arrays[name] = self.mapped(self.manifest.parts[name])
        return self._arrays[name]

    def mapped(self, part: PartEntry) -> dict[str, Array]:
        names = [f"parts/{part.folder}/{array}.npy" for array in part.checksums]
        with ThreadPoolExecutor(CHECKERS) as threads:
            arrays = threads.map(partial(map_array, self.folder), names, part.checksums.values())
            return dict(zip(part.checksums, arrays, strict=True))


def read_head(folder: Path) -> Head:
    if not folder.is_dir():
        raise UnusableIndexError(f"{folder}: no such index; make one with `sidelight build`")
    if not (folder / INDEX_MARKER).exists():
        raise UnusableIndexError(f"{folder}: not an index; make one with `sidelight build`")
    if not (folder / HEAD).exists():
        raise UnusableIndexError(f"{folder}: no build of this index has finished; build it again")
    head = _read_json(folder, HEAD, Head)
    if head.format > FORMAT:
        raise NewerIndexError(f"{folder}: format {head.format} needs a newer Sidelight")
    return head


def read_privacy(folder: Path) -> Privacy:
    """It lies outside the versions, so that neither a rollback nor a repair forgets it."""
    try:
        return _read_json(folder, PRIVACY, Privacy) if (folder / PRIVACY).exists() else Privacy()
    except UnusableIndexError:
        advice = "delete it, and build with every --exclude again"
        raise BadInputError(f"{folder / PRIVACY}: unreadable; {advice}") from None


def checksum_of(array: Array) -> str:
    digest = xxhash.xxh3_64(f"{array.dtype.str}{array.shape}".encode())
    digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def map_array(folder: Path, name: str, checksum: str) -> Array:
    """Compiled loops trust their offsets, so a damaged array must never reach them."""
    try:
        # Copy-on-write pages are shared as read-only ones are, and have the type of a new array.
        array = np.asarray(np.load(folder / name, mmap_mode="c", allow_pickle=False))
    except Exception:  # a broken header can fail in the tokenizer, the parser or the mapping
        raise _damaged(folder, f"{name} is missing or unreadable") from None
    if checksum_of(array) != checksum:
        raise _damaged(folder, f"{name} has changed")
    return array


def _read_json(folder: Path, name: str, shape: type[Part]) -> Part:
    try:
        return msgspec.json.decode((folder / name).read_bytes(), type=shape)
    except (OSError, ValueError, msgspec.DecodeError):
        raise _damaged(folder, f"{name} is missing or unreadable") from None


def _damaged(folder: Path, cause: str) -> UnusableIndexError:
    return UnusableIndexError(f"{folder}: the index is damaged ({cause}); build it again")
