"""Tells documents that were made private from documents that an update would merely lose."""

from collections.abc import Sequence
from pathlib import PurePath

from sidelight.builder.inventory import Entry, Held
from sidelight.documents.sources.reading import Reading
from sidelight.index.folder import Manifest

LARGEST_SHARE = 5  # a fifth


class Losses:
    def __init__(self, before: Sequence[Held], now: Sequence[Held], reading: Reading) -> None:
        self._before, self._reading = before, reading
        self._now = {held.entry.path: held for held in now}
        self.made_private = {
            held.entry.path: count for held in before if (count := self._made_private(held.entry))
        }

    def refusal(self, manifest: Manifest) -> str:
        """What would be lost, if that is too much."""
        entries = [held.entry for held in self._before]
        alive = {held.entry.source for held in self._now.values() if held.entry.documents}
        for entry in entries:
            is_one_page = entry.documents == 1 and entry.path == entry.source
            if is_one_page or entry.path in self.made_private or self._gives(entry.path):
                alive.add(entry.source)
        had = sum(manifest.source_documents)
        for source, count in zip(manifest.sources, manifest.source_documents, strict=False):
            if count and had > 1 and source not in alive:
                return f"every document of {source} ({count:,})"
        left = sum(held.entry.documents for held in self._now.values())
        lost = had - left - sum(self.made_private.values())
        is_too_many = lost > 1 and lost * LARGEST_SHARE >= had
        return f"{lost:,} of the {had:,} documents" if is_too_many else ""

    def only_made_private(self) -> list[Held]:
        """The current version's files, with no change but that."""
        files = []
        for held in self._before:
            if held.entry.path not in self.made_private:
                files.append(held)
            elif self._gives(held.entry.path):
                files.append(self._now[held.entry.path])
        return files

    def dropped(self) -> list[str]:
        """Why each file that is still there has stopped giving documents."""
        causes, failed = [], self._reading.failed
        for path in (held.entry.path for held in self._before):
            if path not in self._now:
                causes += [failed[place] for place in _and_above(path) if place in failed]
            elif not self._gives(path):
                causes += self._now[path].entry.omitted.skipped[:1]
        return list(dict.fromkeys(causes))

    def _gives(self, path: str) -> bool:
        return path in self._now and bool(self._now[path].entry.documents)

    def _made_private(self, old: Entry) -> int:
        if old.path not in self._now:
            return old.documents * any(p in self._reading.hidden for p in _and_above(old.path))
        new = self._now[old.path].entry
        fewer = max(old.documents - new.documents, 0)
        if new.digest == old.digest and new.omitted.withheld:
            return fewer  # one excluded member of an archive may have held many
        return min(fewer, max(new.omitted.withheld - old.omitted.withheld, 0))


def _and_above(path: str) -> list[str]:
    return [path, *map(str, PurePath(path).parents)]
