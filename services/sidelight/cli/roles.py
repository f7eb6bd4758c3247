"""Puts together what `serve` runs. A role imports only what it needs."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sidelight.cli.loading import STAGES, Loader
from sidelight.cli.options import default_state, open_index
from sidelight.cli.process import Process
from sidelight.cli.serve import Role, Serve
from sidelight.runtime.listening import Tls
from sidelight.runtime.rpc import Service
from sidelight.runtime.versions import Versions, VersionService

if TYPE_CHECKING:
    from sidelight.assistant.edition import Editions
    from sidelight.gateway.gateway import Gateway
    from sidelight.gateway.web.drafts import DraftsFolder
    from sidelight.streaming.kafka_topics import Kafka
    from sidelight.streaming.log import GatewayLog, WorkerLog
    from sidelight.streaming.store import DraftStore
    from sidelight.streaming.worker import Worker

WORKER_THREADS = 4  # in a cluster they mostly wait for stages; in one process, one is fastest
STAGE_LINGER = 30.0  # seconds; its callers move only when the slowest stage has


def run(options: Serve) -> None:
    with ExitStack() as stack:
        roles = {None: _run_everything, Role.GATEWAY: _run_gateway, Role.WORKER: _run_worker}
        roles.get(options.role, _run_stage)(Process(options, stack))


def _run_everything(process: Process) -> None:
    from sidelight.gateway.web.drafts import DraftsFolder, default_folder
    from sidelight.streaming.log import MemoryLog

    options, index = process.options, open_index(process.options.index)
    drafts = DraftsFolder(options.drafts or default_folder())
    file = (options.state or default_state(index)) / "drafts.sqlite"
    store = _draft_store(process, file)
    editions = Versions(partial(Loader(index, options.method).local, options.device))
    process.stack.enter_context(closing(editions)).start(index)
    if options.watch:
        from sidelight.builder.watching import watching

        process.stack.enter_context(watching(index, ignored=file))
    del index  # or its files would stay mapped after the server has moved on

    def stage(name: str, version: str) -> object:
        return getattr(editions.find(version).assistant.stages, name)

    edits = MemoryLog(store.last_offset())
    worker = _worker(process, edits, store, editions, threads=1)
    stages = [_service(process, name, partial(stage, name)) for name in STAGES]
    gateway = replace(_gateway(process, editions, edits, drafts), stages=stages)
    with gateway.serving(process.port, options.http_port) as (port, http_port):
        process.ready(port=port, http_port=http_port)
        scheme = "https" if options.tls_cert else "http"
        grpc, http = map(process.listening.address, (port, http_port))
        print(
            f"Serving gRPC on {grpc} and HTTP on {scheme}://{http}. Ctrl-C stops it.",
            f"Write in the editor at {scheme}://{http}/",
            f"Its drafts are Markdown files in {drafts.path}",
            sep="\n",
            flush=True,
        )
        worker.run(process.stopping)
    worker.finish()


def _run_stage(process: Process) -> None:
    name = str(process.options.role)
    versions = Versions(partial(STAGES[name].load, process.options.device), STAGE_LINGER)
    process.stack.enter_context(closing(versions))
    services = [
        _service(process, name, versions.find),
        _service(process, "version", lambda _version: VersionService(versions)),
    ]
    port = process.serve_grpc(services, STAGES[name].threads)
    versions.start(process.wait_for_index())
    process.ready(port=port, version=versions.version)
    process.stopping.wait()


def _run_worker(process: Process) -> None:
    from sidelight.streaming.kafka_topics import patiently
    from sidelight.streaming.kafka_worker import KafkaWorkerLog

    kafka, port = _kafka(process.options), process.serve_grpc([], 2)
    editions = _remote_editions(process)
    state = process.options.state or default_state(editions.current.index)
    store = _draft_store(process, state / f"worker-{process.port}.sqlite")
    connect = partial(KafkaWorkerLog, kafka, store, process.stopping)
    edits = process.stack.enter_context(closing(patiently("connecting", process.stopping, connect)))
    worker = _worker(process, edits, store, editions, WORKER_THREADS)
    worker.run(process.stopping, lambda: process.ready(port=port, version=editions.version))
    process.health.set_ready(False)
    worker.finish()


def _run_gateway(process: Process) -> None:
    from sidelight.gateway.web.drafts import DraftsFolder
    from sidelight.streaming.kafka_gateway import KafkaGatewayLog
    from sidelight.streaming.kafka_topics import patiently

    options = process.options
    # A pod's disk does not last, and its replicas do not share it.
    drafts = DraftsFolder(options.drafts) if options.drafts else None
    connect, editions = partial(KafkaGatewayLog, _kafka(options)), _remote_editions(process)
    edits = process.stack.enter_context(closing(patiently("connecting", process.stopping, connect)))
    gateway = _gateway(process, editions, edits, drafts)
    with gateway.serving(process.port, options.http_port) as (port, http_port):
        process.ready(port=port, http_port=http_port, version=editions.version)
        process.stopping.wait()


def _service(process: Process, name: str, find: Callable[[str], object]) -> Service:
    (descriptor,) = import_module(f"sidelight.v1.{name}_pb2").DESCRIPTOR.services_by_name.values()
    return Service(descriptor, lambda header: process.tokens.verify(header).require_service(), find)


def _remote_editions(process: Process) -> "Editions":
    from sidelight.assistant.remote import RemoteStages

    options, index = process.options, process.wait_for_index()
    addresses = {name: getattr(options, name) for name in STAGES}
    token = partial(process.tokens.for_service, str(options.role))
    stages = RemoteStages(addresses, token, process.listening.tls, options.stage_timeout)
    loader = Loader(index, options.method)
    editions = Versions(partial(loader.remote, stages, options.role == Role.GATEWAY))
    process.stack.enter_context(closing(editions)).start(index)
    return editions


def _draft_store(process: Process, file: Path) -> "DraftStore":
    from sidelight.streaming.store import DraftStore

    return process.stack.enter_context(closing(DraftStore(file)))


def _worker(
    process: Process, edits: "WorkerLog", store: "DraftStore", editions: "Editions", threads: int
) -> "Worker":
    from sidelight.streaming.worker import Lifetimes, Worker

    lifetimes = Lifetimes(process.options.keep_in_memory, process.options.keep_text)
    return Worker(edits, store, editions, lifetimes, threads)


def _gateway(
    process: Process, editions: "Editions", edits: "GatewayLog", drafts: "DraftsFolder | None"
) -> "Gateway":
    from sidelight.gateway.gateway import Gateway
    from sidelight.gateway.hub import Limits

    options = process.options
    return Gateway(
        editions,
        edits,
        process.listening,
        process.health,
        Limits(options.max_streams, options.max_edit_rate),
        options.allow_host or (),
        options.allow_origin or (),
        has_probe_port=process.probe_port is not None,
        drafts=drafts,
    )


def _kafka(options: Serve) -> "Kafka":
    from sidelight.streaming.kafka_topics import Kafka

    files = options.kafka_cert, options.kafka_key, options.kafka_ca
    return Kafka(
        options.kafka,
        options.kafka_prefix,
        options.kafka_partitions,
        options.kafka_replicas,
        options.kafka_retention,
        Tls(*files) if options.kafka_tls or any(files) else None,
        options.kafka_sasl.upper(),
        options.kafka_user,
        options.kafka_password,
    )
