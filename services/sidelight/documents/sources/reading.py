"""What is to be read, and what came of reading it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

OTHER_FORMAT = "not a format that Sidelight reads"


@dataclass(frozen=True)
class Privacy:
    exclude: tuple[str, ...] = ()
    audience: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """A file or folder on this disk. For a URL, it is the download."""

    name: str  # as the index remembers it, and with no credentials
    path: Path  # absolute
    label: str  # for messages
    url: str | None = None  # of a download; "" if it cannot be shown

    @property
    def short_name(self) -> str:
        return self.path.name


@dataclass(frozen=True, slots=True)
class File:
    source: Source
    path: str
    name: str  # within its source
    is_named: bool = False  # it is the source itself

    @property
    def label(self) -> str:
        return self.source.label if self.is_named else f"{self.source.label}/{self.name}"

    @property
    def address(self) -> str:
        return Path(self.path).as_uri() if self.source.url is None else self.source.url


@dataclass
class Omitted:
    """What one file, which may be an archive, did not give."""

    skipped: list[str] = field(default_factory=list)
    unlisted: int = 0
    withheld: int = 0
    other_formats: dict[str, int] = field(default_factory=dict)

    def note_format(self, suffix: str) -> None:
        self.other_formats[suffix] = self.other_formats.get(suffix, 0) + 1


@dataclass
class Reading:
    """What was read, and what was not and why."""

    files: int = 0  # that gave documents
    unchanged: int = 0  # of those, the ones whose documents came from the index
    skipped: list[str] = field(default_factory=list)
    unlisted: int = 0  # skipped too, and not named
    dropped: list[str] = field(default_factory=list)  # were in the index, and cannot be read now
    other_formats: Counter[str] = field(default_factory=Counter)  # by suffix
    withheld: int = 0  # files, folders and documents that are private or ignored
    notes: list[str] = field(default_factory=list)
    hidden: set[str] = field(default_factory=set)  # the paths that a rule keeps out
    failed: dict[str, str] = field(default_factory=dict)  # the cause, by path

    def count(self, documents: int, omitted: Omitted) -> None:
        self.files += bool(documents)
        self.skipped += omitted.skipped
        self.unlisted += omitted.unlisted
        self.withheld += omitted.withheld
        self.other_formats.update(omitted.other_formats)

    def fail(self, path: str, cause: str) -> None:
        self.skipped.append(cause)
        self.failed[path] = cause
