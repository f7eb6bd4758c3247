"""`sidelight rollback`"""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sidelight.cli.build import DEFAULT_FOLDER, MOST_LISTED, FolderOption, counted
from sidelight.cli.terminal import printable, showing_progress
from sidelight.errors import UnusableIndexError

if TYPE_CHECKING:
    from sidelight.index.folder import Index


def rollback(
    index: FolderOption = DEFAULT_FOLDER,
    discard: Annotated[
        bool, Option("--discard", help="Stay at this version, and delete the previous one.")
    ] = False,
) -> None:
    """Return an index to its previous version."""
    from sidelight.index.folder import read_head
    from sidelight.index.writer import writing

    read_head(index)  # so that a missing index is refused, and not begun
    with showing_progress() as progress, writing(index, progress) as writer:
        if discard:
            writer.discard_previous()
        else:
            left = _ids(writer.current)
            restored = writer.roll_back()
    if discard:
        print("The previous version is deleted.")
        return
    held = counted(restored.manifest.counts.documents, "document")
    print(f"Returned to version {restored.version}, with {held}. Another rollback undoes this.")
    if back := sorted(_ids(restored) - left):
        names = ", ".join(back[:MOST_LISTED]) + ", …" * (len(back) > MOST_LISTED)
        print(printable(f"This brings back {counted(len(back), 'document')}: {names}"))
    print(
        "Whatever was since deleted or made private can be read again, until the next "
        "`sidelight build` takes it out."
    )


def _ids(index: "Index | None") -> set[str]:
    from sidelight.index.store import Store

    if index:
        with suppress(UnusableIndexError):  # damage is one reason to roll back
            store = index.part("documents", Store)
            return {store.header(number).id for number in range(len(store))}
    return set()
