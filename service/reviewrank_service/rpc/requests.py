"""Putting a request together from its messages, scoring documents as they come."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
import xxhash

from reviewrank import codec
from reviewrank.packing import joined
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import ModelSource, Scores
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.memory import release, reserve, reserved
from reviewrank_service.models.features.documents import checked_documents
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rpc.operations import Operations

Value = TypeVar("Value")

_DOCUMENTS = "collection.documents"
# What keeping a message costs beyond its arrays.
_MESSAGE_BYTES = 1 << 10
# What the search for a repeat takes for each id.
_ID_BYTES = 80


class Request:
    """The messages of one call, merged, within the limit on what a call may hold."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tree: codec.Tree = {}
        self._held = 0

    def add(self, message: codec.Tree) -> None:
        size = _MESSAGE_BYTES + codec.column_bytes(message)
        self._held += size
        self._limits.check("max_request_bytes", self._held, "request")
        reserve(size)
        codec.merge(self._tree, message)

    def value(self, cls: type[Value], *path: str) -> Value:
        """The part of the request at `path`. Only documents may still hold NaN or infinity."""
        tree = self._tree
        for name in path:
            tree = tree.get(name, {})
        # A column's pieces are copied to join them.
        copied = codec.column_bytes(tree)
        reserve(copied)
        value = codec.build(cls, tree, "".join(f"{name}." for name in path))
        _check_finite(value, ".".join(path))
        release(copied)
        return value


class CollectionRequest(Request):
    """A request whose documents are scored and dropped, so that only their scores are held."""

    def __init__(self, operations: Operations) -> None:
        super().__init__(operations.limits)
        self._operations = operations
        self.model: ServedModel | None = None
        self._collection: codec.Tree = self._tree.setdefault("collection", {})
        self.rows = 0

    def scored(self, messages: Iterator[codec.Tree]) -> Iterator[Scores]:
        """Read the whole request, giving the scores of each message's documents."""
        for message in messages:
            documents = message.get("collection", {}).pop("documents", None)
            if self.model and "model" in message.get("collection", {}):
                self._check_same_model(message["collection"]["model"])
            self.add(message)
            if model := self._collection.get("model"):
                self._limits.check("max_model_bytes", codec.column_bytes(model), "collection.model")
            if documents is not None:
                yield from self._score(codec.build(Documents, documents, f"{_DOCUMENTS}."))
        if self.model:
            self._check_ids()

    def scores(self, messages: Iterator[codec.Tree]) -> Scores:
        """Read the whole request, giving the scores of the whole collection."""
        parts = [part for part in self.scored(messages) if len(part.posteriors)]
        if "scores" in self._collection:
            scores = self.value(Scores, "collection", "scores")
            self.rows = len(scores.posteriors)
            labels = math.prod(scores.posteriors.shape[1:])
            self._limits.check_table(self.rows, labels, "collection.scores.posteriors")
            self._check_ids()
            return scores
        if not parts:
            raise InvalidInput("collection", "it has no documents and no scores")
        return joined_scores(parts)

    def add(self, message: codec.Tree) -> None:
        super().add(message)
        if "scores" in self._collection and (self.model or "model" in self._collection):
            raise InvalidInput("collection", "set either scores, or a model with documents")

    def _score(self, documents: Documents) -> Iterator[Scores]:
        if self.model is None:
            source = self.value(ModelSource, "collection", "model")
            self.model = self._operations.registry.find(source)
        first_row = self._collection.get("first_row", 0) + self.rows
        documents = checked_documents(documents, self._limits, _DOCUMENTS, first_row)
        self.rows += len(documents)
        self._limits.check_table(self.rows, len(self.model.card.labels), _DOCUMENTS)
        return self._operations.score(self.model, documents, _DOCUMENTS)

    def _check_same_model(self, later: codec.Tree) -> None:
        if "content" in later or later.keys() - self._collection["model"].keys():
            raise InvalidInput("collection.model", "all of it must come before the documents")

    def _check_ids(self) -> None:
        if "ids" not in self._collection:
            return
        reserve(codec.column_bytes(self._collection["ids"]) + _ID_BYTES * self.rows)
        ids = joined("collection.ids", self._collection.pop("ids"))
        assert isinstance(ids, Strings)
        if len(ids) != self.rows:
            cause = f"there are {len(ids):,} for {self.rows:,} documents"
            raise InvalidInput("collection.ids", cause)
        # Hashes take a tenth of the memory of a set of strings.
        hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, ids.encoded()), np.uint64, len(ids))
        ordered = np.sort(hashes)
        first_rows: dict[str, int] = {}
        suspects = np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])
        for row in map(int, np.flatnonzero(suspects)):
            if (first := first_rows.setdefault(ids[row], row)) != row:
                cause = f"{ids[row][:100]!r} is repeated, in rows {first} and {row}"
                raise InvalidInput("collection.ids", cause)


def joined_scores(parts: list[Scores]) -> Scores:
    """It empties `parts`, which are reserved, so that the whole takes their place."""
    if len(parts) == 1:
        return parts[0]
    with reserved(codec.column_bytes(parts)):
        whole = Scores(
            np.concatenate([part.posteriors for part in parts]),
            parts[0].card,
            np.concatenate([part.fingerprints for part in parts]),
        )
        parts.clear()
    return whole


def _check_finite(value: Any, field: str) -> None:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise InvalidInput(field, f"{value} is not a finite number")
    elif isinstance(value, np.ndarray):
        if value.dtype.kind == "f" and not np.isfinite(value).all():
            row = np.argwhere(~np.isfinite(value))[0, 0]
            raise InvalidInput(field, f"row {row} is NaN or infinite")
    elif isinstance(value, tuple):
        for item in value:
            _check_finite(item, field)
    elif dataclasses.is_dataclass(value) and not isinstance(value, Documents):
        for name, item in vars(value).items():
            if item is not None:
                _check_finite(item, f"{field}.{name}" if field else name)
