"""The gateway's gRPC port. It uses asyncio, because the threaded server needs a thread a stream."""

from collections.abc import AsyncIterable, AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from secrets import token_hex
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from sidelight.errors import SidelightError
from sidelight.gateway.desk import Desk
from sidelight.gateway.hub import Hub
from sidelight.runtime import rpc
from sidelight.runtime.probes import Health
from sidelight.runtime.rpc import Service, code_of, label_of, observed
from sidelight.streaming.events import focus_event
from sidelight.v1 import edit_pb2
from sidelight.v1.edit_pb2 import EditRequest, EditResponse, WatchRequest

EDIT_SERVICE = edit_pb2.DESCRIPTOR.services_by_name["EditService"]
LARGEST_REQUEST = 64_000_000  # bytes


def make_grpc_server(
    services: Sequence[Service], hub: Hub, desk: Desk, state: Health
) -> grpc.aio.Server:
    async def answer(service: Service, method: MethodDescriptor, message: Any, context: Any) -> Any:
        headers = dict(context.invocation_metadata())
        try:
            with observed(label_of(method), headers):
                service.admit(headers.get("authorization", ""))
                response = await desk.run(context.time_remaining(), service.call, method, message)
                return response.SerializeToString()
        except SidelightError as error:
            await context.abort(code_of(error), str(error))

    async def converse(name: str, requests: AsyncIterable[EditRequest], context: Any) -> None:
        headers = dict(context.invocation_metadata())
        try:
            with observed(f"{EDIT_SERVICE.name}/{name}", headers, is_stream=True):
                authorization = headers.get("authorization", "")
                async with aclosing(hub.converse(authorization, requests)) as responses:
                    async for response in responses:
                        await context.write(response)
        except SidelightError as error:
            await context.abort(code_of(error), str(error))

    async def edit(requests: AsyncIterable[EditRequest], context: Any) -> None:
        await converse("Edit", requests, context)

    async def watch(request: WatchRequest, context: Any) -> None:
        await converse("Watch", _as_requests(request), context)

    write = EditResponse.SerializeToString  # a WatchResponse has the same fields
    streams: dict[str, Any] = {
        "Edit": grpc.stream_stream_rpc_method_handler(edit, EditRequest.FromString, write),
        "Watch": grpc.unary_stream_rpc_method_handler(watch, WatchRequest.FromString, write),
    }
    handlers = [service.handler(answer) for service in services]
    handlers.append(grpc.method_handlers_generic_handler(EDIT_SERVICE.full_name, streams))
    options = [*rpc.SERVER_OPTIONS, ("grpc.max_receive_message_length", LARGEST_REQUEST)]
    server = grpc.aio.server(ThreadPoolExecutor(8), handlers, None, options)
    names = [service.descriptor.full_name for service in services]
    rpc.add_health_and_reflection(server, state, [*names, EDIT_SERVICE.full_name])
    return server


async def _as_requests(request: WatchRequest) -> AsyncIterator[EditRequest]:
    own = (token_hex(8), request.cursor) if request.HasField("cursor") else ("", None)
    yield EditRequest(events=[focus_event(request.document_id, *own)])
