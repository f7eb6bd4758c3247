"""What a server answers from: one version of the index, and the assistant for it."""

from dataclasses import dataclass, replace
from functools import cached_property

from sidelight.assistant.api import LookupRequest, LookupResponse, SuggestRequest, SuggestResponse
from sidelight.assistant.assistant import Assistant
from sidelight.index.folder import Index
from sidelight.index.store import Store
from sidelight.runtime.versions import Versions


@dataclass(frozen=True, eq=False)
class Edition:
    index: Index
    assistant: Assistant

    @cached_property
    def timed(self) -> Assistant:
        """The same, with its calls to the stages in the metrics."""
        return replace(self.assistant, stages=self.assistant.stages.timed())

    @cached_property
    def store(self) -> Store:
        return self.index.part("documents", Store)


Editions = Versions[Edition]


@dataclass(frozen=True)
class CurrentAssistant:
    """Each call is answered wholly from one version."""

    editions: Editions

    def suggest(self, request: SuggestRequest) -> SuggestResponse:
        return self.editions.ask(lambda edition: edition.timed.suggest(request))

    def lookup(self, request: LookupRequest) -> LookupResponse:
        return self.editions.ask(lambda edition: edition.timed.lookup(request))
