"""Opens one of the SQLite files in the state folder. Each is private, and has a format number."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sidelight.errors import UnavailableError


def open_database(
    file: Path | None, format_number: int, schema: str, patience: float
) -> sqlite3.Connection:
    """`patience` is the seconds to wait for another process's lock."""
    if file and not file.exists():
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600)
    database = sqlite3.connect(file or ":memory:", timeout=patience, check_same_thread=False)
    if database.execute("PRAGMA user_version").fetchone()[0] > format_number:
        database.close()
        raise UnavailableError(f"{file}: a newer Sidelight wrote it")
    database.executescript(f"{schema} PRAGMA user_version = {format_number};")
    return database


@contextmanager
def naming_failures(file: Path | None) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", str(error))
        cause = "another server is using it" if "locked" in cause else cause
        raise UnavailableError(f"{file}: {cause}; choose a folder with --state") from None
