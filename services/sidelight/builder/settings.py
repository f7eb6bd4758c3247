"""What a build is for: what the index remembers, with what the user now asks for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict

from sidelight.documents.language import language_named
from sidelight.documents.sources.addresses import (
    WIKIPEDIA,
    WIKIPEDIA_LICENCE,
    Address,
    address_of,
    is_remote,
)
from sidelight.documents.sources.reader import local_source
from sidelight.documents.sources.reading import Privacy, Source
from sidelight.errors import BadInputError
from sidelight.index.folder import Manifest

DETECT = "auto"


class Changes(TypedDict, total=False):
    """What is left out, or None, stays as the index remembers it."""

    name: str | None
    licence: str | None
    language: str | None
    exclude: Sequence[str]
    forget_exclude: Sequence[str]
    audience: Sequence[str] | None
    accept_loss: bool


@dataclass(frozen=True)
class Settings:
    sources: list[Source | Address]
    name: str
    licence: str
    language: str  # "" is the one detected
    privacy: Privacy
    before: Manifest | None  # None unless this build updates the same collection


def settle(
    given: Sequence[str | Path], before: Manifest | None, privacy: Privacy, changes: Changes
) -> Settings:
    sources = _sources(given or (before.sources if before else ()))
    if not sources:
        raise BadInputError("name a source: the index remembers none")
    names = [source.name for source in sources]
    if before and not any(_overlap(new, old) for new in names for old in before.sources):
        # Another collection. The exclusions stay, since they can only keep more out.
        before, privacy = None, Privacy(privacy.exclude)
    name, licence, language = (changes.get("name"), changes.get("licence"), changes.get("language"))
    if before:
        name = before.collection if name is None else name
        licence = before.licence if licence is None else licence
        language = before.chosen_language if language is None else language
    if licence is None and all(source.startswith(WIKIPEDIA) for source in names):
        licence = WIKIPEDIA_LICENCE
    language = language_named(language).name if language and language != DETECT else ""
    privacy = _privacy(privacy, changes, names)
    return Settings(sources, name or _name_of(sources), licence or "", language, privacy, before)


def _sources(given: Sequence[str | Path]) -> list[Source | Address]:
    found: dict[str, Source | Address] = {}
    for written in dict.fromkeys(map(str, given)):
        source = address_of(written) if is_remote(written) else local_source(written)
        if isinstance(source, Address) and found.get(source.name, source) != source:
            # They differ only in what is withheld.
            source = replace(source, name=f"{source.name}#{len(found) + 1}")
        found.setdefault(source.name, source)
    return list(found.values())


def _privacy(before: Privacy, changes: Changes, sources: list[str]) -> Privacy:
    forgotten = set()
    for glob in changes.get("forget_exclude", ()):
        if glob not in before.exclude:
            held = ", ".join(before.exclude) or "none"
            raise BadInputError(f"{glob}: not among the index's exclusions ({held})")
        forgotten |= {glob, *_from_here(glob, sources)}
    exclude = [glob for glob in before.exclude if glob not in forgotten]
    for glob in changes.get("exclude", ()):
        if not glob.strip("./"):
            raise BadInputError("--exclude needs a pattern, such as 'private/' or '*.pdf'")
        exclude += [glob, *_from_here(glob, sources)]
    audience = changes.get("audience")
    groups = before.audience if audience is None else sorted(set(filter(None, audience)))
    return Privacy(tuple(dict.fromkeys(exclude)), tuple(groups))


def _from_here(glob: str, sources: list[str]) -> list[str]:
    """`build notes --exclude notes/diary` gives a path as the shell would find it."""
    here, full = Path.cwd(), Path(os.path.realpath(os.path.expanduser(glob)))
    leads_into = any(
        full.is_relative_to(source) and ("../" in glob or not here.is_relative_to(source))
        for source in sources
    )
    return [str(full)] if leads_into and "/" in glob.rstrip("/") else []


def _overlap(one: str, other: str) -> bool:
    return Path(one).is_relative_to(other) or Path(other).is_relative_to(one)


def _name_of(sources: list[Source | Address]) -> str:
    """One source gives its own name, and several the name of their folder."""
    first = sources[0]
    if isinstance(first, Source):
        return (first.path.parent.name if len(sources) > 1 else first.path.name) or "collection"
    if first.name.startswith(WIKIPEDIA):
        return f"Wikipedia ({first.name.removeprefix(WIKIPEDIA)})"
    return first.name.partition("?")[0].rstrip("/").rpartition("/")[2]
