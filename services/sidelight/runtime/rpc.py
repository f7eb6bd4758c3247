"""Serves a plain object as a gRPC service, with dataclasses on its side."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, get_type_hints

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from sidelight import errors
from sidelight.runtime.deadline import deadline, time_left
from sidelight.runtime.listening import DRAIN_SECONDS, Listening
from sidelight.runtime.logs import REQUEST_ID_HEADER, log, log_fault, request_id
from sidelight.runtime.metrics import ERRORS, RPC_SECONDS
from sidelight.runtime.probes import Health
from sidelight.runtime.wire import decode, encode

LONGEST_CALL = 120.0  # seconds, for a caller that sets no deadline or a later one
LARGEST_MESSAGE = 1 << 30  # between stages, where one 4 MB line's spots take hundreds of megabytes
MOST_CALLS = 256  # running or waiting; more are refused at once
CONNECTION_AGE_MS = 60_000  # after which a stage's client looks its name up again, for new replicas
CODES: dict[type[errors.SidelightError], grpc.StatusCode] = {
    errors.TooLargeError: grpc.StatusCode.OUT_OF_RANGE,
    errors.BadInputError: grpc.StatusCode.INVALID_ARGUMENT,
    errors.StaleIndexError: grpc.StatusCode.ABORTED,
    errors.UnusableIndexError: grpc.StatusCode.FAILED_PRECONDITION,
    errors.DeadlineError: grpc.StatusCode.DEADLINE_EXCEEDED,
    errors.BusyError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.UnavailableError: grpc.StatusCode.UNAVAILABLE,
    errors.UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    errors.ForbiddenError: grpc.StatusCode.PERMISSION_DENIED,
    errors.InternalError: grpc.StatusCode.INTERNAL,
}
SERVER_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server would silently share the port and its drafts
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_time_ms", 30_000),
]
_COUNTED = {
    "RESOURCE_EXHAUSTED": "busy",
    "UNAUTHENTICATED": "denied",
    "PERMISSION_DENIED": "denied",
}


def code_of(error: errors.SidelightError) -> grpc.StatusCode:
    return next(code for kind, code in CODES.items() if isinstance(error, kind))


@contextmanager
def observed(method: str, headers: Mapping[str, Any], is_stream: bool = False) -> Iterator[None]:
    """Names, times and logs one call. Whatever goes wrong in it leaves as a SidelightError."""
    began, code = time.perf_counter(), "OK"
    with request_id(str(headers.get(REQUEST_ID_HEADER, ""))):
        try:
            yield
        except errors.SidelightError as error:
            code = code_of(error).name
            raise
        except Exception as error:
            code = "INTERNAL"
            raise errors.InternalError(log_fault(error)) from None
        finally:
            seconds = time.perf_counter() - began
            if code in _COUNTED:
                ERRORS.labels(_COUNTED[code]).inc()
            if not is_stream:
                RPC_SECONDS.labels(method, code).observe(seconds)
            level = logging.DEBUG if code == "OK" else logging.INFO
            log("call", level, method=method, code=code, ms=round(1000 * seconds, 1))


@dataclass(frozen=True)
class Service:
    """Each of the descriptor's methods is the object's method of that name, in lower case."""

    descriptor: ServiceDescriptor
    admit: Callable[[str], object]  # takes the authorization header, and raises to refuse
    find: Callable[[str], object]  # the object for a version of the index

    def handler(self, answer: Callable[..., Any]) -> grpc.GenericRpcHandler:
        """`answer` takes this service, a method, its message and the call's context."""
        handlers: dict[str, Any] = {
            method.name: grpc.unary_unary_rpc_method_handler(
                partial(answer, self, method), GetMessageClass(method.input_type).FromString
            )
            for method in self.descriptor.methods
        }
        return grpc.method_handlers_generic_handler(self.descriptor.full_name, handlers)

    def call(self, method: MethodDescriptor, message: Any) -> Any:
        time_left()
        return call(self.find(getattr(message, "version", "")), method, message)


def call(implementation: object, method: MethodDescriptor, message: Any) -> Any:
    function = getattr(implementation, method.name.lower())
    request = decode(message, _request_type(function.__func__))
    return encode(function(request), GetMessageClass(method.output_type))


@cache
def _request_type(function: Callable[..., Any]) -> Any:
    return get_type_hints(function)["request"]


def label_of(method: MethodDescriptor) -> str:
    return f"{method.containing_service.name}/{method.name}"


def add_health_and_reflection(server: Any, state: Health, names: Sequence[str]) -> None:
    state.names += names
    state.set_ready(state.is_ready)
    health_pb2_grpc.add_HealthServicer_to_server(state.servicer, server)
    listed = [*names, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(listed, server)


@contextmanager
def serving_grpc(
    services: Sequence[Service], listening: Listening, port: int, state: Health, threads: int
) -> Iterator[int]:
    """A threaded server, which answers short calls faster than asyncio's. Yields its port."""
    options = [
        *SERVER_OPTIONS,
        ("grpc.max_receive_message_length", LARGEST_MESSAGE),
        ("grpc.max_connection_age_ms", CONNECTION_AGE_MS),
    ]
    handlers = [service.handler(_answer) for service in services]
    server = grpc.server(ThreadPoolExecutor(threads), handlers, None, options, MOST_CALLS)
    add_health_and_reflection(server, state, [s.descriptor.full_name for s in services])
    port = listening.bind_grpc(server, port)
    server.start()
    try:
        yield port
    finally:
        state.set_ready(False)
        server.stop(DRAIN_SECONDS).wait()


def _answer(service: Service, method: MethodDescriptor, message: Any, context: Any) -> Any:
    headers = dict(context.invocation_metadata())
    try:
        with observed(label_of(method), headers):
            service.admit(headers.get("authorization", ""))
            with deadline(min(context.time_remaining(), LONGEST_CALL)):
                return service.call(method, message).SerializeToString()
    except errors.SidelightError as error:
        context.abort(code_of(error), str(error))
