"""A collection's features, learnt from a bounded sample of it and kept for later rounds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.coding.descriptions import DescribedFrame, Descriptions
from reviewrank_service.models.learners.coding.features import Features, FeatureSpace
from reviewrank_service.models.learners.used_columns import UsedColumns, keep_columns
from reviewrank_service.models.model import Encoder, Scorer
from reviewrank_service.parallel import map_parallel
from reviewrank_service.rounds.coding.novelty import word_counts
from reviewrank_service.rounds.collection import Collection, bytes_of
from reviewrank_service.rounds.lottery import lottery_order

Result = TypeVar("Result")

_SAMPLE_ROWS, _SAMPLE_TEXT_BYTES, _SAMPLE_BYTES = 20_000, 1 << 22, 1 << 25
_ENOUGH_TO_DROP_TERMS = 500
# Features take some fifty times the bytes of their text. Past this they are made again each round.
_MOST_KEPT_BYTES = 1 << 28
# Scoring holds a dozen tables of answers by codes, so it takes this much at a time.
_BLOCK_BYTES, _BLOCK_ROWS, _BLOCK_CELLS = 1 << 19, 4096, 1 << 18


@dataclass(frozen=True, eq=False)
class Prepared:
    space: FeatureSpace
    frame: DescribedFrame | None
    # Of sparse rows: the columns that the sample has.
    columns: NDArray[np.int32] | None
    # Of every document and example, if there is room.
    features: Features | None = None


@dataclass(frozen=True, eq=False)
class CollectionFeatures:
    """Gives the same features whether or not they were kept."""

    collection: Collection
    encoder: Encoder | None
    prepared: Prepared
    codes: int

    @classmethod
    def of(
        cls,
        collection: Collection,
        descriptions: Descriptions,
        codes: int,
        encoder: Encoder | None,
        seed: int,
    ) -> Self:
        def make() -> Prepared:
            sample, columns = collection.take(_sample(collection, seed)), None
            if sample.sparse is not None:
                columns = np.union1d(sample.sparse.columns, 0).astype(np.int32)
                sample = Documents(sparse=keep_columns(sample.sparse, columns))
            needed = descriptions.texts + descriptions.phrases
            # A term that one answer alone has can tell nothing of the others, and dilutes its own.
            least = 2 if len(sample) >= _ENOUGH_TO_DROP_TERMS else 1
            space, features = FeatureSpace.fit(sample, codes, encoder, needed, least)
            described = descriptions.texts and sample.kind == "text"
            frame = DescribedFrame.of(descriptions, space, encoder) if described else None
            prepared = Prepared(space, frame, columns)
            size = 2 * bytes_of(features) * collection.rows // len(sample)
            if not collection.held or size > _MOST_KEPT_BYTES:
                return prepared
            fresh = cls(collection, encoder, prepared, codes)
            parts = fresh.map(lambda features, _: features)
            if len(collection.examples):
                parts.append(fresh._features(collection.examples))
            return replace(prepared, features=Features.stack(parts))

        name = "coding features", descriptions, codes, encoder.sha256 if encoder else "", seed
        return cls(collection, encoder, collection.prepared(name, make), codes)

    def take(self, rows: Integers) -> Features:
        """Of these documents and examples, whose rows must rise."""
        if kept := self.prepared.features:
            return kept.take(rows)
        # With no rows there would be no telling their form.
        some = self._features(self.collection.take(rows if len(rows) else np.zeros(1, np.int64)))
        return some if len(rows) else some.take(rows)

    def map(self, work: Callable[[Features, int], Result]) -> list[Result]:
        """`work` on the features of each block of documents, and on their number."""
        step, size = min(_BLOCK_ROWS, _BLOCK_CELLS // self.codes + 1), self.collection.size
        if kept := self.prepared.features:
            blocks = (np.arange(start, min(start + step, size)) for start in range(0, size, step))
            return map_parallel(lambda rows: work(kept.take(rows), len(rows)), blocks)

        def in_parts(block: Documents, _: slice) -> list[Result]:
            parts = block.chunks(_BLOCK_BYTES, step)
            return map_parallel(lambda part: work(self._features(part), len(part)), parts)

        return [result for results in self.collection.map(in_parts) for result in results]

    def for_documents(self, scorer: Scorer) -> Scorer:
        """A scorer of these features, as one that takes documents as they come."""
        columns = self.prepared.columns
        return scorer if columns is None else UsedColumns(columns, scorer)

    def _features(self, documents: Documents) -> Features:
        if self.prepared.columns is not None and documents.sparse is not None:
            documents = Documents(sparse=keep_columns(documents.sparse, self.prepared.columns))
        features = self.prepared.space.features(documents, self.encoder)
        if self.encoder or documents.texts is None:
            return features
        return replace(features, words=word_counts(documents.texts))


def _sample(collection: Collection, seed: int) -> Integers:
    """Rows of documents and of examples, as many of each as the bound allows."""

    def size_of(block: Documents, _: slice | None = None) -> float:
        """As a share of the bound."""
        if block.texts is not None:
            return len(block.texts.utf8) / _SAMPLE_TEXT_BYTES
        return (len(block.sparse.values) * 8 if block.sparse else bytes_of(block)) / _SAMPLE_BYTES

    def drawn(rows: slice, size: float) -> Integers:
        order = lottery_order(collection.fingerprints(exact=False)[rows], seed)
        return np.asarray(
            rows.start + order[: min(_SAMPLE_ROWS, int(len(order) / max(size, 1)) + 1)]
        )

    documents = drawn(slice(0, collection.size), sum(collection.map(size_of)))
    examples = drawn(slice(collection.size, None), size_of(collection.examples))
    return np.sort(np.append(documents, examples))
