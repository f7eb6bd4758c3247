"""A build: read what changed in the sources, derive each stage's part, and publish one version."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from sidelight.builder.derive import Derived, Progress, derive
from sidelight.builder.digests import code_digest
from sidelight.builder.fetching import fetch, remove_other_downloads
from sidelight.builder.inventory import Held, Inventory
from sidelight.builder.losses import Losses
from sidelight.builder.settings import Changes, Settings, settle
from sidelight.documents.model import Document, Paragraph
from sidelight.documents.sources.addresses import is_remote
from sidelight.documents.sources.folders import find_files
from sidelight.documents.sources.reader import no_documents
from sidelight.documents.sources.reading import Reading
from sidelight.documents.sources.spool import spooling
from sidelight.errors import BadInputError, UnusableIndexError
from sidelight.index.folder import FORMAT, Counts, Index, Manifest, read_privacy
from sidelight.index.writer import Writer, writing

# No stage can work with nothing, and the last page must be able to leave a running server too.
EMPTY = Document("empty", paragraphs=(Paragraph("This collection is empty."),))


@dataclass(frozen=True)
class Built:
    index: Index
    reading: Reading
    stale: list[str]  # methods that were trained on the previous version, and are not in this one
    is_changed: bool  # a new version was published
    documents: int
    paragraphs: int
    links: int
    entities: int


def silent(_step: str) -> None:
    """Shows no progress."""


def build(
    sources: Sequence[str | Path],
    folder: Path,
    progress: Progress = silent,
    is_offline: bool = False,
    **changes: Unpack[Changes],
) -> Built:
    """With no sources, from those that the index remembers."""
    if not sources:
        Index(folder)  # so that a missing index is refused, and not begun
    reading = Reading()
    with writing(folder, progress) as writer, spooling(folder) as spool:
        old = writer.current
        settings = settle(sources, old.manifest if old else None, read_privacy(folder), changes)
        found = fetch(settings, folder, is_offline, reading, progress)
        inventory = Inventory(writer, spool)
        files = find_files(found, settings.privacy.exclude, reading)
        now = inventory.take(files, settings.privacy, reading, progress)
        if settings.before:
            losses = Losses(inventory.before, now, reading)
            reading.dropped = losses.dropped()
            if not changes.get("accept_loss"):
                _stop_at_loss(losses, settings, inventory, writer, reading, progress)
        elif not reading.files:
            raise no_documents(found, reading)
        elif old:
            reading.notes.append(
                f"This replaces another collection, {old.manifest.collection}. "
                "`sidelight rollback` brings it back."
            )
        kept = found if found and changes.get("accept_loss") else settings.sources
        names = [source.name for source in kept]
        manifest = Manifest(FORMAT, settings.name, names, {}, settings.licence)
        manifest = replace(manifest, chosen_language=settings.language, code=code_digest())
        index = _publish(manifest, now, settings, inventory, writer, progress)
        inventory.remember(now)
        remove_other_downloads(folder, found)
    return _built(index, old, reading)


def update(folder: Path, progress: Progress = silent) -> Built:
    """Builds again from the sources and settings that the index remembers, and publishes nothing
    if nothing changed. Sources on the web stay as they were last downloaded."""
    return build((), folder, progress, is_offline=True)


def watched_paths(index: Index) -> list[Path]:
    """Its local sources."""
    return [Path(source) for source in index.manifest.sources if not is_remote(source)]


def build_documents(
    documents: Iterable[Document], folder: Path, progress: Progress = silent, language: str = ""
) -> Built:
    """For training and evaluation. Such an index has no sources to be updated from."""
    with writing(folder) as writer:
        old = writer.current
        derived = derive((d for d in documents if d.paragraphs), writer, progress, language)
        if derived is None:
            raise BadInputError("the collection has no document with text")
        index = writer.publish(_with(derived, Manifest(FORMAT, "collection", [], {}), writer))
    return _built(index, old, Reading())


def _stop_at_loss(
    losses: Losses,
    settings: Settings,
    inventory: Inventory,
    writer: Writer,
    reading: Reading,
    progress: Progress,
) -> None:
    assert settings.before
    if not (loss := losses.refusal(settings.before)):
        return
    done = "Nothing was changed"
    if losses.made_private and inventory.store is not None:
        _publish(settings.before, losses.only_made_private(), settings, inventory, writer, progress)
        done = "Only the pages that were made private have been taken out"
    why = f" ({reading.dropped[0]})" if reading.dropped else ""
    raise BadInputError(
        f"this update would lose {loss}{why}. {done}. Is a drive not mounted? "
        "If the loss is meant, build with --accept-loss"
    )


def _publish(
    manifest: Manifest,
    files: Sequence[Held],
    settings: Settings,
    inventory: Inventory,
    writer: Writer,
    progress: Progress,
) -> Index:
    files = [held for held in files if not held.entry.is_barren]
    counts = Counter[str]()
    for held in files:
        counts[held.entry.source] += held.entry.documents
    is_same = [held.entry for held in files] == [held.entry for held in inventory.before]
    is_same &= all(held.is_stored for held in files)
    derived = _as_it_is(writer.current, manifest) if is_same else None
    derived = derived or derive(inventory.documents(files), writer, progress, settings.language)
    if not derived and (counts.total() or not settings.before):
        raise BadInputError(f"{settings.name}: the collection has no document with text")
    manifest = replace(
        _with(derived or _empty(writer, progress), manifest, writer),
        audience=settings.privacy.audience,
        source_documents=[counts[source] for source in manifest.sources],
        inventory=inventory.write(files),
    )
    writer.keep_privacy(settings.privacy)
    return writer.publish(manifest)


def _as_it_is(index: Index | None, wanted: Manifest) -> Derived | None:
    """The current version's own parts, if they are whole and were derived in the same way."""
    if not index or (old := index.manifest).code != wanted.code:
        return None
    if old.chosen_language == wanted.chosen_language:
        with suppress(UnusableIndexError):
            parts = {
                n: part for n, part in old.parts.items() if not part.method and index.arrays(n)
            }
            return Derived(parts, language=old.language, **vars(old.counts))
    return None


def _empty(writer: Writer, progress: Progress) -> Derived:
    derived = derive([EMPTY], writer, progress)
    assert derived
    return Derived(derived.parts, 0, 0, 0, 0, derived.language)


def _with(derived: Derived, manifest: Manifest, writer: Writer) -> Manifest:
    parts, stale = dict(derived.parts), []
    if writer.current:
        old = writer.current.manifest
        trained = {name: part for name, part in old.parts.items() if part.method}
        # A trained method numbers entities as its own version did, so it fits only the same parts.
        if all(old.parts.get(name) == part for name, part in parts.items()):
            parts |= {name: part for name, part in trained.items() if writer.is_intact(part)}
        stale = [*old.stale, *(part.method for name, part in trained.items() if name not in parts)]
    counts = Counts(derived.documents, derived.paragraphs, derived.links, derived.entities)
    stale = list(dict.fromkeys(stale))
    return replace(manifest, parts=parts, language=derived.language, counts=counts, stale=stale)


def _built(index: Index, old: Index | None, reading: Reading) -> Built:
    had = old.manifest.methods if old else []
    stale = [method for method in had if method not in index.manifest.methods]
    is_changed = not old or old.version != index.version
    return Built(index, reading, stale, is_changed, *vars(index.manifest.counts).values())
