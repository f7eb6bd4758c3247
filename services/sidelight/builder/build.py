"""A build: read the sources, derive each stage's part, and publish them as one version."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sidelight.builder.derive import Progress, derive
from sidelight.documents.model import Document
from sidelight.documents.sources import Reading, read_sources
from sidelight.errors import BadInputError
from sidelight.index.folder import FORMAT, Index, Manifest, SourceFile
from sidelight.index.writer import writing


@dataclass(frozen=True)
class Built:
    index: Index
    reading: Reading
    stale: list[str]  # methods that were trained on the previous version, and are not in this one
    documents: int
    paragraphs: int
    links: int
    entities: int


def silent(_step: str) -> None:
    """Shows no progress."""


def build(
    sources: Sequence[Path],
    folder: Path,
    progress: Progress = silent,
    name: str = "",
    licence: str = "",
) -> Built:
    reading = Reading()
    documents = read_sources(sources, reading)
    return build_documents(documents, folder, progress, sources, reading, name, licence)


def update(folder: Path, progress: Progress = silent) -> Built:
    """Builds again from the sources and settings that the index remembers."""
    index = Index(folder)
    manifest = index.manifest
    return build(watched_paths(index), folder, progress, manifest.collection, manifest.licence)


def watched_paths(index: Index) -> list[Path]:
    """Its local sources."""
    return [Path(source) for source in index.manifest.sources]


def build_documents(
    documents: Iterable[Document],
    folder: Path,
    progress: Progress = silent,
    sources: Sequence[Path] = (),
    reading: Reading | None = None,
    name: str = "",
    licence: str = "",
) -> Built:
    reading = reading or Reading()
    with writing(folder) as writer:
        derived = derive(_with_text(documents, reading, progress), writer, progress)
        if derived is None:
            cause = f" ({reading.skipped[0]})" if reading.skipped else ""
            named = ", ".join(map(str, sources))
            raise BadInputError(f"{named}: the collection has no document with text{cause}")
        parts = derived.parts
        before = writer.current.manifest.parts if writer.current else {}
        trained = {name: part for name, part in before.items() if name not in parts}
        # A trained method numbers entities as its own version did, so it fits only the same parts.
        if all(before.get(name) == part for name, part in parts.items()):
            parts |= {name: part for name, part in trained.items() if writer.is_intact(part)}
        stale = dict.fromkeys(
            part.settings["method"] for name, part in trained.items() if name not in parts
        )
        files = [
            SourceFile(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns)
            for path in reading.files
        ]
        places = [str(source.resolve()) for source in sources]
        name = name or _name_of(sources)
        manifest = Manifest(FORMAT, name, places, files, parts, licence, derived.language)
        index = writer.publish(manifest)
    counts = derived.documents, derived.paragraphs, derived.links, derived.entities
    return Built(index, reading, list(stale), *counts)


def _with_text(
    documents: Iterable[Document], reading: Reading, progress: Progress
) -> Iterator[Document]:
    for number, document in enumerate(documents):
        if number % 500 == 0:
            progress(f"Reading documents ({number:,})")
        if document.paragraphs:
            yield document
        else:
            reading.skipped.append(f"{document.id}: no text")


def _name_of(sources: Sequence[Path]) -> str:
    """One source gives its own name, and several the name of their folder."""
    if not sources:
        return "collection"
    first = sources[0].resolve()
    return first.parent.name if len(sources) > 1 else first.name
