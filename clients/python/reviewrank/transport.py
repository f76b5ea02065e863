"""The channel to one server or to several replicas: security, deadlines and retries."""

import json
import random
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue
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
# An open stream holds a worker on one replica, and a server that is stopping waits for it.
_IDLE_SECONDS, _OLD_SECONDS = 1.0, 5.0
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
        _keep_message_buffers()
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

    def open(self, method: str) -> "OpenStream":
        stub: Any = self._channel.stream_stream(f"/{STREAM_SERVICE}/{method}")
        timeout = self._timeout + _OLD_SECONDS + _IDLE_SECONDS
        start = partial(stub, timeout=timeout, metadata=self._metadata)
        return OpenStream(method, start, self._target)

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


class OpenStream:
    """A stream that is written and read in turn. It ends by itself when idle or old."""

    def __init__(self, method: str, start: Callable[[Iterator[bytes]], Any], target: str) -> None:
        self._target = target
        self._types = message_type(method, "Request"), message_type(method, "Response")
        self._waiting: SimpleQueue[bytes | None] = SimpleQueue()
        self._call = start(_until_idle_or_old(self._waiting))

    def send(self, request: dict[str, Any]) -> None:
        self._waiting.put(codec.encode(request, self._types[0]).SerializeToString())

    def replies(self) -> Iterator[codec.Tree]:
        """Until the stream ends. Of its failures, only a deadline is not worth another try."""
        try:
            for reply in self._call:
                yield codec.read(self._types[1].FromString(reply))
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                raise ReviewRankError.from_rpc(error, self._target) from None

    def close(self) -> None:
        self._waiting.put(None)
        self._call.code()  # Waits, so that the server sees the stream end and not cancelled.


def _until_idle_or_old(waiting: "SimpleQueue[bytes | None]") -> Iterator[bytes]:
    end = time.monotonic() + _OLD_SECONDS
    with suppress(Empty):
        while time.monotonic() < end and (request := waiting.get(timeout=_IDLE_SECONDS)):
            yield request


# Ends a stream in an error, so that the server never answers a request that was cut short.
_UNPARSABLE = b"\xff"


def message_type(method: str, direction: str) -> Any:
    return getattr(service_pb2, method + direction)


@cache
def _keep_message_buffers() -> None:
    """glibc gives back the memory of every large message, and pays for fresh pages again.

    Once a block has been freed, it keeps smaller ones for reuse: see M_MMAP_THRESHOLD in
    mallopt(3). This block is never written to, so it costs nothing.
    """
    bytes(31 << 20)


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
