"""Carrying a round to the server, with as little of its collection as the server needs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import grpc

from reviewrank import codec, inputs
from reviewrank.errors import ReviewRankError
from reviewrank.transport import Transport
from reviewrank.values.documents import Documents, without_long_texts
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import RoundCollection

# More passes over a repeated collection than any round makes.
_MOST_REPEATS = 20


def send_round(transport: Transport, method: str, request: Any) -> codec.Tree:
    """`request` is a value with a `collection`."""
    collection: RoundCollection = request.collection

    def carrying(**parts: Any) -> dict[str, Any]:
        return dict(vars(request)) | {
            "collection": {"model": collection.model, "scores": collection.scores, **parts}
        }

    def documents() -> Iterator[Documents]:
        given = collection.documents
        chunks = inputs.chunks(given() if callable(given) else given)
        return (
            map(without_long_texts, chunks) if isinstance(request, ReviewRoundRequest) else chunks
        )

    def whole(repeat_after: int = 0) -> dict[str, Any]:
        examples = collection.examples
        return carrying(
            fields=collection.fields,
            examples=None if examples is None else inputs.chunks(examples, "examples"),
            repeat_after=repeat_after,
            documents=chain.from_iterable(
                documents() for _ in range(_MOST_REPEATS if repeat_after else 1)
            ),
        )

    if collection.scores is not None and collection.documents is None and not collection.key:
        return transport.send(method, carrying(fields=collection.fields))
    if collection.key:
        try:
            # A server that still has the collection is likely to have its model too.
            model = collection.model
            known = replace(model, content=b"") if model and model.sha256 else model
            return transport.send(method, carrying(key=collection.key, model=known))
        except ReviewRankError as error:
            if error.code != grpc.StatusCode.NOT_FOUND or collection.documents is None:
                raise
    try:
        return transport.stream(method, whole)
    except ReviewRankError as error:
        if error.reason != "COLLECTION_TOO_LARGE":
            raise
    size = sum(map(len, documents()))
    return transport.stream(method, lambda: whole(size))
