"""A stage as a service: its versions, its replicas, and its refusals."""

import socket
import struct
from contextlib import ExitStack
from threading import Thread

import grpc
import pytest

from editing import until
from processes import Server, fetch, free_port
from sidelight.builder.build import build
from sidelight.errors import BusyError, StaleIndexError
from sidelight.linker.api import SpotRequest
from sidelight.linker.linker import PhraseLinker
from sidelight.linker.remote import RemoteLinker
from sidelight.runtime import rpc
from sidelight.runtime.listening import Listening
from sidelight.runtime.probes import Health
from sidelight.runtime.remote import open_channel
from sidelight.v1.linker_pb2 import SpotRequest as SpotMessage
from sidelight.v1.linker_pb2_grpc import LinkerServiceStub

ASKED = SpotRequest([], ["Moth"])


def serving(find, host="127.0.0.1", port=0):
    service = rpc.Service(RemoteLinker.descriptor, str, find)
    return rpc.serving_grpc([service], Listening(host), port, Health(), 2)


def test_a_stage_waits_for_its_index_and_gives_each_version_its_own_numbers(write_notes, tmp_path):
    folder = tmp_path / "index"
    server = Server(tmp_path, "linker", index=folder)

    def number_in(version):
        return RemoteLinker(open_channel(server.address), version, patience=60).spot(ASKED).named[0]

    try:
        until(lambda: "waiting for the index" in server.output())
        assert fetch(server.probe_port, "/healthz") and not server.is_ready()
        old = build([write_notes({"moth.md": "Moths fly."})], folder).index.version
        server.wait_until_ready()
        new = build([write_notes({"ant.md": "Ants walk."})], folder).index.version
        assert [number_in(old), number_in(new), number_in(old)] == [0, 1, 0]
        with pytest.raises(StaleIndexError):
            number_in("another")
    finally:
        assert server.stop() == 0


def test_a_full_queue_is_resource_exhausted():
    def refuse(_version):
        raise BusyError("full")

    with serving(refuse) as port, pytest.raises(grpc.RpcError) as refused:
        LinkerServiceStub(open_channel(f"127.0.0.1:{port}")).Spot(SpotMessage())
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_client_spreads_its_calls_over_a_replica_that_comes_later(index, monkeypatch):
    monkeypatch.setattr(rpc, "CONNECTION_AGE_MS", 1000)
    linker, port, hosts, answered = PhraseLinker(index), free_port(), [], []
    with ExitStack() as stack:
        names = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        names.bind(("127.0.0.1", 0))
        Thread(target=_resolve, args=(names, hosts), daemon=True).start()

        def add_replica(host):
            stack.enter_context(serving(lambda _: answered.append(host) or linker, host, port))
            hosts.append(host)

        add_replica("127.0.0.1")
        address = f"dns://127.0.0.1:{names.getsockname()[1]}/linker.test:{port}"
        client = RemoteLinker(stack.enter_context(open_channel(address)), "", patience=60)
        client.spot(ASKED)
        add_replica("127.0.0.2")
        until(lambda: client.spot(ASKED) and answered[-4:].count("127.0.0.2") == 2)


def _resolve(names, hosts):
    """A name server that gives every name the hosts' addresses, as a headless Service does."""
    while True:
        try:
            query, sender = names.recvfrom(512)
            question = query[12 : query.index(0, 12) + 5]
            given = list(hosts) if question.endswith(b"\0\1\0\1") else []
            header = query[:2] + struct.pack(">5H", 0x8180, 1, len(given), 0, 0)
            answers = (
                struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(h) for h in given
            )
            names.sendto(header + question + b"".join(answers), sender)
        except OSError:
            return
