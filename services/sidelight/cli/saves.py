"""Notices when a file has been saved.

It asks after the path, where a subscription would follow one file or folder. So it also works for
a save by renaming, a link, a folder that is replaced, and a network drive.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from time import sleep

from sidelight.documents.text import read_text
from sidelight.errors import BadInputError

INTERVAL = 0.1  # seconds
# Looks for which a file must stay as it is. Many editors remove or empty it before they write.
STEADY, STEADY_IF_EMPTY = 1, 10


def saves(
    file: Path, text_of: Callable[[Path], str] = read_text
) -> Iterator[str | BadInputError | None]:
    """At every look: its newly saved text, why that cannot be read, or None for no news."""
    seen, read, looks = _state(file), None, 0
    while True:
        sleep(INTERVAL)
        state = _state(file)
        seen, looks = state, looks + 1 if state == seen else 0
        if state == read or looks < (STEADY if state[0] else STEADY_IF_EMPTY):
            yield None
            continue
        news: str | BadInputError
        try:
            news = text_of(file)
        except BadInputError as error:
            news = error
        if _state(file) == state:
            read = state
            yield news


def _state(file: Path) -> tuple[int, ...]:
    """Its size first."""
    try:
        status = file.stat()
    except OSError:
        return (0,)
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
