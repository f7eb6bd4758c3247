"""What each kind of server loads from a version of the index. Each imports only what it needs."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sidelight.index.folder import Index
from sidelight.index.methods import part_of
from sidelight.runtime.logs import log

if TYPE_CHECKING:
    from sidelight.assistant.edition import Edition
    from sidelight.assistant.remote import RemoteStages


@dataclass(frozen=True)
class Stage:
    module: str
    kind: str
    takes_device: bool
    threads: int  # a torch model's callers mostly wait in its queue

    def load(self, device: str, index: Index) -> object:
        shape: Callable[..., Any] = getattr(import_module(f"sidelight.{self.module}"), self.kind)
        stage = shape(index, device) if self.takes_device else shape(index)
        stage.warm_up()
        return stage


STAGES = {
    "linker": Stage("linker.linker", "PhraseLinker", False, 8),
    "candidates": Stage("candidates.search", "CollectionSearch", False, 8),
    "scorer": Stage("scorer.scorer", "NetworkScorer", True, 96),
    "passages": Stage("passages.search", "PassageSearch", True, 16),
}


class Loader:
    """Loads the editions of a server that begins with the version `first`."""

    def __init__(self, first: Index, methods: list[str] | None) -> None:
        self._first, self._methods = first.version, methods or []
        self._trained = [name for name in self._methods if first.has(part_of(name))]

    def local(self, device: str, index: Index) -> "Edition":
        from sidelight.assistant.edition import Edition
        from sidelight.assistant.local import open_assistant, warm_up
        from sidelight.assistant.rehearsal import rehearse

        edition = Edition(index, open_assistant(index, device, self._methods_in(index)))
        warm_up(edition.assistant, edition.store)
        rehearse(edition.assistant, edition.store)
        return edition

    def remote(self, stages: "RemoteStages", quotes: bool, index: Index) -> "Edition":
        """`quotes` says that the reading pane will need the documents."""
        from sidelight.assistant.edition import Edition

        edition = Edition(index, replace(stages.assistant(index), methods=self._methods_in(index)))
        if quotes:
            edition.store.find("any")  # maps them, finds any damage, and compiles the search
        if index.version != self._first:  # with nothing older to go on with, any answer is better
            stages.await_version(index.version)
        return edition

    def _methods_in(self, index: Index) -> list[str]:
        """A build can drop a trained method. That must not keep a deleted page in the answers."""
        stale = [name for name in self._trained if not index.has(part_of(name))]
        if stale:
            log("using the default until these are trained again", logging.WARNING, methods=stale)
        return [name for name in self._methods if name not in stale]
