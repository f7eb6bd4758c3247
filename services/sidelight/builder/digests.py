"""Tells whether a file has changed, and mostly without opening it."""

import os
import stat
import time
from functools import cache
from pathlib import Path

import xxhash

PACKAGE = Path(__file__).parent.parent
COARSEST_CLOCK = 3_000_000_000  # nanoseconds; FAT keeps times to two seconds


class Digests:
    """A hash of each file's content, remembered by its size, times and inode, as Git does."""

    def __init__(self, known: dict[int, int]) -> None:
        self._known = known
        self.settled: dict[int, int] = {}  # for the next build
        self._stamps: dict[str, int] = {}

    def of(self, path: str) -> int:
        began, status = time.time_ns(), os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return began  # a pipe can be read only once, and is new each time
        stamp = self._stamps[path] = _stamp(path, status)
        digest = self._known.get(stamp) or _digest(path)
        # A second edit within one tick of the file system's clock could leave the same stamp.
        if max(status.st_mtime_ns, status.st_ctime_ns) < began - COARSEST_CLOCK:
            self.settled[stamp] = digest
        return digest

    def still_holds(self, path: str) -> bool:
        """Whether the file is as it was when its digest was taken."""
        try:
            return self._stamps.get(path) == _stamp(path, os.stat(path))
        except OSError:
            return False


@cache
def code_digest() -> str:
    """Another release may read the same file differently."""
    files = [*sorted(PACKAGE.rglob("*.py")), PACKAGE / "weights" / "keyphrases.safetensors"]
    return xxhash.xxh3_64_hexdigest(b"".join(map(Path.read_bytes, files)))


def _stamp(path: str, status: os.stat_result) -> int:
    facts = path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return xxhash.xxh3_64_intdigest(repr(facts).encode())


def _digest(path: str) -> int:
    digest = xxhash.xxh3_64()
    with open(path, "rb") as file:
        while data := file.read(1 << 20):
            digest.update(data)
    return digest.intdigest()
