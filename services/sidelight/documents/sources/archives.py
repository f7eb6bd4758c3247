"""Streams the members of a zip or tar file. Nothing is unpacked to disk."""

import posixpath
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, Self, cast
from unicodedata import normalize

from sidelight.documents.sources.compressed import LARGEST_READ, Unpacking, blaming
from sidelight.documents.sources.folders import DEEPEST_FOLDER
from sidelight.documents.sources.kinds import Kind
from sidelight.documents.sources.privacy import LARGEST_RULES, RULE_FILES, Rules, is_hidden
from sidelight.documents.sources.reading import File
from sidelight.errors import BadInputError, TooLargeError

MOST_MEMBERS = 2_000_000
MOST_RULES = 4 * LARGEST_RULES  # bytes, in all of an archive's ignore files
LONGEST_NAME = 4096
EXTENDED = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE)
LARGEST_HEADER = 32_000  # before Python 3.11.10, tarfile parses one in quadratic time


@dataclass(frozen=True)
class Member:
    name: str
    open: Callable[[], IO[bytes]]  # only until the next member is asked for
    fault: str = ""
    is_private: bool = False


def read_members(
    file: File, kind: Kind, exclude: Sequence[str], unpacking: Unpacking
) -> Iterator[Member]:
    """A first pass finds the ignore rules, which may come last, and any damage or bomb."""
    if not Path(file.path).is_file():
        raise BadInputError(f"{file.label}: an archive is read twice, so it cannot be a pipe")
    members = _zip_members if kind == Kind.ZIP else _tar_members
    rule_files = _rule_files(file, members(file, Unpacking(file.label)))
    root = file.path if file.is_named else str(file.source.path)

    @cache
    def rules_in(folder: str) -> Rules | None:
        """None if the folder is private."""
        if folder == file.path:
            own = Rules.excluding(exclude, root).others + Rules.excluding(exclude, folder).others
            return Rules(others=own).within(folder, rule_files.get)
        outer = rules_in(posixpath.dirname(folder))
        if outer is None or outer.hides(folder, is_folder=True):
            return None
        return outer.within(folder, rule_files.get)

    for member in members(file, unpacking):
        steps, path = member.name.split("/"), f"{file.path}/{member.name}"
        if ".." in steps or not member.name:
            yield replace(member, fault="its path leads out of the archive")
        elif not any(map(is_hidden, steps)):
            rules = rules_in(posixpath.dirname(path))
            yield replace(member, is_private=rules is None or rules.hides(path))


def _rule_files(file: File, members: Iterator[Member]) -> dict[str, bytes]:
    found, size, endings = {}, 0, tuple(f"/{name}" for name in RULE_FILES)
    for number, member in enumerate(members):
        if member.name.count("/") > DEEPEST_FOLDER or len(member.name) > LONGEST_NAME:
            raise TooLargeError(f"{file.label}: a path is too long, or nested too deep")
        if f"/{member.name}".endswith(endings):
            data = b""
            if any(map(is_hidden, member.name.split("/")[-3:])):  # the rest count by being there
                if member.fault:
                    raise BadInputError(f"{file.label}/{member.name}: {member.fault}")
                with blaming(f"{file.label}/{member.name}"):
                    data = member.open().read(LARGEST_RULES + 1)
            found[f"{file.path}/{member.name}"] = data
            size += len(data) + len(member.name)
        if number >= MOST_MEMBERS or size > MOST_RULES:
            raise TooLargeError(f"{file.label}: too many members, or too many ignore rules")
    return found


def _zip_members(file: File, unpacking: Unpacking) -> Iterator[Member]:
    with blaming(file.label):
        try:
            archive = zipfile.ZipFile(file.path, metadata_encoding="utf-8")  # as macOS writes
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file.path)
        unpacking.packed = Path(file.path).stat().st_size
    with archive:
        # A member is never read past the size that it declares.
        unpacking.count(sum(info.file_size for info in archive.infolist()))
        for info in archive.infolist():
            fault = ""
            if info.external_attr >> 28 == 0xA:
                fault = "a symbolic link"
            elif info.flag_bits & 1:
                fault = "encrypted"
            elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                fault = "compressed by another method than Deflate"  # zipfile cannot bound those
            if not info.filename.endswith(("/", "\\")):
                yield Member(_plain(info.filename), partial(archive.open, info), fault)


class _Header(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, *block: Any, **more: Any) -> Self:
        header = super().frombuf(*block, **more)
        if header.type in EXTENDED and header.size > LARGEST_HEADER:
            raise ValueError(f"a header is larger than {LARGEST_HEADER:,} bytes")
        return header

    @classmethod
    def fromtarfile(cls, archive: Any) -> Self:
        """tarfile takes a missing or broken header for the end of the archive."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise ValueError("not a whole tar file") from None


def _tar_members(file: File, unpacking: Unpacking) -> Iterator[Member]:
    with unpacking.open(Path(file.path), file.name) as stream, blaming(file.label):
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_Header, errors="replace") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if not info.isdir():
                    is_plain = info.isfile() and not info.issparse()
                    opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
                    fault = "" if is_plain else "a link, or not a plain file"
                    yield Member(_plain(info.name), opener, fault)
        while stream.read(LARGEST_READ):  # the compression's checksum comes last
            pass


def _plain(name: str) -> str:
    steps = normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", "."))
