"""Running servers follow their index: in one process, and on the cluster."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from threading import Event as Flag

import pytest

from editing import PATIENCE, assert_fresh, new_id, until
from library import Library
from processes import Cluster, Server, fetch
from sidelight.assistant.local import open_assistant
from sidelight.client import Client, LookupRequest, Status, SuggestRequest
from sidelight.index.folder import Index

FAILING = 'sidelight_index_failing{step="load"}'


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


@pytest.fixture(params=["one process", "cluster"])
def servers(request, library, tmp_path):
    """The gateway comes first. An idle draft soon leaves the worker's memory."""
    settings = {"index": library.folder, "keep_in_memory": 1, "log_level": "info"}
    if request.param == "cluster":
        broker, own = request.getfixturevalue("broker"), {"kafka_prefix": new_id()}
        cluster = Cluster(tmp_path, broker, kafka_partitions=2, stage_timeout=30, **own, **settings)
        running = list(cluster.services.values())
    else:
        running = [Server(tmp_path, **settings)]
    try:
        yield [server.wait_until_ready() for server in running]
    finally:
        assert {server.stop() for server in running} == {0}


@contextmanager
def at_work(client, text):
    """Asks and types without a break. Yields the editor, and fails on any incomplete answer."""
    statuses, done = set(), Flag()
    editor = client.edit(new_id(), text, on_update=lambda new: statuses.add(new.about.status))

    def work():
        for word in cycle(["nectar ", "of ", "wasps "]):
            editor.patch(len(editor.text), 0, word)
            statuses.add(client.suggest(SuggestRequest(text), PATIENCE).status)
            if done.wait(0.05):
                return

    with ThreadPoolExecutor() as threads:
        working = threads.submit(work)
        try:
            yield editor
        finally:
            done.set()
        working.result()
    assert statuses == {Status.COMPLETE} and editor.reconnections == 0


def shows(editor, version):
    def is_it(latest):
        return latest.about.version == version and latest.about.is_final

    return str(editor.wait(is_it, PATIENCE).response())


def maps_deleted_files(server):
    lines = Path(f"/proc/{server.child.pid}/maps").read_text().splitlines()
    return any(line.endswith(".npy (deleted)") for line in lines)


def test_servers_follow_the_index_and_drop_nothing(servers, library, monarch):
    gateway, first = servers[0], Index(library.folder).version
    with Client(gateway.address) as client:
        idle = client.edit(new_id(), monarch)
        idle.dismiss("Viceroy butterfly")
        assert "/milkweed.md" in shows(idle, first)
        assert fetch(gateway.http_port, "/read?id=milkweed.md")
        until(lambda: sum(s.metric("sidelight_drafts_in_memory") for s in servers) == 0)

        with at_work(client, monarch) as typist:
            library.add("Aardvark")
            library.publish_damaged("graph")
            until(lambda: gateway.metric(FAILING))
            assert "has changed" in gateway.output()
            assert idle.latest.about.version == first
            # Each build sweeps away a version that a server may be using or loading.
            for name in ("Aaron", "Abacus"):
                library.add(name)
                library.publish()
            library.delete("milkweed")
            last = library.publish()
            assert "/milkweed.md" not in shows(idle, last)
            until(lambda: fetch(gateway.http_port, "/read?id=milkweed.md") is None)

        fresh = open_assistant(library.folder, "cpu")
        assert_fresh(typist, fresh)
        assert_fresh(idle, fresh, ["Viceroy butterfly"])
        assert "/milkweed.md" not in str(client.lookup(LookupRequest(["Milkweed"], "milk")))
        assert gateway.metric(FAILING) == 0
        if Path("/proc").is_dir():
            until(lambda: not any(map(maps_deleted_files, servers)))
    lines = [json.loads(n) for s in servers for n in s.output().splitlines() if n.startswith("{")]
    assert {line["message"] for line in lines if line["level"] == "error"} == {
        "keeping the old index"
    }
