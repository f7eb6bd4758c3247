"""Running servers follow their index: in one process, and on the cluster."""

import json
import time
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
from sidelight.errors import ForbiddenError
from sidelight.index.folder import Index
from sidelight.runtime.tokens import Grant, Tokens

FAILING = 'sidelight_index_failing{step="load"}'


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


@pytest.fixture(params=["one process", "cluster"])
def servers(request, library, tmp_path, monkeypatch):
    """The gateway comes first, and then the worker, whose memory an idle draft soon leaves."""
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")  # it prints each loop that it compiles or loads
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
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


def test_servers_are_warm_when_ready_and_follow_the_index_without_dropping_anything(
    servers, library, monarch
):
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
            callers = servers[:2]  # a stage keeps the old version for longer
            until(lambda: not any(map(maps_deleted_files, callers)))
    for server in servers:
        warming, _, serving = server.output().partition('"message": "ready"')
        assert server.role == "scorer" or "[cache]" in warming
        assert "[cache]" not in serving
    lines = [json.loads(n) for s in servers for n in s.output().splitlines() if n.startswith("{")]
    assert {line["message"] for line in lines if line["level"] == "error"} == {
        "keeping the old index"
    }


def test_a_server_follows_a_dropped_method_a_rollback_and_a_new_name(
    library, sidelight, monarch, tmp_path
):
    def methods_answer():
        return client.suggest(SuggestRequest(monarch, methods=["frequency"])).topics

    assert not sidelight("train", "frequency", "--index", library.folder).failure
    trained, tokens = Index(library.folder).version, Tokens("s" * 32)
    token = tokens.sign(Grant(time.time() + 3600, collection="notes", edit=("*",)))
    server = Server(tmp_path, index=library.folder, method="frequency", secret=tokens.secret)
    try:
        with Client(server.wait_until_ready().address, token) as client:
            editor = client.edit("d", monarch)
            library.add("Aardvark")
            shows(editor, library.publish())
            assert_fresh(editor, open_assistant(library.folder, "cpu"))
            assert "trained again" in server.output()

            assert not sidelight("rollback", "--index", library.folder).failure
            shows(editor, trained)
            assert client.suggest(SuggestRequest(monarch)).topics == methods_answer()

            renamed = library.publish(name="another")
            with pytest.raises(ForbiddenError):
                shows(editor, renamed)
            with pytest.raises(ForbiddenError):
                methods_answer()
    finally:
        assert server.stop() == 0
