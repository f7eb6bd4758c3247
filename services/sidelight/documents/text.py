"""Reads a text file, however it was saved."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from sidelight.errors import BadInputError, TooLargeError

LARGEST_FILE = 16_000_000


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Valid Unicode is taken at its word: a guess by statistics mistakes "→" for "â†’"."""
    if len(data) > LARGEST_FILE:
        raise TooLargeError(f"larger than {LARGEST_FILE:,} bytes")
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode(json.detect_encoding(data))):
            return text
    match = from_bytes(data, cp_isolation=[legacy], preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise BadInputError("binary, or not UTF-8, UTF-16 or Windows-1252 text")
    return str(match)


def read_text(path: Path, read: Callable[[bytes], str] = decode, most: int = LARGEST_FILE) -> str:
    """The path `-` is standard input. `read` must refuse more than `most` bytes."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            return read(file.read(most + 1))
    except OSError as error:
        raise BadInputError(f"{name}: {error.strerror}") from None
    except BadInputError as error:
        raise type(error)(f"{name}: {error}") from None
