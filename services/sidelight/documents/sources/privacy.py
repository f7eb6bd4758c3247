"""Which files stay out of a collection. Paths here are absolute, and written with slashes."""

import json
import posixpath
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self
from unicodedata import normalize

import msgspec
import regex
from wcmatch import glob

from sidelight.documents.marker import INDEX_MARKER
from sidelight.documents.sources.compressed import blaming
from sidelight.errors import BadInputError, TooLargeError

GIT_FILES = (".git/info/exclude", ".gitignore")
OBSIDIAN_FILE = ".obsidian/app.json"
# Beside each of these files lie second copies of the pages.
COPIES = {
    "searchindex.js": r"_sources/$|_static/$",
    "_config.yml": r"_site/$",
    "mkdocs.yml": r"site/$",
    INDEX_MARKER: r"",
}
RULE_FILES = (*GIT_FILES, OBSIDIAN_FILE, *COPIES)
LARGEST_RULES = 1_000_000
NEVER_READ = ("node_modules", "__MACOSX")
SLOWEST_MATCH = 2  # seconds; a pattern can be written to take years

ReadRules = Callable[[str], bytes | None]  # from the path of one of RULE_FILES


class _Obsidian(msgspec.Struct):
    filters: list[str] | None = msgspec.field(default=None, name="userIgnoreFilters")


@dataclass(frozen=True)
class _Rule:
    folder: str  # with its last slash, as a folder has when it is matched
    pattern: regex.Pattern[str]
    hides: bool = True

    def matches(self, path: str) -> bool:
        try:
            return path.startswith(self.folder) and bool(
                self.pattern.match(path[len(self.folder) :], timeout=SLOWEST_MATCH)
            )
        except TimeoutError:
            raise BadInputError(f"{self.folder}: an ignore pattern is too slow") from None


@dataclass(frozen=True)
class Rules:
    """Those that hold in one folder. As in Git, ask about a folder before what is inside it."""

    git: tuple[_Rule, ...] = ()  # the last that matches decides
    others: tuple[_Rule, ...] = ()  # which no .gitignore can overrule

    @classmethod
    def excluding(cls, globs: Sequence[str], root: str) -> Self:
        """A glob holds at any depth, in any case. One that starts with a slash holds from the
        root of the source, or of the file system."""
        rules = []
        for written in globs:
            text = normalize("NFC", written).removeprefix("./")
            if text.startswith("/"):
                rules.append(_Rule("/", _compile(text, glob.IGNORECASE)))
            anywhere = text if text.startswith("/") else f"**/{text}"
            rules.append(_Rule(_as_folder(root), _compile(anywhere, glob.IGNORECASE)))
        return cls(others=tuple(rules))

    def hides(self, path: str, is_folder: bool = False) -> bool:
        path = _as_folder(path) if is_folder else normalize("NFC", path)
        return any(rule.matches(path) for rule in self.others) or next(
            (rule.hides for rule in reversed(self.git) if rule.matches(path)), False
        )

    def within(self, folder: str, read: ReadRules, files: Sequence[str] = RULE_FILES) -> "Rules":
        """With the folder's own rules. If they cannot be read, nothing in it is safe to read."""
        git, others, base = self.git, self.others, _as_folder(folder)
        for name in files:
            with blaming(path := posixpath.join(folder, name)):
                if (data := read(path)) is None:
                    continue
                if name in COPIES:
                    others += (_Rule(base, regex.compile(COPIES[name])),)
                elif len(data) > LARGEST_RULES:
                    raise TooLargeError(f"{path}: larger than {LARGEST_RULES:,} bytes")
                elif name in GIT_FILES:
                    git += tuple(_git_rules(base, _text(data)))
                else:
                    others += tuple(_obsidian_rules(base, _text(data)))
        return Rules(git, others)


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in NEVER_READ


def read_rules(path: str) -> bytes | None:
    if not Path(path).is_file():
        return None
    with open(path, "rb") as file:
        return file.read(LARGEST_RULES + 1)


def rules_around(source: Path) -> tuple[Rules, bool]:
    """Those of the enclosing repository and vault, and whether they hide the source itself.

    It was named, so it is read: the rules that match it or a folder above it are dropped.
    """
    rules, is_in_repository, is_ignored = Rules(), False, False
    steps = [*reversed(source.parents), source]
    for folder, inner in pairwise(steps):
        is_in_repository |= (folder / ".git").exists()
        rules = rules.within(
            str(folder), read_rules, (*GIT_FILES * is_in_repository, OBSIDIAN_FILE)
        )
        is_ignored |= rules.hides(str(inner), inner.is_dir())

    def below(found: tuple[_Rule, ...]) -> tuple[_Rule, ...]:
        above = [_as_folder(str(step)) for step in steps]
        return tuple(
            rule
            for rule in found
            if not rule.hides or not any(rule.matches(f) for f in above if f != rule.folder)
        )

    return Rules(below(rules.git), below(rules.others)) if is_ignored else rules, is_ignored


def _git_rules(folder: str, text: str) -> Iterator[_Rule]:
    for written in text.splitlines():
        line = regex.sub(r"(?<![\\ ]) ++$|(?<=\\ ) ++$", "", written)
        pattern = line.removeprefix("!")
        if pattern.strip("/ ") and not line.startswith("#"):
            anchored = pattern if "/" in pattern.rstrip("/") else f"**/{pattern}"
            case = glob.IGNORECASE if sys.platform == "darwin" else glob.CASE
            yield _Rule(folder, _compile(anchored, case), pattern == line)


def _obsidian_rules(folder: str, text: str) -> Iterator[_Rule]:
    """A filter is the start of a path, or a regular expression between slashes."""
    for written in msgspec.json.decode(text.strip() or "{}", type=_Obsidian).filters or ():
        if start := written.strip():
            expression = regex.fullmatch(r"/(.+)/", start)
            pattern = f".*?(?:{expression[1]})" if expression else regex.escape(start)
            yield _Rule(folder, regex.compile(pattern, regex.IGNORECASE))


@lru_cache(maxsize=4096)
def _compile(pattern: str, case: int) -> regex.Pattern[str]:
    # "a/**" is what is inside a, and not a itself, so a later line can still take a file back.
    pattern = regex.sub(r"(?<=/)\*\*(/?)$", r"**/*\1", pattern).lstrip("/")
    (expression, *_), _ = glob.translate(pattern or "*", flags=glob.GLOBSTAR | glob.DOTGLOB | case)
    return regex.compile(expression)


def _text(data: bytes) -> str:
    return normalize("NFC", data.decode(json.detect_encoding(data), "replace"))


def _as_folder(path: str) -> str:
    return normalize("NFC", path).rstrip("/") + "/"
