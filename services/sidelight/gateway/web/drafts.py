"""Drafts as Markdown files. A save never replaces text that its writer has not seen."""

import os
import shutil
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex
from threading import Lock

import platformdirs
import xxhash
from msgspec import Struct

from sidelight.assistant.api import LONGEST_DRAFT
from sidelight.documents.marker import INDEX_MARKER
from sidelight.errors import BadInputError, TooLargeError, UnavailableError
from sidelight.gateway.web.line_ends import for_browser, for_file

SUFFIX = ".md"
LONGEST_NAME = 400  # bytes, which leaves a document id room for a conflict's mark
MOST_LISTED = 1000
REMEMBERED_WRITERS = 4096


class Draft(Struct):
    name: str  # its path in the folder, and its document id on the edit stream
    source: str
    version: str  # of the file's bytes; empty if there is no file
    text: str


class Save(Struct):
    name: str
    text: str
    version: str  # that the text was made from
    writer: str  # one opening of the draft, in one tab
    number: int  # of the writer's changes so far


class Receipt(Struct):
    name: str  # a copy's, if the draft had changed
    source: str
    version: str


def default_folder() -> Path:
    return platformdirs.user_documents_path() / "Sidelight"


class DraftsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if _is_in_index(self.path):
            raise BadInputError(f"{self.path} is inside an index; choose another --drafts")
        if self.path.is_file():
            raise BadInputError(f"{self.path} is not a folder; choose another --drafts")
        self._lock = Lock()
        # A reload can lose a save's answer, and then sends the save again with its old version.
        self._last: OrderedDict[tuple[str, str], tuple[int, Receipt]] = OrderedDict()

    def names(self, is_allowed: Callable[[str], bool]) -> list[str]:
        """The last changed first."""
        changed = {}
        for folder, folders, files in os.walk(self.path):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for file in (Path(folder, name) for name in files if name.endswith(SUFFIX)):
                name = file.relative_to(self.path).as_posix()
                with suppress(BadInputError, OSError):
                    if is_allowed(name):
                        changed[name] = self._file(name).stat().st_mtime_ns
        return sorted(changed, key=changed.__getitem__, reverse=True)[:MOST_LISTED]

    def read(self, name: str) -> Draft:
        with _explained("read"):
            file = self._file(name)
            data = _bytes_of(file)
        try:
            text = for_browser((data or b"").decode())
        except UnicodeError:
            raise BadInputError("the draft's file is not UTF-8") from None
        return Draft(name, file.as_uri(), _version_of(data), text)

    def save(self, save: Save, require: Callable[[str], None]) -> Receipt:
        """`require` raises for a name that the caller may not write."""
        if len(save.text) > LONGEST_DRAFT:
            raise TooLargeError(f"the draft has more than {LONGEST_DRAFT:,} characters")
        require(save.name)
        with self._lock, _explained("saved"):
            key, name, version = (save.writer, save.name), save.name, save.version
            if key in self._last:
                number, receipt = self._last[key]
                require(receipt.name)
                if number >= save.number:
                    return receipt
                name, version = receipt.name, receipt.version
            receipt = self._write(name, save.text, version, require)
            self._last[key] = save.number, receipt
            self._last.move_to_end(key)
            if len(self._last) > REMEMBERED_WRITERS:
                self._last.popitem(last=False)
            return receipt

    def _write(self, name: str, text: str, version: str, require: Callable[[str], None]) -> Receipt:
        file = self._file(name)
        old = _bytes_of(file)
        data = for_file(text, (old or b"").decode(errors="replace")).encode()
        if data != old:
            if old is not None and _version_of(old) != version:
                name = self._name_of_copy(name)
                require(name)
                file = self._file(name)
            _replace(file, data)
        return Receipt(name, file.as_uri(), _version_of(data))

    def _name_of_copy(self, name: str) -> str:
        stem = name.removesuffix(SUFFIX).split(" (conflict ")[0]
        names = (f"{stem} (conflict {time.strftime('%Y-%m-%d')} {n}){SUFFIX}" for n in count(1))
        return next(copy for copy in names if not os.path.lexists(self.path / copy))

    def _file(self, name: str) -> Path:
        is_plain = all(part and not part.startswith(".") for part in name.split("/"))
        has_odd = any(c < " " or c == "\\" or "\ud800" <= c <= "\udfff" for c in name)
        if has_odd or not is_plain or not name.endswith(SUFFIX):
            raise BadInputError(f"a draft's name is a path in the folder, and ends in {SUFFIX}")
        if len(name.encode()) > LONGEST_NAME:
            raise TooLargeError(f"a draft's name has at most {LONGEST_NAME} bytes")
        file = self.path / name
        # A link could lead out of the folder, or to another user's draft.
        if file.resolve() != file or not file.is_relative_to(self.path) or _is_in_index(file):
            raise BadInputError("a draft cannot be behind a symbolic link, or inside an index")
        return file


def _is_in_index(path: Path) -> bool:
    return any(os.path.exists(folder / INDEX_MARKER) for folder in (path, *path.parents))


def _bytes_of(file: Path) -> bytes | None:
    try:
        if file.stat().st_size > 4 * LONGEST_DRAFT:
            raise TooLargeError(f"the draft has more than {LONGEST_DRAFT:,} characters")
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _version_of(data: bytes | None) -> str:
    return "" if data is None else xxhash.xxh3_128_hexdigest(data)


def _replace(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{token_hex(8)}.saving")
    try:
        with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
            output.write(data)
            output.flush()
            os.fsync(output.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(file, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _explained(verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(f"the draft cannot be {verb}: {error.strerror}") from None
