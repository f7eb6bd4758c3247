"""`sidelight build`"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sidelight.cli.terminal import printable, showing_progress

if TYPE_CHECKING:
    from sidelight.documents.sources.reading import Reading

MOST_LISTED = 20
DEFAULT_FOLDER = Path("sidelight-index")
FolderOption = Annotated[Path, Option("--index", envvar="SIDELIGHT_INDEX", help="An index folder.")]


def build(
    sources: Annotated[
        list[str] | None,
        Argument(
            help="Files, folders, archives, URLs, or wikipedia:LANG.",
            show_default="those of the last build",
        ),
    ] = None,
    index: FolderOption = DEFAULT_FOLDER,
    name: Annotated[
        str | None, Option(help="What to call the collection.", show_default="its folder")
    ] = None,
    licence: Annotated[str | None, Option(help="Of its text, to be named in quotations.")] = None,
    language: Annotated[
        str | None, Option(help="Overrides the detected language; auto detects it again.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Leave out these files or folders. Quote the pattern."),
    ] = None,
    forget_exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Forget an earlier --exclude.")
    ] = None,
    audience: Annotated[
        list[str] | None,
        Option(metavar="GROUP", help="Include the JSON Lines documents of this group; '' is none."),
    ] = None,
    accept_loss: Annotated[
        bool, Option("--accept-loss", help="Go on if a source or a fifth of the documents is gone.")
    ] = False,
) -> None:
    """Index a collection, or bring its index up to date. Sources and settings are remembered."""
    from sidelight.builder.build import build as build_index

    began = time.monotonic()
    with showing_progress() as progress:
        built = build_index(
            sources or (),
            index,
            progress,
            name=name,
            licence=licence,
            language=language,
            exclude=exclude or (),
            forget_exclude=forget_exclude or (),
            audience=audience,
            accept_loss=accept_loss,
        )
    reading, manifest = built.reading, built.index.manifest
    unchanged = f" ({reading.unchanged:,} unchanged)" if reading.unchanged else ""
    print(
        f"Read {counted(built.documents, 'document')} from {counted(reading.files, 'file')}"
        f"{unchanged}: {counted(built.paragraphs, 'paragraph')}, {counted(built.links, 'link')}, "
        f"{counted(built.entities, 'entity', 'entities')}."
    )
    for line in _omissions(reading):
        print(printable(line))
    print(f"Language: {manifest.language.capitalize()}.")
    if manifest.audience:
        print(printable(f"Includes the documents of these groups: {', '.join(manifest.audience)}."))
    if built.stale:
        print(f"These trained methods are stale, so run: sidelight train {' '.join(built.stale)}")
    if built.is_changed:
        print(f"Built {printable(str(index))} in {time.monotonic() - began:.0f} s.")
    else:
        print(f"{printable(str(index))} is up to date.")


def _omissions(reading: "Reading") -> Iterator[str]:
    from sidelight.documents.sources.reading import OTHER_FORMAT

    yield from (f"Dropped from the index: {cause}" for cause in reading.dropped)
    dropped = set(reading.dropped)
    skipped = [cause for cause in reading.skipped if cause not in dropped]
    yield from (f"Skipped {cause}" for cause in skipped[:MOST_LISTED])
    if more := len(skipped[MOST_LISTED:]) + reading.unlisted:
        yield f"Skipped {more:,} more."
    if kinds := reading.other_formats:
        commonest = ", ".join(kind for kind, _ in kinds.most_common(8))
        yield f"Skipped {counted(kinds.total(), 'file')} ({commonest}): {OTHER_FORMAT}"
    elif not reading.skipped:
        yield "Skipped nothing."
    if reading.withheld:
        yield f"Left out {reading.withheld:,} as private, excluded or generated."
    yield from reading.notes


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
