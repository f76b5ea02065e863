"""Scoring a collection as several calls, which gRPC spreads over replicas and retries."""

import hashlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import grpc

from reviewrank import codec, inputs
from reviewrank.errors import ReviewRankError
from reviewrank.transport import Transport
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelSource, Scores, TrainedModel

# A name in the server's folder, a model file's bytes, or what Train returned.
ModelLike = str | bytes | TrainedModel | ModelSource

# Chunks are kept until they are scored, so that a call can be made again.
_CHUNKS_UNDER_WAY = 64
# A server holds the whole of a unary reply, which with many labels dwarfs its request.
_MOST_UNARY_ROWS = 2048
_CALLS_TO_ONE_SERVER, _CALLS_TO_REPLICAS = 2, 8


def model_source(model: ModelLike) -> ModelSource:
    if isinstance(model, str):
        return ModelSource(name=model)
    if isinstance(model, bytes):
        return ModelSource(content=model, sha256=hashlib.sha256(model).hexdigest())
    if isinstance(model, TrainedModel):
        return ModelSource(content=model.content, sha256=model.card.sha256)
    if not isinstance(model, ModelSource):
        cause = f"give a name, a file's bytes or a TrainedModel, not a {type(model).__name__}"
        raise inputs.invalid("model", cause)
    return model


def score_chunks(transport: Transport, chunks: Iterator[Documents], model: ModelSource) -> Scores:
    first = next(chunks)
    tree = _score_part(transport, [first], model, 0)
    if (second := next(chunks, None)) is not None:
        # Every other chunk must meet the version that scored the first.
        pinned = ModelSource(model.name, model.content, tree["scores"]["card"]["sha256"])
        for reply in _replies(transport, [second], chunks, pinned, len(first)):
            reply["scores"].pop("card", None)
            codec.merge(tree, reply)
    return codec.build(Scores, tree["scores"])


def _replies(
    transport: Transport,
    part: list[Documents],
    later: Iterator[Documents],
    model: ModelSource,
    first_row: int,
) -> Iterator[codec.Tree]:
    """Short calls first, so that a small job is spread too; then long ones, which cost less."""
    at_once = _CALLS_TO_REPLICAS if transport.has_replicas else _CALLS_TO_ONE_SERVER
    calls: deque[Future[codec.Tree]] = deque()
    sent = 0
    with ThreadPoolExecutor(at_once) as pool:
        while part:
            if len(calls) == at_once:
                yield calls.popleft().result()
            calls.append(pool.submit(_score_part, transport, part, model, first_row))
            first_row += sum(map(len, part))
            sent += len(part)
            part = list(islice(later, max(1, min(sent, _CHUNKS_UNDER_WAY) // at_once)))
        yield from (call.result() for call in calls)


def _score_part(
    transport: Transport, part: list[Documents], model: ModelSource, first_row: int
) -> codec.Tree:
    def request(source: ModelSource, documents: Any) -> dict[str, Any]:
        return {"collection": {"model": source, "documents": documents, "first_row": first_row}}

    def stream(source: ModelSource) -> codec.Tree:
        return transport.stream("Score", lambda: request(source, map(inputs.for_the_wire, part)))

    # A server that has seen a model before needs only its hash.
    if model.sha256 or not model.content:
        known = ModelSource(model.name, b"", model.sha256)
        try:
            if len(part) > 1 or len(part[0]) > _MOST_UNARY_ROWS:
                return stream(known)
            return transport.call("Score", request(known, inputs.for_the_wire(part[0])))
        except ReviewRankError as error:
            if error.code != grpc.StatusCode.NOT_FOUND or not model.content:
                raise
    return stream(model)
