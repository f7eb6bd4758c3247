"""Follows an index's folder: loads each version that is published there, and lets old ones go."""

import gc
import logging
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event as Flag
from threading import RLock, Thread
from typing import Generic, TypeVar

from sidelight.errors import SidelightError, StaleIndexError, UnavailableError, UnusableIndexError
from sidelight.index.folder import Index, read_head
from sidelight.runtime.listening import DRAIN_SECONDS
from sidelight.runtime.logs import log, log_fault
from sidelight.runtime.metrics import INDEX_FAILING

POLL = 0.25  # seconds; a shared volume reports no changes
RETRY = 30.0  # seconds before a version that would not load is tried again
OPEN_FILES = 10_240  # the most that macOS allows

Loaded = TypeVar("Loaded")
Answer = TypeVar("Answer")


class Versions(Generic[Loaded]):
    """What `load` makes of the current version, and of at most one other that callers name."""

    current: Loaded

    def __init__(self, load: Callable[[Index], Loaded], linger: float = 2) -> None:
        """`linger` is the seconds without a call after which the other version is let go."""
        self._load, self._linger, self._loading = load, linger, RLock()
        self._folder: Path | None = None
        self.version, self._held = "", dict[str, Loaded]()
        self._called: dict[str, float] = {}  # when each version was last asked for
        self._moved_at = 0.0
        self._failure = ("", 0.0, "")  # the last: its version, time and cause
        self._complaint, self._has_garbage = "", False
        self._listeners: list[Callable[[], None]] = []
        self._closed, self._follower = Flag(), Thread(target=self._follow, daemon=True)

    def start(self, index: Index) -> None:
        """Raises if this first version does not load. Later ones load on a thread."""
        _allow_open_files()
        self.current = self._held[index.version] = self._load(index)
        self.version, self._folder = index.version, index.folder
        self._follower.start()

    def close(self) -> None:
        self._closed.set()
        if self._folder:
            self._follower.join(DRAIN_SECONDS)

    def on_move(self, listener: Callable[[], None]) -> None:
        """It is called on another thread, once `current` is the new version."""
        self._listeners.append(listener)

    def ask(self, question: Callable[[Loaded], Answer]) -> Answer:
        """Of the current version, or of a newer one if builds have deleted that meanwhile."""
        while True:
            loaded = self.current
            try:
                return question(loaded)
            except UnusableIndexError:
                self.catch_up()
                if self.current is loaded:
                    raise

    def find(self, version: str) -> Loaded:
        """Entity numbers differ between versions, so a stage's callers each name their own."""
        if not self._folder:
            raise UnavailableError("the service is starting")
        if (loaded := self._held.get(version)) is None:
            self._require_published(version)
            with self._loading:
                loaded = self._hold(version)
        self._called[version] = time.monotonic()
        return loaded

    def catch_up(self) -> None:
        """If the published version does not load, it says so, and the one that it has goes on."""
        assert self._folder
        with self._loading:
            complaint = ""
            try:
                if (version := read_head(self._folder).current) != self.version:
                    self._move_to(version)
            except StaleIndexError:  # builds have overtaken it while it loaded
                self.catch_up()
                return
            except (SidelightError, OSError) as error:
                complaint = str(error)
            if complaint and complaint != self._complaint:
                log("keeping the old index", logging.ERROR, version=self.version, cause=complaint)
            self._complaint = complaint
            INDEX_FAILING.labels("load").set(bool(complaint))

    def _follow(self) -> None:
        while not self._closed.wait(POLL):
            self.catch_up()
            with self._loading:
                self._let_go()
            if self._has_garbage:
                self._has_garbage = False
                _collect()

    def _move_to(self, version: str) -> None:
        self.current = self._hold(version)
        self.version, self._moved_at = version, time.monotonic()
        log("moved to a new index", version=version)
        for listener in self._listeners:
            listener()

    def _hold(self, version: str) -> Loaded:
        assert self._folder
        if version in self._held:
            return self._held[version]
        failed, when, cause = self._failure
        if version != failed or time.monotonic() - when > RETRY:
            try:
                return self._held.setdefault(version, self._load(Index(self._folder, version)))
            except Exception as error:
                self._require_published(version)
                cause = str(error) if isinstance(error, SidelightError) else log_fault(error)
                self._failure = version, time.monotonic(), cause
        raise UnusableIndexError(cause)

    def _require_published(self, version: str) -> None:
        assert self._folder
        head = read_head(self._folder)
        if not version or version not in (head.current, head.previous):
            raise StaleIndexError(f"this service's index is at version {head.current}")

    def _let_go(self) -> None:
        """Beside the current version, it keeps the one that was called last, for a while."""
        others = sorted((self._called.get(v, 0), v) for v in self._held if v != self.version)
        for place, (called, version) in enumerate(reversed(others)):
            if place or time.monotonic() - max(called, self._moved_at) > self._linger:
                del self._held[version]
                self._called.pop(version, None)
                self._has_garbage = True


@dataclass(frozen=True)
class LoadRequest:
    version: str


@dataclass(frozen=True)
class LoadResponse:
    pass


@dataclass(frozen=True)
class VersionService:
    versions: Versions[object]

    def load(self, request: LoadRequest) -> LoadResponse:
        self.versions.find(request.version)
        return LoadResponse()


def _allow_open_files() -> None:
    """Each mapped array keeps one open, so that two versions pass macOS's default of 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _collect() -> None:
    """A stage has cycles, and a server freezes what it has loaded."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
