"""Runs a command, and measures its time and the memory of all its processes."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

import psutil

SIDELIGHT = [sys.executable, "-m", "sidelight"]


@dataclass
class Measured:
    seconds: float = 0
    gigabytes: float = 0  # the peak. Mapped files count, and a shared page counts in each process.
    out: str = ""
    err: str = ""


def measure(*command: object) -> Measured:
    """A failure ends the benchmark."""
    result, ended = Measured(), Event()

    def watch(root: psutil.Process) -> None:
        while not ended.wait(0.2):
            with suppress(psutil.NoSuchProcess):
                tree = [root, *root.children(recursive=True)]
                now = sum(process.memory_info().rss for process in tree) / 1e9
                result.gigabytes = max(result.gigabytes, now)

    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err)
        watcher = Thread(target=watch, args=[psutil.Process(child.pid)], daemon=True)
        watcher.start()
        failed = child.wait()
        result.seconds = time.perf_counter() - began
        ended.set()
        watcher.join()
        for file in (out, err):
            file.seek(0)
        result.out, result.err = out.read(), err.read()
    if failed:
        sys.exit(f"{' '.join(child.args)} failed:\n{result.err[-3000:]}")
    return result
