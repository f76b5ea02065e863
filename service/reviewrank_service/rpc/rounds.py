"""Putting a round's request together: its collection comes from the stream or from the cache."""

from collections.abc import Iterator
from itertools import chain

from reviewrank import codec
from reviewrank.values.documents import Documents, without_long_texts
from reviewrank.values.models import ModelSource, Scores
from reviewrank.values.rounds import Fields
from reviewrank_service.errors import CollectionNotFound, CollectionTooLarge, InvalidInput
from reviewrank_service.memory import reserve
from reviewrank_service.models.features.documents import checked_documents
from reviewrank_service.models.features.rows import in_form
from reviewrank_service.rounds.collection import Collection, bytes_of, content_key
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rpc.operations import Operations, Origin, RoundSource
from reviewrank_service.rpc.requests import Request
from reviewrank_service.rpc.sizes import Shape

_DOCUMENTS = "collection.documents"


class RoundRequest(Request):
    """Once made, `value` gives the rest of the request."""

    def __init__(
        self, messages: Iterator[codec.Tree], operations: Operations, review: bool
    ) -> None:
        registry, limits = operations.registry, operations.limits
        super().__init__(limits)
        self._cache, self._key = operations.collections, ""
        # Preparing a collection, and learning from it, take more than its own size again.
        self._room = operations.budget.most // 3
        self._given: codec.Tree = self._tree.setdefault("collection", {})
        chunks = self._chunks(messages, review)
        first = next(chunks, None)
        if first is None and not self._given.keys() & {"key", "scores"}:
            raise InvalidInput(_DOCUMENTS, "there are none, and no key or scores")
        if first is not None and "key" in self._given:
            raise InvalidInput("collection", "set only one of documents and key")
        scores = model = None
        collection = None if first is None else self._sent(first, chunks)
        if "key" in self._given:
            collection = self._cached(self._given["key"])
        if "scores" in self._given:
            scores = self.value(Scores, "collection", "scores")
            if "model" in self._given or ("examples" in self._given and first is None):
                raise InvalidInput("collection", "scores stand in for a model and its examples")
            limits.check("max_cells", scores.posteriors.size, "collection.scores.posteriors")
            rows = len(scores.posteriors)
            collection = collection or Collection([], rows, Documents(), self._fields())
            if rows != collection.size:
                cause = f"there are {rows:,} rows for {collection.size:,} documents"
                raise InvalidInput("collection.scores.posteriors", cause)
        if not (collection and collection.size):
            raise InvalidInput(_DOCUMENTS, "there are none")
        limits.check("max_rows", collection.size, _DOCUMENTS)
        if "model" in self._given:
            model = registry.find(self.value(ModelSource, "collection", "model"))
        inputs = RoundInputs(collection, scores, model, registry.encoders, limits)
        self.source = RoundSource(inputs, _shape(collection, first), self._key, self._origin())
        del self._tree["collection"]

    def _origin(self) -> Origin:
        if self._key:
            return "cached" if "key" in self._given else "sent"
        return "scores" if "scores" in self._given else "repeated"

    def _chunks(self, messages: Iterator[codec.Tree], review: bool) -> Iterator[Documents]:
        rows, form = 0, None
        for message in messages:
            tree = message.get("collection", {}).pop("documents", None)
            repeated = self._given.get("repeat_after", 0)
            if repeated and rows and (message.keys() - {"collection"} or message.get("collection")):
                raise InvalidInput(_DOCUMENTS, "with repeat_after, all else must come before them")
            if not (repeated and rows):
                self.add(message)
            if tree is None:
                continue
            chunk = codec.build(Documents, tree, f"{_DOCUMENTS}.")
            if review:
                chunk = without_long_texts(chunk, self._limits.max_text_bytes)
            chunk = checked_documents(chunk, self._limits, _DOCUMENTS, rows)
            if len(chunk):
                if (chunk.kind, chunk.width) != (form := form or (chunk.kind, chunk.width)):
                    raise InvalidInput(_DOCUMENTS, f"their form or width changes at row {rows}")
                rows += len(chunk)
                yield chunk

    def _sent(self, first: Documents, later: Iterator[Documents]) -> Collection:
        chunks: Iterator[Documents] = chain([first], later)
        size: int = self._given.get("repeat_after", 0)
        if size:
            examples = self._examples(first)
            return Collection(
                lambda: _one_pass(chunks, size), size, examples, self._fields(), first.kind
            )
        held, size, rows = [], 0, 0
        for chunk in chunks:
            held.append(chunk)
            size, rows = size + bytes_of(chunk), rows + len(chunk)
            self._limits.check("max_rows", rows, _DOCUMENTS)
            if size > min(self._room, self._limits.max_collection_bytes):
                limit = self._limits.describe("max_collection_bytes")
                limit = "their share of --max-memory-bytes" if size > self._room else limit
                raise CollectionTooLarge(_DOCUMENTS, f"they are past {limit}; set repeat_after")
            reserve(bytes_of(chunk))
        examples, fields = self._examples(first), self._fields()
        self._key = content_key(held, examples, fields)
        return self._cache.get(self._key) or Collection(held, rows, examples, fields, first.kind)

    def _cached(self, key: str) -> Collection:
        if self._given.keys() & {"fields", "examples"}:
            raise InvalidInput("collection.key", "it stands for the fields and examples too")
        if (collection := self._cache.get(key)) is None:
            raise CollectionNotFound("collection.key", "this server does not have it; send it")
        self._key = key
        return collection

    def _fields(self) -> Fields:
        return self.value(Fields, "collection", "fields")

    def _examples(self, like: Documents) -> Documents:
        field = "collection.examples"
        examples = self.value(Documents, "collection", "examples")
        examples = checked_documents(examples, self._limits, field)
        self._limits.check("max_examples", len(examples), field)
        if len(examples) and examples.width != like.width:
            forms = (
                f"rows of {d.width} features" if d.width else "texts" for d in (examples, like)
            )
            raise InvalidInput(field, "they are {}, and the documents are {}".format(*forms))
        return in_form(examples, like.kind)


def _shape(collection: Collection, first: Documents | None) -> Shape:
    """A collection that is repeated is taken to go on as it began."""
    if first is not None and not collection.held:
        return Shape.of(first).with_rows(collection.size)
    blocks = [Shape.of(block) for block, _ in collection.blocks()]
    nbytes, width = sum(block.nbytes for block in blocks), blocks[0].width if blocks else 0
    return Shape(collection.kind, collection.size, nbytes, width)


def _one_pass(chunks: Iterator[Documents], size: int) -> Iterator[Documents]:
    rows = 0
    while rows < size:
        if (chunk := next(chunks, None)) is None:
            raise InvalidInput(_DOCUMENTS, "with repeat_after, repeat them until the reply comes")
        if (rows := rows + len(chunk)) > size:
            raise InvalidInput(_DOCUMENTS, "each repeat must begin a new message")
        yield chunk
