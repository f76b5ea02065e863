"""The two gRPC services, unary and streamed, over the servicer's one implementation."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import grpc

from reviewrank import codec
from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE, message_type
from reviewrank_service.rpc.gate import Gate
from reviewrank_service.rpc.servicer import Servicer

# A call's requests in, and the parts of its reply out.
Method = Callable[[Iterator[codec.Tree]], Iterator[dict[str, Any]]]


def handlers(servicer: Servicer, gate: Gate) -> list[grpc.GenericRpcHandler]:
    methods: dict[str, Method] = {
        "ReviewRound": servicer.review_round,
        "CodingRound": servicer.coding_round,
        "Analyze": servicer.analyze,
        "Score": servicer.score,
        "EstimatePriors": servicer.estimate_priors,
        "PlanReview": servicer.plan_review,
        "RankInspection": servicer.rank_inspection,
        "Train": servicer.train,
        "DrawSample": servicer.draw_sample,
        "EvaluateSample": servicer.evaluate_sample,
    }
    streamed = {name: _streamed(name, method, gate) for name, method in methods.items()}
    methods["ListModels"] = servicer.list_models
    unary = {name: _unary(name, method, gate) for name, method in methods.items()}
    return [
        grpc.method_handlers_generic_handler(UNARY_SERVICE, unary),
        grpc.method_handlers_generic_handler(STREAM_SERVICE, streamed),
    ]


def _unary(name: str, method: Method, gate: Gate) -> Any:
    request_type, reply_type = message_type(name, "Request"), message_type(name, "Response")

    def handle(requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
        with gate.admitted(name, context) as call:
            trees = [_read(request_type, raw) for raw in islice(call.receive(requests), 1)]
            packed = any(tree.get("packed") for tree in trees)
            (reply,) = method(iter(trees))
            return bytes(codec.encode(reply, reply_type, packed).SerializeToString())

    # The same on the wire as a unary handler, but a call is refused before its message is read.
    return grpc.stream_unary_rpc_method_handler(handle)


def _streamed(name: str, method: Method, gate: Gate) -> Any:
    request_type, reply_type = message_type(name, "Request"), message_type(name, "Response")

    def handle(requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        with gate.admitted(name, context) as call:
            for reply in method(_read(request_type, raw) for raw in call.receive(requests)):
                for message in codec.encode_stream(reply, reply_type):
                    call.waiting_since = time.monotonic()
                    yield message.SerializeToString()
                    call.waiting_since = None

    return grpc.stream_stream_rpc_method_handler(handle)


def _read(request_type: Any, raw: bytes) -> codec.Tree:
    return codec.read(request_type.FromString(raw))
