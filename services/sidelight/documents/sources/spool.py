"""Keeps parsed documents in a file with no name, until all the sources have been read."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import msgspec

from sidelight.documents.model import Document
from sidelight.documents.wiki.redirects import Redirects

_RECORD = msgspec.msgpack.Decoder(tuple[Document, str | None])


def pack(document: Document, wiki: str | None = None) -> bytes:
    """`wiki` names the wiki whose redirects its links are to follow."""
    return msgspec.msgpack.encode((document, wiki))


class Spool:
    """A redirect may be in a later part of the dump, so links follow it only on the way out."""

    def __init__(self, file: IO[bytes]) -> None:
        self.redirects: dict[str, Redirects] = defaultdict(Redirects)
        self._file, self._starts = file, array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(self, packed: bytes) -> int:
        self._starts.append(self._starts[-1] + self._file.write(packed))
        return len(self) - 1

    def documents(self, numbers: Iterable[int]) -> Iterator[Document]:
        """Add nothing after this."""
        for number in numbers:
            start = self._file.seek(self._starts[number])
            document, wiki = _RECORD.decode(self._file.read(self._starts[number + 1] - start))
            yield document if wiki is None else self.redirects[wiki].applied_to(document)


@contextmanager
def spooling(folder: Path | None) -> Iterator[Spool]:
    with TemporaryFile(dir=folder) as file:
        yield Spool(file)
