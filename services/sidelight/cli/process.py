"""What every way of running `serve` has: its ports, its log, its signals and its readiness."""

import gc
import logging
import signal
from collections.abc import Sequence
from contextlib import ExitStack
from threading import Event as Flag

from sidelight.cli.options import open_index
from sidelight.cli.serve import Role, Serve
from sidelight.errors import UnusableIndexError
from sidelight.index.folder import HEAD, Index
from sidelight.runtime.listening import Listening, Tls
from sidelight.runtime.logs import log, start_logging
from sidelight.runtime.probes import Health, serving_probes
from sidelight.runtime.rpc import Service, serving_grpc
from sidelight.runtime.tokens import Tokens

GATEWAY_PORT, FIRST_PORT, FIRST_PROBE_PORT = 50051, 7051, 9051


class Process:
    """`stack` ends what it has started."""

    def __init__(self, options: Serve, stack: ExitStack) -> None:
        self.options, self.stack, role = options, stack, options.role
        self.tokens, self.health, self.stopping = Tokens(options.secret), Health(), Flag()
        files = options.tls_cert, options.tls_key, options.tls_ca
        self.listening = Listening(options.host, self.tokens, Tls(*files) if any(files) else None)
        port, probe_port = GATEWAY_PORT, None
        if role and role != Role.GATEWAY:
            port, probe_port = (
                first + list(Role).index(role) for first in (FIRST_PORT, FIRST_PROBE_PORT)
            )
        self.port = port if options.port is None else options.port
        self.listening.bind(self.port, "--port").close()  # a quick refusal, before any loading
        self.probe_port = probe_port if options.probe_port is None else options.probe_port
        if self.probe_port is not None:
            listener = self.listening.bind(self.probe_port, "--probe-port")
            self.probe_port = stack.enter_context(serving_probes(self.health, listener))
        start_logging(role or "all", options.log_level or ("info" if role else "warning"))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stopping.set())

    def serve_grpc(self, services: Sequence[Service], threads: int) -> int:
        serving = serving_grpc(services, self.listening, self.port, self.health, threads)
        return self.stack.enter_context(serving)

    def wait_for_index(self) -> Index:
        """A job may still be building it. One that is there and damaged is an error."""
        folder = self.options.index
        if folder and not (folder / HEAD).exists():
            log("waiting for the index to be built", logging.WARNING, folder=str(folder))
        while folder and not (folder / HEAD).exists():
            if self.stopping.wait(0.5):
                raise UnusableIndexError(f"{folder}: stopped before an index was built there")
        return open_index(folder)

    def ready(self, **fields: object) -> None:
        if not self.health.is_ready:
            gc.freeze()  # what is loaded stays, so no collection need pause to look through it
            gc.set_threshold(20_000)
            self.health.set_ready(True)
            log("ready", logging.INFO, probe_port=self.probe_port, **fields)
