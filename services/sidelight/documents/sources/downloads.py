"""Keeps a copy of a source on the web: resumes a broken download, and repeats no whole one."""

import hashlib
import mimetypes
import os
import posixpath
import shutil
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException, HTTPResponse, IncompleteRead, responses
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

import msgspec
import regex

from sidelight.documents.formats import PAGE_SUFFIXES
from sidelight.documents.sources.addresses import Address
from sidelight.documents.sources.compressed import split_compression
from sidelight.documents.sources.kinds import is_worth_opening
from sidelight.errors import TooLargeError, UnavailableError

ATTEMPTS = 4  # in a row, that get no further
TIMEOUT = 60  # seconds of silence
LARGEST_DOWNLOAD = 200_000_000_000  # English Wikipedia's dump is about an eighth of this
SPARE_DISK = 200_000_000


class _Copy(msgspec.Struct):
    """What the server said of the file."""

    request: str = ""  # a hash, since two queries share a name
    file: str = ""
    size: int | None = None
    etag: str = ""
    modified: str = ""
    is_settled: bool = False  # a change within the second that `modified` names would not show


class Download:
    def __init__(self, address: Address, downloads: Path) -> None:
        self.folder = downloads / _hash(address.name)
        self._address, self._partial = address, self.folder / "partial"

    @property
    def path(self) -> Path | None:
        """Of the last whole copy."""
        path = self.folder / "whole" / self._recall("whole").file
        return path if path.is_file() else None

    def refresh(self, progress: Callable[[str], None]) -> None:
        failures = furthest = 0
        while True:
            try:
                return self._attempt(progress)
            except (OSError, HTTPException, ValueError) as error:
                failures = 1 if self._held() > furthest else failures + 1
                furthest = max(furthest, self._held())
                if isinstance(error, HTTPError) and error.code == 416:
                    self._partial.unlink(missing_ok=True)
                elif isinstance(error, HTTPError) or not furthest:
                    failures = ATTEMPTS
                if failures >= ATTEMPTS:
                    more = "; build again to resume" if self._held() else ""
                    raise UnavailableError(f"{self._address.name}: {_cause(error)}{more}") from None

    def _attempt(self, progress: Callable[[str], None]) -> None:
        begun = self._recall("partial")
        held = self._held() if begun.request == _hash(self._address.request) else 0
        try:
            response = urlopen(self._request(begun, held), timeout=TIMEOUT)
        except HTTPError as error:
            error.close()
            if error.code == 304 and self.path:
                return
            raise
        with response:
            copy = self._described(response)
            if response.status != 206:
                held = 0
            elif (copy.etag, copy.modified, response.headers["Content-Range"]) == (
                (begun.etag, begun.modified, f"bytes {held}-{(begun.size or 0) - 1}/{begun.size}")
            ):
                copy = begun
            else:
                self._partial.unlink(missing_ok=True)
                raise HTTPException
            (self.folder / "whole").mkdir(parents=True, exist_ok=True)
            with self._partial.open("ab") as file:
                file.truncate(held)
                (self.folder / "partial.json").write_bytes(msgspec.json.encode(copy))
                self._check_room(held, (copy.size or 0) - held)
                while data := response.read1(1 << 20):
                    self._check_room(held, len(data))
                    held += file.write(data)
                    of = f" of {copy.size / 1e6:,.0f}" if copy.size else ""
                    progress(f"Downloading {self._address.name} ({held / 1e6:,.0f}{of} MB)")
                file.flush()
                os.fsync(file.fileno())
        if copy.size not in (None, held):
            raise IncompleteRead(b"")
        for old in (self.folder / "whole").iterdir():
            old.unlink()
        (self.folder / "partial.json").replace(self.folder / "whole.json")
        self._partial.replace(self.folder / "whole" / copy.file)

    def _request(self, begun: _Copy, held: int) -> Request:
        headers, whole = {"User-Agent": user_agent()}, self._recall("whole")
        if held and begun.size:
            headers |= {"Range": f"bytes={held}-", "If-Range": begun.etag or begun.modified}
        elif self.path and whole.request == _hash(self._address.request):
            since = whole.modified if whole.is_settled else ""
            headers |= {"If-None-Match": whole.etag, "If-Modified-Since": since}
        request = Request(self._address.request, headers={k: v for k, v in headers.items() if v})
        if self._address.authorization:  # which must not follow a redirect to another host
            request.add_unredirected_header("Authorization", self._address.authorization)
        return request

    def _described(self, response: HTTPResponse) -> _Copy:
        headers = response.headers
        etag, modified = headers.get("ETag", ""), headers.get("Last-Modified", "")
        return _Copy(
            _hash(self._address.request),
            _file_name(self._address.request, response),
            response.length,
            "" if etag.startswith("W/") else etag,
            modified,
            is_settled=headers.get("Date", modified) != modified,
        )

    def _check_room(self, held: int, coming: int) -> None:
        if held + coming > LARGEST_DOWNLOAD:
            raise TooLargeError(f"{self._address.name}: larger than {LARGEST_DOWNLOAD:,} bytes")
        if coming + SPARE_DISK > shutil.disk_usage(self.folder).free:
            raise TooLargeError(f"{self._address.name}: no room for it on the index's disk")

    def _held(self) -> int:
        return self._partial.stat().st_size if self._partial.exists() else 0

    def _recall(self, which: str) -> _Copy:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.json.decode((self.folder / f"{which}.json").read_bytes(), type=_Copy)
        return _Copy()


def user_agent() -> str:
    """Wikimedia refuses a generic one, and asks for a way to reach whoever downloads."""
    contact = os.environ.get("SIDELIGHT_CONTACT") or "indexes a collection for a writer"
    return f"Sidelight/{version('sidelight')} ({contact}) Python-urllib"


def _file_name(request: str, response: HTTPResponse) -> str:
    """Its suffix tells the format. The server chooses this name, so it cannot hold a folder."""
    paths = [unquote(urlsplit(url).path).rstrip("/") for url in (request, response.url)]
    given = [response.headers.get_filename() or "", *paths]
    names = [regex.sub(r"[\p{C}\\]", "", posixpath.basename(name))[-60:] for name in given]
    if name := next((name for name in names if is_worth_opening(name)), ""):
        return name
    name = names[1].strip(".") or "index"
    if split_compression(name)[1]:
        return name
    kind = response.headers.get("Content-Type", "").partition(";")[0].strip()
    suffix = ".gz" if kind.endswith("gzip") else mimetypes.guess_extension(kind) or ""
    is_telling = suffix in (*PAGE_SUFFIXES, ".gz", ".bz2", ".xz") and not name.endswith(".json")
    return name + suffix if is_telling else name


def _cause(error: Exception) -> str:
    """The libraries' own messages may quote the URL, with its credentials."""
    if isinstance(error, HTTPError):
        return f"the server answered {error.code} {responses.get(error.code, '')}".strip()
    reason = error.reason if isinstance(error, URLError) else error
    if isinstance(reason, TimeoutError):
        return f"no answer for {TIMEOUT} s"
    return getattr(reason, "strerror", None) or "the download broke off"


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
