"""An assistant whose four stages are services."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.assistant import Assistant
from sidelight.assistant.stages import Stages
from sidelight.candidates.remote import RemoteCandidates
from sidelight.documents.language import language_named
from sidelight.errors import DeadlineError, UnavailableError
from sidelight.index.folder import Index
from sidelight.linker.remote import RemoteLinker
from sidelight.passages.remote import RemotePassages
from sidelight.runtime.listening import Tls
from sidelight.runtime.remote import PATIENCE, RemoteStage, RemoteVersions, open_channel
from sidelight.scorer.remote import RemoteScorer

REMOTES: dict[str, type[RemoteStage]] = {
    "linker": RemoteLinker,
    "candidates": RemoteCandidates,
    "scorer": RemoteScorer,
    "passages": RemotePassages,
}


class RemoteStages:
    """The connections, which outlast a version of the index."""

    def __init__(
        self,
        addresses: Mapping[str, str],
        token: Callable[[], str] = str,
        tls: Tls | None = None,
        patience: float = PATIENCE,
    ) -> None:
        self._channels = {name: open_channel(addresses[name], tls) for name in REMOTES}
        self._token, self._patience = token, patience

    def assistant(self, index: Index) -> Assistant:
        """It takes only the manifest from the index."""
        remotes: dict[str, Any] = {
            name: remote(self._channels[name], index.version, self._token, self._patience)
            for name, remote in REMOTES.items()
        }
        stages = Stages(**remotes, language=language_named(index.manifest.language))
        Assistant(stages.without(REMOTES), "").suggest(SuggestRequest("Compiles the loops."))
        return Assistant(stages, index.manifest.collection, licence=index.manifest.licence)

    def await_version(self, version: str) -> None:
        """Raises if a stage refuses it. One that is down will start on the newest anyway."""
        for channel in self._channels.values():
            with suppress(UnavailableError, DeadlineError):
                RemoteVersions(channel, self._token).load(version)
