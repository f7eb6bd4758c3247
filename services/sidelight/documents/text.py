"""Reads a text file, however it was saved."""

import sys
from pathlib import Path

from charset_normalizer import from_bytes

from sidelight.errors import BadInputError, TooLargeError

LARGEST_FILE = 16_000_000
# Among more code pages than these, a short file is often taken for the wrong one.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """The path `-` is standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            return decode(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise BadInputError(f"{name}: {error.strerror}") from None
    except BadInputError as error:
        raise type(error)(f"{name}: {error}") from None


def decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise TooLargeError(f"larger than {LARGEST_FILE:,} bytes")
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise BadInputError("binary, or not UTF-8, UTF-16 or Windows-1252 text")
    return str(match)
