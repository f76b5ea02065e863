"""The channel to one server or to several replicas: security, deadlines and retries."""

import json
import random
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import grpc

from reviewrank import codec
from reviewrank.errors import ReviewRankError
from reviewrank.packing import MalformedField
from reviewrank.v1 import service_pb2

Result = TypeVar("Result")

UNARY_SERVICE = "reviewrank.v1.ReviewRankService"
STREAM_SERVICE = "reviewrank.v1.ReviewRankStreamService"

# Every call is safe to repeat, since the server keeps no state. A call that arrives just as a
# server stops is answered with CANCELLED.
_RETRIED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": UNARY_SERVICE}],
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.05s",
                "maxBackoff": "1s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": [code.name for code in _RETRIED],
            },
        }
    ],
}
_OPTIONS = (
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    ("grpc.per_rpc_retry_buffer_size", 4 * codec.CHUNK_BYTES),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.keepalive_time_ms", 30_000),
)


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca`, the system's authorities; the other two identify the client."""

    ca: Path | str | None = None
    certificate: Path | str | None = None
    key: Path | str | None = None
    # The name on the server's certificate, if it is not the host that is dialled.
    server_name: str = ""


class Transport:
    def __init__(
        self,
        addresses: Sequence[str],
        token: str | None,
        tls: Tls | None,
        timeout: float,
        retry_seconds: float,
    ) -> None:
        self.has_replicas = len(addresses) > 1 or addresses[0].startswith("dns:")
        self._target = _target(addresses)
        self._timeout, self._retry_seconds = timeout, retry_seconds
        self._metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._channel = _channel(self._target, tls)
        self._unary: dict[str, Any] = {
            method.name: self._channel.unary_unary(
                f"/{UNARY_SERVICE}/{method.name}",
                lambda request: request.SerializeToString(),
                message_type(method.name, "Response").FromString,
            )
            for method in service_pb2.DESCRIPTOR.services_by_name["ReviewRankService"].methods
        }

    def close(self) -> None:
        self._channel.close()

    def send(self, method: str, request: dict[str, Any]) -> codec.Tree:
        """Whichever kind of call suits the request's size."""
        if codec.column_bytes(request) <= codec.CHUNK_BYTES:
            return self.call(method, request)
        return self.stream(method, lambda: request)

    def call(self, method: str, request: dict[str, Any]) -> codec.Tree:
        """One message each way."""

        def attempt(timeout: float) -> codec.Tree:
            message = codec.encode({**request, "packed": True}, message_type(method, "Request"))
            reply = self._unary[method](message, timeout=timeout, metadata=self._metadata)
            return codec.read(reply)

        return self._retrying(attempt)

    def stream(self, method: str, request: Callable[[], dict[str, Any]]) -> codec.Tree:
        """A stream each way. Sending uses up a request's chunks, so a retry asks for a new one."""
        request_type, reply_type = message_type(method, "Request"), message_type(method, "Response")
        stub: Any = self._channel.stream_stream(f"/{STREAM_SERVICE}/{method}")

        def attempt(timeout: float) -> codec.Tree:
            failures: list[Exception] = []

            def messages() -> Iterator[bytes]:
                # gRPC runs this in a thread of its own, and would only log what it raises.
                try:
                    for message in codec.encode_stream(request(), request_type):
                        yield message.SerializeToString()
                except Exception as error:
                    failures.append(error)
                    yield _UNPARSABLE

            tree: codec.Tree = {}
            replies = stub(messages(), timeout=timeout, metadata=self._metadata)
            try:
                for reply in replies:
                    codec.merge(tree, codec.read(reply_type.FromString(reply)))
            finally:
                replies.cancel()
                if failures:
                    raise failures[0]
            return tree

        return self._retrying(attempt)

    def _retrying(self, attempt: Callable[[float], Result]) -> Result:
        """gRPC's own retries cover neither a stream that is under way nor a server's restart."""
        deadline, pause, give_up = time.monotonic() + self._timeout, 0.1, None
        while True:
            try:
                return attempt(deadline - time.monotonic())
            except MalformedField as error:
                code = grpc.StatusCode.INVALID_ARGUMENT
                raise ReviewRankError(code, str(error), error.field) from None
            except grpc.RpcError as error:
                give_up = give_up or min(deadline, time.monotonic() + self._retry_seconds)
                if error.code() not in _RETRIED or time.monotonic() + pause > give_up:
                    raise ReviewRankError.from_rpc(error, self._target) from None
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, 1.0)


# Ends a stream in an error, so that the server never answers a request that was cut short.
_UNPARSABLE = b"\xff"


def message_type(method: str, direction: str) -> Any:
    return getattr(service_pb2, method + direction)


def _channel(target: str, tls: Tls | None) -> grpc.Channel:
    if tls is None:
        return grpc.insecure_channel(target, _OPTIONS)
    files = (
        Path(path).read_bytes() if path else None for path in (tls.ca, tls.key, tls.certificate)
    )
    name = (("grpc.ssl_target_name_override", tls.server_name),) if tls.server_name else ()
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(*files), _OPTIONS + name)


def _target(addresses: Sequence[str]) -> str:
    """gRPC balances over a list only if it is one of IP addresses, all of one version."""
    if len(addresses) == 1:
        return addresses[0]
    numeric = []
    for address in addresses:
        host, _, port = address.rpartition(":")
        numeric.append(f"{host if host.startswith('[') else socket.gethostbyname(host)}:{port}")
    return ("ipv6:" if numeric[0].startswith("[") else "ipv4:") + ",".join(numeric)
