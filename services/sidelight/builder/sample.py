"""The index of the sample collection, built on first use and kept in the user's cache."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
import xxhash

from sidelight.builder.digests import PACKAGE, code_digest
from sidelight.errors import UnusableIndexError
from sidelight.index.folder import Index

COLLECTION = PACKAGE / "sample" / "collection"
EXAMPLE_DRAFT = PACKAGE / "sample" / "example-draft.md"


def sample_index(progress: Callable[[str], None]) -> Index:
    folder = platformdirs.user_cache_path("sidelight") / f"sample-{_fingerprint()}"
    with suppress(UnusableIndexError):
        index = Index(folder)
        for part in index.manifest.parts:
            index.arrays(part)
        return index
    from sidelight.builder.build import build  # slow to import, and needed only once

    return build([COLLECTION], folder, progress, name="sample").index


def _fingerprint() -> str:
    """Of this installation: other articles or other code would give another index."""
    articles = map(Path.read_bytes, sorted(COLLECTION.rglob("*.md")))
    return xxhash.xxh3_64_hexdigest(b"".join([bytes(PACKAGE), code_digest().encode(), *articles]))
