"""Calls a gRPC service, with dataclasses on this side."""

import json
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass

from sidelight import errors
from sidelight.runtime.deadline import time_left
from sidelight.runtime.listening import Tls
from sidelight.runtime.logs import REQUEST_ID, REQUEST_ID_HEADER, log
from sidelight.runtime.metrics import ERRORS
from sidelight.runtime.rpc import CODES, LARGEST_MESSAGE, LONGEST_CALL
from sidelight.runtime.versions import LoadRequest, LoadResponse
from sidelight.runtime.wire import decode, encode
from sidelight.v1 import version_pb2

PATIENCE = 3.0  # seconds, for a stage to answer a call of ordinary size
PATIENCE_PER_BYTE = 1e-5
REST = 1.0  # seconds before a stage that was down is tried again
REPLICAS = 16  # calls go to each in turn, so that this many calls reach them all
_RETRY = {
    "maxAttempts": 2,
    "initialBackoff": "0.01s",
    "maxBackoff": "0.01s",
    "backoffMultiplier": 1,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
_STAGES = [
    {"service": f"sidelight.v1.{n}Service"} for n in ("Linker", "Candidates", "Scorer", "Passages")
]
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": _STAGES, "retryPolicy": _RETRY}],
}
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", LARGEST_MESSAGE),
    ("grpc.enable_http_proxy", 0),  # a draft goes to the server that was named, and to no proxy
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.keepalive_time_ms", 10_000),  # so that a hung replica is dropped
    ("grpc.keepalive_timeout_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 5000),
    ("grpc.http2.max_pings_without_data", 0),
]

Response = TypeVar("Response")


def open_channel(address: str, tls: Tls | None = None) -> grpc.Channel:
    """Calls go in turn to each address that the name has."""
    if tls:
        return grpc.secure_channel(address, tls.for_channel(), _CHANNEL_OPTIONS)
    return grpc.insecure_channel(address, _CHANNEL_OPTIONS)


def error_of(error: grpc.RpcError) -> errors.SidelightError:
    kinds = {code: kind for kind, code in CODES.items()}
    return kinds.get(error.code(), errors.UnavailableError)(error.details())


class Remote:
    """A call inherits the deadline and the id of the request in hand."""

    descriptor: ServiceDescriptor

    def __init__(self, channel: grpc.Channel, token: Callable[[], str] = str) -> None:
        self._channel, self._token = channel, token
        self._methods: dict[str, Any] = {
            method.name: channel.unary_unary(f"/{self.descriptor.full_name}/{method.name}")
            for method in self.descriptor.methods
        }
        self._fields: dict[str, str] = {}  # that every request carries

    def _call(self, name: str, request: object, shape: type[Response]) -> Response:
        method = self.descriptor.methods_by_name[name]
        message = encode(request, GetMessageClass(method.input_type), **self._fields)
        reply = self._exchange(name, message.SerializeToString(), request)
        return decode(GetMessageClass(method.output_type).FromString(reply), shape)

    def _exchange(self, name: str, message: bytes, request: object) -> bytes:
        return self._send(name, message, time_left() or LONGEST_CALL)

    def _send(self, name: str, message: bytes, timeout: float) -> bytes:
        try:
            return bytes(self._methods[name](message, timeout, self._headers()))
        except grpc.RpcError as error:
            raise error_of(error) from None

    def _headers(self) -> tuple[tuple[str, str], ...]:
        token = self._token()
        headers = (
            ("authorization", token and f"Bearer {token}"),
            (REQUEST_ID_HEADER, REQUEST_ID.get()),
        )
        return tuple(header for header in headers if header[1])


class RemoteVersions(Remote):
    descriptor = version_pb2.DESCRIPTOR.services_by_name["VersionService"]

    def load(self, version: str) -> None:
        for _ in range(REPLICAS):
            self._call("Load", LoadRequest(version), LoadResponse)


class RemoteStage(Remote):
    """While a stage is down, one call at a time waits for it, and the others go on without it."""

    def __init__(
        self,
        channel: grpc.Channel,
        version: str,
        token: Callable[[], str] = str,
        patience: float = PATIENCE,
    ) -> None:
        super().__init__(channel, token)
        self._fields, self._patience = {"version": version}, patience
        self._name = self.descriptor.name.removesuffix("Service").lower()
        self._next_try = 0.0  # while it is down

    def _extra_patience(self, request: Any) -> float:
        return 0

    def _exchange(self, name: str, message: bytes, request: object) -> bytes:
        patience = self._patience + PATIENCE_PER_BYTE * len(message) + self._extra_patience(request)
        # Half of the caller's time is kept for an answer without this stage.
        timeout = min(patience, (time_left() or LONGEST_CALL) / 2)
        if time.monotonic() < self._next_try:
            raise errors.StageDownError(self._name)
        if self._next_try:
            self._next_try = time.monotonic() + timeout + REST
        try:
            reply = self._send(name, message, timeout)
        except errors.BadInputError:
            self._next_try = 0
            raise
        except errors.SidelightError as error:
            ERRORS.labels("stage_down").inc()
            log("stage down", logging.WARNING, stage=self._name, cause=str(error)[:200])
            if isinstance(error, errors.StaleIndexError):  # the caller can catch up and ask again
                self._next_try = 0
                raise
            was_hurried = isinstance(error, errors.DeadlineError) and timeout < patience
            is_one_call = was_hurried or isinstance(error, errors.BusyError | errors.InternalError)
            self._next_try = 0 if is_one_call else time.monotonic() + REST
            raise errors.StageDownError(self._name) from None
        self._next_try = 0
        return reply
