"""The two gRPC services, unary and streamed."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

import grpc

from reviewrank import codec
from reviewrank.errors import STATUS_DETAILS_KEY
from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE, message_type
from reviewrank_service.memory import release, reserve
from reviewrank_service.rpc.calls import Calls, methods_of
from reviewrank_service.rpc.interceptor import REQUEST_ID_KEY, Call, Interceptor
from reviewrank_service.rpc.messages import encoded, from_protobuf
from reviewrank_service.rpc.process import release_free_memory
from reviewrank_service.rpc.statuses import Refusal

_LONG_BYTES = 4 << 20


class GrpcHandlers:
    def __init__(self, calls: Calls, interceptor: Interceptor, message_bytes: int) -> None:
        self._calls, self._interceptor, self._message_bytes = calls, interceptor, message_bytes

    def services(self) -> list[grpc.GenericRpcHandler]:
        kinds = (UNARY_SERVICE, self._unary), (STREAM_SERVICE, self._streamed)
        return [
            grpc.method_handlers_generic_handler(service, {m: make(m) for m in methods_of(service)})
            for service, make in kinds
        ]

    def _unary(self, name: str) -> Any:
        request_type, reply_type = message_type(name, "Request"), message_type(name, "Response")

        def answer(call: Call, requests: Iterator[bytes]) -> bytes:
            messages = self._messages(call, islice(requests, 1), request_type)
            reply, packed = self._calls.whole(name, messages)
            return bytes(encoded(reply, reply_type, packed).SerializeToString())

        def handle(requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
            try:
                with self._intercept(name, context) as call:
                    return answer(call, requests)
            except Refusal as refusal:
                _abort(context, refusal)

        # The same on the wire as a unary handler, but a call is refused before its message is read.
        return grpc.stream_unary_rpc_method_handler(handle)

    def _streamed(self, name: str) -> Any:
        request_type, reply_type = message_type(name, "Request"), message_type(name, "Response")

        def answer(call: Call, requests: Iterator[bytes]) -> Iterator[bytes]:
            for reply in self._calls.in_parts(name, self._messages(call, requests, request_type)):
                for message in codec.encode_stream(reply, reply_type):
                    call.waiting_since = time.monotonic()
                    yield message.SerializeToString()
                    call.waiting_since = None

        def handle(requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
            try:
                with self._intercept(name, context) as call:
                    yield from answer(call, requests)
            except Refusal as refusal:
                _abort(context, refusal)

        return grpc.stream_stream_rpc_method_handler(handle)

    def _intercept(self, name: str, context: Any) -> Any:
        return self._interceptor.intercept(name, context, dict(context.invocation_metadata()))

    def _messages(self, call: Call, requests: Iterator[bytes], kind: Any) -> Iterator[codec.Tree]:
        while True:
            # Its size is known only once it is here.
            reserve(self._message_bytes)
            call.waiting_since = time.monotonic()
            raw = next(requests, None)
            call.waiting_since = None
            if raw and len(raw) > _LONG_BYTES:
                release_free_memory()  # It came in small buffers, which the heap would keep.
            release(self._message_bytes - len(raw or b""))
            if raw is None:
                return
            yield from from_protobuf(raw, kind)
            release(len(raw))
            del raw


def _abort(context: grpc.ServicerContext, refusal: Refusal) -> NoReturn:
    details = refusal.status().SerializeToString()
    context.set_trailing_metadata(
        ((REQUEST_ID_KEY, refusal.request_id), (STATUS_DETAILS_KEY, details))
    )
    context.abort(refusal.code, refusal.message)
