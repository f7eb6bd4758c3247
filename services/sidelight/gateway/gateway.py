"""Runs the gateway's two ports on one asyncio loop, in a thread of its own."""

import asyncio
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event as Flag
from threading import Thread

import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

from sidelight.assistant.edition import CurrentAssistant, Editions
from sidelight.gateway.desk import Desk
from sidelight.gateway.grpc_server import make_grpc_server
from sidelight.gateway.http_server import ASSISTANT_SERVICE, LARGEST_BODY, api_routes, probe_routes
from sidelight.gateway.hub import Hub, Limits
from sidelight.gateway.origins import OwnSiteOnly
from sidelight.gateway.web.drafts import DraftsFolder
from sidelight.gateway.web.routes import WebEditor
from sidelight.runtime.listening import DRAIN_SECONDS, Listening
from sidelight.runtime.probes import PROBE_PATHS, Health
from sidelight.runtime.rpc import MOST_CALLS, Service
from sidelight.runtime.tokens import Grant
from sidelight.streaming.log import GatewayLog


@dataclass(frozen=True)
class Gateway:
    editions: Editions
    log: GatewayLog
    listening: Listening = field(default_factory=Listening)
    health: Health = field(default_factory=Health)
    limits: Limits = field(default_factory=Limits)
    hosts: Sequence[str] = ()
    origins: Sequence[str] = ()
    has_probe_port: bool = False
    stages: Sequence[Service] = ()  # that run in this process
    drafts: DraftsFolder | None = None  # for the web editor; without it, the browser keeps them

    @contextmanager
    def serving(self, port: int, http_port: int) -> Iterator[tuple[int, int]]:
        """Yields the two ports, which the system chooses for a 0."""
        started, stopping = Future[tuple[int, int]](), Flag()

        def run() -> None:
            try:
                uvloop.run(self._serve(port, http_port, started, stopping))
            except BaseException as error:
                started.set_exception(error)

        thread = Thread(target=run, daemon=True)
        thread.start()
        try:
            yield started.result()
        finally:
            self.health.set_ready(False)
            stopping.set()
            thread.join()

    async def _serve(
        self, port: int, http_port: int, started: Future[tuple[int, int]], stopping: Flag
    ) -> None:
        assistant = CurrentAssistant(self.editions)
        hub, desk = Hub(self.log, self._admit, self.limits), Desk()
        self.editions.on_move(hub.ask_again)
        service = Service(ASSISTANT_SERVICE, self._admit, lambda _version: assistant)
        grpc_server = make_grpc_server([service, *self.stages], hub, desk, self.health)
        port = self.listening.bind_grpc(grpc_server, port)
        listener = self.listening.bind(http_port, "--http-port")
        http_server = self._http_server(hub, desk)
        await grpc_server.start()
        serving = asyncio.create_task(http_server.serve([listener]))
        started.set_result((port, listener.getsockname()[1]))
        await asyncio.to_thread(stopping.wait)
        hub.close()
        http_server.should_exit = True
        await asyncio.gather(grpc_server.stop(DRAIN_SECONDS), serving)

    def _admit(self, authorization: str) -> Grant:
        grant = self.listening.tokens.verify(authorization)
        grant.require_collection(self.editions.current.assistant.collection)
        return grant

    def _http_server(self, hub: Hub, desk: Desk) -> uvicorn.Server:
        tls, probes = self.listening.tls, ["/healthz"] if self.has_probe_port else PROBE_PATHS
        routes = [
            *api_routes(self.editions, hub, desk, self._admit),
            *probe_routes(self.health, probes, self._admit),
            *WebEditor(self.editions, self.drafts).routes(self._admit),
        ]
        middleware = [
            Middleware(OwnSiteOnly, [self.listening.host, *self.hosts], self.origins),
            Middleware(CORSMiddleware, self.origins, ["GET", "POST"], ["authorization"]),
        ]
        settings = uvicorn.Config(
            Starlette(routes=routes, middleware=middleware),
            http="h11",  # which, unlike httptools, limits the size of the headers
            log_config=None,
            access_log=False,
            lifespan="off",
            limit_concurrency=self.limits.streams + MOST_CALLS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
            ws_max_size=LARGEST_BODY,
            ws_per_message_deflate=False,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        return uvicorn.Server(settings)
