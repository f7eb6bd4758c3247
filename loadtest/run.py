"""Starts servers on this machine, loads them, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

from drafts import documents_in, draft_for
from interfaces import typed
from processes import Broker, Cluster, Process, Server
from sidelight.client import Client

# In each phase. The one process is taken to three times its capacity, and back.
TYPISTS = {
    "edit-cost": [],
    "one-process": [100, 100, 100, 300, 300, 100, 100],
    "cluster": [50, 50],
    "recompute": [2, 3, 4],
}
COLUMNS = (
    "typists | words/s | results/s | p50 ms | p95 ms | p99 ms | errors | cores | Locust's | MB"
)


@contextmanager
def running(is_cluster: bool, **settings: object) -> Iterator[tuple[str, list[Process]]]:
    """The gateway's address, and every process."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if is_cluster:
            broker = Broker(folder)
            stack.callback(broker.kill)
            cluster = Cluster(folder, broker, **settings)
            stack.callback(cluster.stop)
            services = cluster.wait_until_ready().services
            yield services["gateway"].address, [broker, *services.values()]
        else:
            server = Server(folder, **settings)
            stack.callback(server.stop)
            yield server.wait_until_ready().address, [server]


def load(name: str, address: str, servers: Sequence[Process], user: str, *phases: str) -> None:
    print(f"\n| {name}: {COLUMNS} |\n|{'---|' * (COLUMNS.count('|') + 1)}", flush=True)
    watched = [psutil.Process(server.child.pid) for server in servers]
    command = [sys.executable, Path(__file__).with_name("scenario.py"), address, user, *phases]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as locust:
        for line in locust.stdout:
            cores = sum(process.cpu_percent() for process in watched) / 100  # since the last line
            if line.strip():
                figures = json.loads(line)
                generator = figures.pop("generator_cores")
                # Without the index's pages, which are a cache that every process shares.
                memory = sum(m.rss - m.shared for m in (p.memory_info() for p in watched)) / 1e6
                cells = [
                    *(f"{v:.0f}" for v in figures.values()),
                    f"{cores:.2f}",
                    f"{generator:.2f}",
                ]
                print(f"| {' | '.join(cells)} | {memory:.0f} |", flush=True)
    if locust.returncode:
        sys.exit("Locust failed")


def edit_cost(address: str, source: str) -> None:
    """One writer types the same words at the end of a paragraph in the middle of each draft."""
    documents = documents_in(source)
    print("\n| words in the draft | first result, s | a word to its whole result, median ms |")
    print("|---|---|---|")
    for words in (500, 2000, 50_000):
        openings, seconds = [], []
        for number in range(5):
            text, prose = (
                draft_for(number, documents, words)[0],
                draft_for(number, documents, 500)[1],
            )
            with Client(address) as client:
                opening, each = typed(client, f"cost-{words}-{number}", text, prose.split()[:25])
            openings.append(opening)
            seconds += each
        first, each = statistics.median(openings), 1000 * statistics.median(seconds)
        print(f"| {words:,} | {first:.2f} | {each:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=TYPISTS)
    parser.add_argument("--index", help="by default, the sample's")
    parser.add_argument("--drafts", default="", help="documents to make the drafts from")
    parser.add_argument("--seconds", type=int, default=30, help="of each phase")
    parser.add_argument("--typists", type=int, nargs="+", help="in place of each scenario's own")
    given = parser.parse_args()
    os.environ["DRAFTS"] = given.drafts
    for name in given.only or TYPISTS:
        phases = [f"{count}:{given.seconds}" for count in given.typists or TYPISTS[name]]
        with running(name == "cluster", **{"index": given.index} if given.index else {}) as (
            address,
            servers,
        ):
            if name == "edit-cost":
                edit_cost(address, given.drafts)
            else:
                load(
                    name,
                    address,
                    servers,
                    "Recomputer" if name == "recompute" else "Typist",
                    *phases,
                )


if __name__ == "__main__":
    main()
