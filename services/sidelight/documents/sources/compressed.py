"""Opens a stream that may be compressed, and refuses one that expands without bound."""

import io
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sidelight.errors import BadInputError, SidelightError, TooLargeError

COMPRESSIONS = (".zst", ".gz", ".bz2", ".xz")
SHORT_FOR_TAR = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}
MOST_EXPANSION = 200  # text expands three to ten times
ANY_EXPANSION = 16_000_000  # bytes that need no such excuse
HEAD = 1 << 16  # what `peek` shows of a stream's start
LARGEST_READ = 1 << 20


def split_compression(name: str) -> tuple[str, str]:
    """The name of what is inside, and the compression's suffix or ""."""
    stem, suffix = posixpath.splitext(name)
    if suffix.lower() in SHORT_FOR_TAR:
        return f"{stem}.tar", SHORT_FOR_TAR[suffix.lower()]
    return (stem, suffix.lower()) if suffix.lower() in COMPRESSIONS else (name, "")


def format_suffix(name: str) -> str:
    """The suffix before the compression's, in lower case."""
    return posixpath.splitext(split_compression(name)[0])[1].lower()


@contextmanager
def blaming(label: object) -> Iterator[None]:
    """Any failure inside the block is blamed on the file, so do nothing there but read."""
    try:
        yield
    except SidelightError:
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise BadInputError(f"{label}: {getattr(error, 'strerror', None) or error}") from None


class Unpacking:
    """One pass through one file. All that is unpacked from it, at any depth, counts together."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.packed = self.unpacked = 0

    @contextmanager
    def open(self, path: Path, name: str) -> Iterator[io.BufferedReader]:
        with blaming(self.label):
            file = path.open("rb")
        with file:
            yield self.inside(_buffered(file, self.label, self._count_packed), name, self.label)

    def inside(self, stream: IO[bytes], name: str, label: str) -> io.BufferedReader:
        if compression := split_compression(name)[1]:
            from smart_open.compression import compression_wrapper  # it loads an HTTP client too

            return _buffered(compression_wrapper(stream, "rb", compression), label, self.count)
        return _buffered(stream, label, int)

    def count(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > max(ANY_EXPANSION, MOST_EXPANSION * self.packed):
            raise TooLargeError(f"{self.label}: expands more than {MOST_EXPANSION} times")

    def _count_packed(self, size: int) -> None:
        self.packed += size


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], label: str, count: Callable[[int], object]) -> None:
        self._stream, self._label, self._count = stream, label, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with blaming(self._label):
            data = self._stream.read(min(len(buffer), LARGEST_READ))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)


def _buffered(stream: IO[bytes], label: str, count: Callable[[int], object]) -> io.BufferedReader:
    return io.BufferedReader(_Counted(stream, label, count), HEAD)
