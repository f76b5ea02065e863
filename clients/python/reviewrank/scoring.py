"""Scoring a collection as many small calls, which gRPC spreads over replicas and retries."""

import hashlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import Any

import grpc

from reviewrank import codec
from reviewrank.errors import ReviewRankError
from reviewrank.transport import Transport
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelSource, Scores, TrainedModel

# A name in the server's folder, a model file's bytes, or what Train returned.
ModelLike = str | bytes | TrainedModel | ModelSource

_CALLS_AT_ONCE = 4


def model_source(model: ModelLike) -> ModelSource:
    if isinstance(model, str):
        return ModelSource(name=model)
    if isinstance(model, bytes):
        return ModelSource(content=model, sha256=hashlib.sha256(model).hexdigest())
    if isinstance(model, TrainedModel):
        return ModelSource(content=model.content, sha256=model.card.sha256)
    return model


def score_chunks(transport: Transport, chunks: Iterator[Documents], model: ModelSource) -> Scores:
    first = next(chunks)
    tree = _score_chunk(transport, first, model, 0)
    if (second := next(chunks, None)) is not None:
        # Every other chunk must meet the version that scored the first.
        pinned = ModelSource(model.name, model.content, tree["scores"]["card"]["sha256"])
        for reply in _replies(transport, chain([second], chunks), pinned, len(first)):
            reply["scores"].pop("card", None)
            codec.merge(tree, reply)
    return codec.build(Scores, tree["scores"])


def _replies(
    transport: Transport, chunks: Iterator[Documents], model: ModelSource, first_row: int
) -> Iterator[codec.Tree]:
    calls: deque[Future[codec.Tree]] = deque()
    with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
        for chunk in chunks:
            calls.append(pool.submit(_score_chunk, transport, chunk, model, first_row))
            first_row += len(chunk)
            if len(calls) >= _CALLS_AT_ONCE:
                yield calls.popleft().result()
        yield from (call.result() for call in calls)


def _score_chunk(
    transport: Transport, chunk: Documents, model: ModelSource, first_row: int
) -> codec.Tree:
    def request(source: ModelSource, documents: Any) -> dict[str, Any]:
        return {"collection": {"model": source, "documents": documents, "first_row": first_row}}

    # A server that has seen a model before needs only its hash.
    if model.sha256 or not model.content:
        try:
            return transport.call(
                "Score", request(ModelSource(model.name, b"", model.sha256), chunk)
            )
        except ReviewRankError as error:
            if error.code != grpc.StatusCode.NOT_FOUND or not model.content:
                raise
    return transport.stream("Score", lambda: request(model, iter([chunk])))
