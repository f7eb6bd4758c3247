"""What a file's name says about its subject."""

from pathlib import PurePath

import regex

UNTELLING = regex.compile(
    r"(?:untitled|new|my|draft|notes?|index|readme|text|doc|document|file|scratch|te?mp|test"
    r"|copy|final|stdin|v?\d+|[\W_])*+",
    regex.IGNORECASE,
)
POST_DATE = regex.compile(r"^\d{4}-\d\d-\d\d-(?=\p{L})")  # Jekyll
EXPORT_ID = regex.compile(r" [\da-f]{32}$")  # Notion


def title_from_name(path: PurePath) -> str:
    """'monarch-butterfly.md' tells its subject. 'Untitled 2.md' and '2024-05-01.md' do not."""
    stem = EXPORT_ID.sub("", POST_DATE.sub("", path.stem))
    words = stem if " " in stem else regex.sub(r"[-_]+", " ", stem).strip()
    return "" if UNTELLING.fullmatch(words) else words[0].upper() + words[1:]
