"""Making calls: messages, deadlines and retries."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import grpc

from reviewrank import codec
from reviewrank.channels import Channels, Tls
from reviewrank.errors import ReviewRankError
from reviewrank.packing import MalformedField
from reviewrank.v1 import service_pb2

Result = TypeVar("Result")

UNARY_SERVICE = "reviewrank.v1.ReviewRankService"
STREAM_SERVICE = "reviewrank.v1.ReviewRankStreamService"

# Every call is safe to repeat, since the server keeps no state. A call that arrives just as a
# server stops is answered with CANCELLED.
_RETRIED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
# An open stream holds a worker on one replica, and a server that is stopping waits for it.
_IDLE_SECONDS, _OLD_SECONDS = 1.0, 5.0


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
        self._target = ",".join(addresses)
        self._timeout, self._retry_seconds = timeout, retry_seconds
        self._metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._channels = Channels(addresses, tls)
        self._answered_last = self._channels.all[0]
        self._unary = cache(_unary_stub)
        _keep_message_buffers()

    def close(self) -> None:
        self._channels.close()

    def send(self, method: str, request: dict[str, Any]) -> codec.Tree:
        """Whichever kind of call suits the request's size."""
        if codec.column_bytes(request) <= codec.CHUNK_BYTES:
            return self.call(method, request)
        return self.stream(method, lambda: request)

    def call(self, method: str, request: dict[str, Any]) -> codec.Tree:
        """One message each way."""

        def attempt(channel: grpc.Channel, timeout: float) -> codec.Tree:
            message = codec.encode(request, message_type(method, "Request"))
            if hasattr(message, "packed"):
                message.packed = True
            reply = self._unary(channel, method)(message, timeout=timeout, metadata=self._metadata)
            return codec.read(reply)

        return self._retrying(method, attempt)

    def stream(self, method: str, request: Callable[[], dict[str, Any]]) -> codec.Tree:
        """A stream each way. Sending uses up a request's chunks, so a retry asks for a new one."""
        request_type, reply_type = message_type(method, "Request"), message_type(method, "Response")

        def attempt(channel: grpc.Channel, timeout: float) -> codec.Tree:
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
            stub: Any = channel.stream_stream(f"/{STREAM_SERVICE}/{method}")
            replies = stub(messages(), timeout=timeout, metadata=self._metadata)
            try:
                for reply in replies:
                    codec.merge(tree, codec.read(reply_type.FromString(reply)))
            finally:
                replies.cancel()
                if failures:
                    raise failures[0]
            return tree

        return self._retrying(method, attempt)

    def open(self, method: str) -> "OpenStream":
        """On the replica that answered last, which is alive and has the model."""
        stub: Any = self._answered_last.stream_stream(f"/{STREAM_SERVICE}/{method}")
        timeout = self._timeout + _OLD_SECONDS + _IDLE_SECONDS
        start = partial(stub, timeout=timeout, metadata=self._metadata)
        return OpenStream(method, start, self._target)

    def _retrying(self, method: str, attempt: Callable[[grpc.Channel, float], Result]) -> Result:
        """gRPC's own retries cover neither a stream that is under way nor a server's restart."""
        deadline, pause, give_up = time.monotonic() + self._timeout, 0.1, None
        stay = _names_a_cached_collection(method)
        while True:
            for channel in self._channels.in_order(stay):
                try:
                    result = attempt(channel, deadline - time.monotonic())
                except MalformedField as error:
                    code = grpc.StatusCode.INVALID_ARGUMENT
                    raise ReviewRankError(code, str(error), error.field) from None
                except grpc.RpcError as error:
                    failure = ReviewRankError.from_rpc(error, self._target)
                else:
                    self._answered_last = channel
                    if stay:
                        self._channels.stay_with(channel)
                    return result
                if failure.code not in _RETRIED:
                    raise failure
            # A call that gave way to older ones may have waited long, on a server that is well.
            if give_up is None or failure.reason == "MEMORY_BUSY":
                give_up = min(deadline, time.monotonic() + self._retry_seconds)
            if time.monotonic() + pause > give_up:
                raise failure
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


def _unary_stub(channel: grpc.Channel, method: str) -> Any:
    return channel.unary_unary(
        f"/{UNARY_SERVICE}/{method}",
        lambda request: request.SerializeToString(),
        message_type(method, "Response").FromString,
    )


@cache
def _names_a_cached_collection(method: str) -> bool:
    collection = message_type(method, "Request").DESCRIPTOR.fields_by_name.get("collection")
    return bool(collection and collection.message_type.name == "RoundCollection")


@cache
def _keep_message_buffers() -> None:
    """glibc gives back the memory of every large message, and pays for fresh pages again.

    Once a block has been freed, it keeps smaller ones for reuse: see M_MMAP_THRESHOLD in
    mallopt(3). This block is never written to, so it costs nothing.
    """
    bytes(31 << 20)
