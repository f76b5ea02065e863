"""Scoring small batches one after another, without paying for a call each time."""

from dataclasses import replace
from itertools import chain, islice

import numpy as np

from reviewrank import codec, inputs
from reviewrank.inputs import DocumentsLike
from reviewrank.scoring import score_chunks
from reviewrank.transport import OpenStream, Transport
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelCard, ModelSource, Scores


class Scorer:
    """Made by `Client.scorer`, for one thread. It keeps to one version of the model."""

    def __init__(self, transport: Transport, model: ModelSource) -> None:
        self._transport, self._model = transport, model
        self._card = ModelCard()
        self._stream: OpenStream | None = None

    def score(self, documents: DocumentsLike) -> Scores:
        """What `Client.score` gives."""
        chunks = inputs.cut(documents)
        head = list(islice(chunks, 2))
        if self._card.sha256 and len(head) == 1 and (scores := self._exchange(*head)):
            return scores
        # An ordinary call has the retries and the exact errors, whatever ended the stream.
        scores = score_chunks(self._transport, chain(head, chunks), self._model)
        self._card = scores.card
        self._model = replace(self._model, sha256=scores.card.sha256)
        return scores

    def close(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream = None

    def _exchange(self, chunk: Documents) -> Scores | None:
        # Set aside until the reply is whole, lest an interruption leave it for the next batch.
        stream, self._stream = self._stream, None
        collection: dict[str, object] = {"documents": inputs.for_the_wire(chunk)}
        if stream is None:
            stream = self._transport.open("Score")
            collection["model"] = replace(self._model, content=b"")
        stream.send({"collection": collection})
        tree: codec.Tree = {}
        for reply in stream.replies():
            codec.merge(tree, reply["scores"])
            columns = [tree.get(name, []) for name in ("posteriors", "fingerprints")]
            if all(pieces and sum(map(len, pieces)) == len(chunk) for pieces in columns):
                self._stream = stream
                posteriors, fingerprints = map(np.concatenate, columns)
                return Scores(posteriors, self._card, fingerprints)
        return None
