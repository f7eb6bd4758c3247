"""What a second replica of each stage adds to a machine's memory. For Linux."""

from contextlib import ExitStack
from pathlib import Path

import psutil

from memory import mebibytes
from processes import STAGES, Server
from tables import heading, row


def least_shared(index: Path, scratch: Path) -> float:
    """Of the index's pages that a second replica holds, the share that it does not hold alone."""
    shares = []
    columns = "First: private", "Second: private", "its index pages", "of which shared"
    heading("Replicas, once ready: MiB", *columns)
    for role in STAGES:
        with ExitStack() as stack:
            servers = [Server(scratch, role, f"{role}-{n}", index=index) for n in (1, 2)]
            for server in servers:
                stack.callback(server.stop)
            ready = [server.wait_until_ready() for server in servers]
            first, second = (mebibytes(server, index) for server in ready)
            maps = psutil.Process(ready[1].child.pid).memory_maps()
            maps = [each for each in maps if each.path.startswith(str(index))]
            held = sum(each.rss for each in maps)
            shared = sum(each.shared_clean + each.shared_dirty for each in maps)
        shares += [shared / held] if held else []  # the scorer has no part of its own
        row(role, first["private"], second["private"], round(held / 2**20), round(shared / 2**20))
    return min(shares, default=0)
