"""Keeps an index up to date: when its sources change, a child process builds it again."""

import json
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event as Flag
from threading import Thread

import watchfiles

from sidelight.builder.build import watched_paths
from sidelight.builder.watched_update import Outcome
from sidelight.documents.sources.privacy import GIT_FILES, OBSIDIAN_FILE, is_hidden
from sidelight.errors import BadInputError, UnusableIndexError
from sidelight.index.folder import Index
from sidelight.runtime.logs import log
from sidelight.runtime.metrics import INDEX_FAILING

QUIET_MS, LONGEST_WAIT_MS = 300, 2000  # for a burst of changes to end
LOOK_AGAIN = 1.0  # seconds, for a source that has been replaced, mounted or added
NICENESS = 5
RULES = (*GIT_FILES, OBSIDIAN_FILE)  # hidden, but they say what is private

Places = dict[Path, object]  # each source that is there, and what no watch within it would report


@contextmanager
def watching(index: Index, ignored: Path) -> Iterator[None]:
    """`ignored` is a database that the server writes, with a journal whose name begins so."""
    if not watched_paths(index):
        raise BadInputError(f"--watch: {index.folder} was built from no local file or folder")
    watch = _Watch(index.folder.resolve(), ignored.resolve())
    del index  # or its files would stay mapped
    thread = Thread(target=watch.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        watch.stopping.set()
        thread.join()


class _Watch:
    def __init__(self, folder: Path, ignored: Path) -> None:
        self._folder, self._ignored, self.stopping = folder, ignored, Flag()
        self._refusal, self._polls = "", False

    def run(self) -> None:
        """Each new watch begins with an update, for what changed while nothing was watching."""
        while not self.stopping.is_set():
            places, is_new = self._places(), True
            try:
                for changes in self._changes(places):
                    # A source that is made anew may get the same inode, and is no longer watched.
                    if self._places() != places or any(Path(name) in places for _, name in changes):
                        break
                    if changes or is_new:
                        self._update()
                    is_new = False
            except (OSError, RuntimeError) as error:  # mostly the system's limit on watches
                if not self._polls and self._places() == places:
                    log("polling the sources", logging.WARNING, cause=str(error))
                    self._polls = True
                self.stopping.wait(LOOK_AGAIN)

    def _places(self) -> Places:
        places: Places = {}
        with suppress(UnusableIndexError):
            for source in watched_paths(Index(self._folder)):
                with suppress(OSError):
                    status = source.stat()
                    places[source] = status.st_dev, status.st_ino, _rules_above(source)
        return places

    def _changes(self, places: Places) -> Iterator[set[tuple[watchfiles.Change, str]]]:
        """Also an empty set now and then."""
        return watchfiles.watch(
            *places,
            watch_filter=partial(self._matters, places),
            debounce=LONGEST_WAIT_MS,
            step=QUIET_MS,
            stop_event=self.stopping,
            rust_timeout=int(1000 * LOOK_AGAIN),
            yield_on_timeout=True,
            force_polling=self._polls or None,
            poll_delay_ms=LONGEST_WAIT_MS,
            ignore_permission_denied=True,
        )

    def _matters(self, places: Places, _: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        if path.is_relative_to(self._folder) or name.startswith(str(self._ignored)):
            return False
        within = [path.relative_to(source) for source in places if path.is_relative_to(source)]
        is_shown = any(not any(map(is_hidden, each.parts)) for each in within)
        return is_shown or name.endswith(RULES)

    def _update(self) -> None:
        outcome = self._run_child()
        if outcome.refusal and outcome.refusal != self._refusal:
            log("the index was not updated", logging.WARNING, cause=outcome.refusal)
        if outcome.dropped:
            log("files are unreadable, and left the index", logging.WARNING, files=outcome.dropped)
        if outcome.stale:
            log("methods need training again", logging.WARNING, methods=outcome.stale)
        self._refusal = outcome.refusal
        INDEX_FAILING.labels("update").set(bool(outcome.refusal))

    def _run_child(self) -> Outcome:
        """In a process of its own, typing never waits for a build, and its memory is returned."""
        with subprocess.Popen(
            [sys.executable, "-P", "-m", Outcome.__module__, self._folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            process_group=0,  # with the processes that it starts
        ) as child:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, child.pid, NICENESS)
            while not self.stopping.is_set():
                with suppress(subprocess.TimeoutExpired):
                    printed, _ = child.communicate(timeout=0.2)
                    if child.returncode:
                        return Outcome(f"the build ended with status {child.returncode}")
                    return Outcome(**json.loads(printed.splitlines()[-1]))
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)  # a build publishes all or nothing
        return Outcome()


def _rules_above(source: Path) -> list[tuple[Path, float]]:
    """When those of an enclosing repository or vault last changed."""
    files = (folder / name for folder in source.parents for name in RULES)
    return [(file, file.stat().st_mtime) for file in files if os.path.isfile(file)]
