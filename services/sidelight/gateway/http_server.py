"""The HTTP port: the assistant's calls, the edit stream as a WebSocket, and the reading pane."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import TypeVar

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from sidelight import errors
from sidelight.assistant.api import LONGEST_DRAFT
from sidelight.assistant.edition import CurrentAssistant, Editions
from sidelight.gateway.desk import Desk
from sidelight.gateway.hub import Admit, Hub
from sidelight.gateway.reading_pane import render
from sidelight.index.table import ABSENT
from sidelight.runtime.logs import REQUEST_ID, REQUEST_ID_HEADER
from sidelight.runtime.probes import Health
from sidelight.runtime.rpc import call, observed
from sidelight.runtime.wire import to_json
from sidelight.v1 import assistant_pb2
from sidelight.v1.edit_pb2 import EditRequest

ASSISTANT_SERVICE = assistant_pb2.DESCRIPTOR.services_by_name["AssistantService"]
LARGEST_BODY = 13 * LONGEST_DRAFT  # JSON may spell one code point in twelve bytes
SUBPROTOCOL = "sidelight.v1"
TOKEN_SUBPROTOCOL = "bearer."  # a browser's WebSocket can set no other header
STATUSES: dict[type[errors.SidelightError], int] = {
    errors.TooLargeError: 413,
    errors.BadInputError: 400,
    errors.UnauthenticatedError: 401,
    errors.ForbiddenError: 403,
    errors.BusyError: 429,
    errors.InternalError: 500,
    errors.UnusableIndexError: 503,
    errors.UnavailableError: 503,
    errors.DeadlineError: 504,
}

Endpoint = Callable[[Request], Awaitable[Response]]
Parsed = TypeVar("Parsed", bound=Message)


def status_of(error: errors.SidelightError) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind))


def guarded(name: str, endpoint: Endpoint, admit: Admit) -> Endpoint:
    """The endpoint finds the token's grant in `request.state.grant`."""

    async def answer(request: Request) -> Response:
        try:
            with observed(f"http/{name}", request.headers):
                request.state.grant = admit(request.headers.get("authorization", ""))
                response = await endpoint(request)
                response.headers[REQUEST_ID_HEADER] = REQUEST_ID.get()
                response.headers.setdefault("Cache-Control", "no-store")
                return response
        except errors.SidelightError as error:
            return JSONResponse({"error": str(error)}, status_of(error))

    return answer


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise errors.TooLargeError(f"the request is larger than {LARGEST_BODY:,} bytes")
    except ClientDisconnect:
        raise errors.BadInputError("the request broke off") from None
    return bytes(body)


def api_routes(editions: Editions, hub: Hub, desk: Desk, admit: Admit) -> list[BaseRoute]:
    assistant = CurrentAssistant(editions)

    def route(method: str) -> Route:
        descriptor = ASSISTANT_SERVICE.methods_by_name[method]

        def answer(body: bytes) -> Response:
            message = _parsed(body, GetMessageClass(descriptor.input_type)())
            response = to_json(call(assistant, descriptor, message))
            return Response(msgspec.json.encode(response), media_type="application/json")

        async def endpoint(request: Request) -> Response:
            return await desk.run(None, answer, await read_body(request))

        path = method.lower()
        return Route(f"/v1/{path}", guarded(path, endpoint, admit), methods=["POST"])

    async def read(request: Request) -> Response:
        store = editions.current.store
        number = store.find(request.query_params.get("id", ""))
        if number == ABSENT:
            return PlainTextResponse("The collection has no such document.\n", 404)
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        return HTMLResponse(render(store.document(number)), headers=policy)

    return [
        route("Suggest"),
        route("Lookup"),
        Route("/read", guarded("read", read, admit)),
        WebSocketRoute("/v1/edit", partial(_converse, hub)),
    ]


def probe_routes(state: Health, paths: Sequence[str], admit: Admit) -> list[BaseRoute]:
    async def page(request: Request) -> Response:
        status, kind, body = state.page(request.url.path)
        return Response(body, status, {"Content-Type": kind})

    metrics = guarded("metrics", page, admit)
    return [Route(path, metrics if path == "/metrics" else page) for path in paths]


async def _converse(hub: Hub, socket: WebSocket) -> None:
    """An error closes the socket with 4000 plus its HTTP status, and its message as the reason."""
    offered, authorization = socket.scope["subprotocols"], socket.headers.get("authorization", "")
    for name in (name for name in offered if name.startswith(TOKEN_SUBPROTOCOL)):
        authorization = f"Bearer {name.removeprefix(TOKEN_SUBPROTOCOL)}"
    await socket.accept(SUBPROTOCOL if SUBPROTOCOL in offered else None)

    async def requests() -> AsyncIterator[EditRequest]:
        while (message := await socket.receive())["type"] == "websocket.receive":
            yield _parsed(message.get("text") or message.get("bytes") or "", EditRequest())
            await asyncio.sleep(0)  # frames that are already here must not keep others waiting
        raise WebSocketDisconnect

    try:
        with observed("http/edit", socket.headers, is_stream=True), suppress(WebSocketDisconnect):
            async with aclosing(hub.converse(authorization, requests())) as responses:
                async for response in responses:
                    await socket.send_text(msgspec.json.encode(to_json(response)).decode())
    except errors.SidelightError as error:
        if socket.client_state == socket.application_state == WebSocketState.CONNECTED:
            with suppress(WebSocketDisconnect):
                reason = str(error).encode()[:120].decode(errors="ignore")
                await socket.close(4000 + status_of(error), reason)


def _parsed(body: bytes | str, message: Parsed) -> Parsed:
    try:
        return json_format.Parse(body, message)
    except (json_format.ParseError, UnicodeError) as error:
        raise errors.BadInputError(str(error).splitlines()[0][:300]) from None
