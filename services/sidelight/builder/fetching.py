"""Finds each source on this disk, downloading those that are on the web."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from sidelight.builder.derive import Progress
from sidelight.builder.settings import Settings
from sidelight.documents.sources.addresses import Address
from sidelight.documents.sources.downloads import Download
from sidelight.documents.sources.reading import Reading, Source
from sidelight.errors import BadInputError, UnavailableError
from sidelight.index.folder import DOWNLOADS


def fetch(
    settings: Settings, folder: Path, is_offline: bool, reading: Reading, progress: Progress
) -> list[Source]:
    """One that the index holds may be missing: whether that stops the build is judged later."""
    found: dict[str, Source] = {}
    for source in settings.sources:  # before any long download
        if isinstance(source, Source) and os.path.exists(source.path):
            found[source.name] = source
        elif isinstance(source, Source):
            if not (settings.before and source.name in settings.before.sources):
                raise BadInputError(f"{source.label}: no such file or folder")
            reading.notes.append(f"{source.label} is missing.")
    for source in settings.sources:
        if isinstance(source, Address):
            is_held = bool(settings.before and source.name in settings.before.sources)
            download = Download(source, folder.resolve() / DOWNLOADS)
            try:
                if not (is_offline and download.path):
                    _refresh(download, source, progress)
            except UnavailableError as error:
                if not (is_held and download.path):
                    raise
                reading.notes.append(f"{error}. The last download is used.")
            assert download.path
            found[source.name] = Source(source.name, download.path, source.name, source.public)
    return [found[source.name] for source in settings.sources if source.name in found]


def remove_other_downloads(folder: Path, sources: Sequence[Source]) -> None:
    for download in (folder.resolve() / DOWNLOADS).glob("*"):
        if not any(source.path.is_relative_to(download) for source in sources):
            shutil.rmtree(download, ignore_errors=True)


def _refresh(download: Download, address: Address, progress: Progress) -> None:
    if not address.request:
        cause = "the index keeps no credentials, so give the whole URL to download it again"
        raise UnavailableError(f"{address.name}: {cause}")
    download.refresh(progress)
