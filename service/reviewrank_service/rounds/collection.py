"""A round's documents, held in memory or read from the caller as often as they are needed."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np
import xxhash

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import Documents, InputKind, SparseRows, Strings
from reviewrank.values.rounds import Fields
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.documents import fingerprints
from reviewrank_service.models.features.rows import stack, take
from reviewrank_service.parallel import map_parallel

Result = TypeVar("Result")

_BLOCK_BYTES = 1 << 22
_CHUNKS_AT_ONCE = 32
# What was prepared for other briefs and seeds is dropped past this many entries.
_MOST_PREPARED = 24


class Collection:
    """Checked documents, then examples. Nothing here depends on how the documents were cut up.

    `chunks` is a list or, for a collection too large to hold, a function that reads it once more.
    """

    def __init__(
        self,
        chunks: Sequence[Documents] | Callable[[], Iterator[Documents]],
        size: int,
        examples: Documents,
        fields: Fields,
        kind: InputKind | None = None,
    ) -> None:
        # None where the caller sent scores alone.
        self.kind = kind
        self.size, self.examples, self.fields = size, examples, fields
        self.held = not callable(chunks)
        self._read = chunks if callable(chunks) else lambda: iter(chunks)
        self.nbytes = bytes_of([chunks, examples, fields])
        self._prepared: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.RLock()
        for name, column in vars(fields).items():
            if column is not None and len(column) not in (size, self.rows):
                cause = f"there are {len(column):,} for {size:,} documents"
                raise InvalidInput(f"collection.fields.{name}", cause)

    @property
    def rows(self) -> int:
        """Documents and examples."""
        return self.size + len(self.examples)

    def blocks(self) -> Iterator[tuple[Documents, slice]]:
        """The documents in order, a few megabytes at a time, each block with its rows."""
        start = 0
        for chunk in self._read():
            for block in chunk.chunks(_BLOCK_BYTES):
                yield block, slice(start, start + len(block))
                start += len(block)

    def map(self, work: Callable[[Documents, slice], Result]) -> list[Result]:
        """`work` on each block and its rows, over the cores. It must treat each row alone."""
        blocks, results = self.blocks(), []
        while some := list(islice(blocks, _CHUNKS_AT_ONCE)):
            results += map_parallel(lambda block: work(*block), some)
        return results

    def take(self, rows: Integers) -> Documents:
        """These documents and examples, whose rows must rise."""
        parts = [take(block, _within(rows, span)) for block, span in self.blocks()]
        return stack([*parts, take(self.examples, _within(rows, slice(self.size, self.rows)))])

    def transformed(self, work: Callable[[Documents, slice], Documents] | None) -> "Collection":
        """The same rows in another form: held if these are, or else made on each reading.

        With no `work`, a view that counts no bytes.
        """

        if work is None:
            view = Collection(self._read, self.size, self.examples, Fields())
            view.nbytes = 0
            return view

        def read() -> Iterator[Documents]:
            return (work(*block) for block in self.blocks())

        examples = work(self.examples, slice(self.size, self.rows))
        return Collection(self.map(work) if self.held else read, self.size, examples, Fields())

    def prepared(self, name: Hashable, make: Callable[[], Result]) -> Result:
        """What `make` gives, kept for later rounds. `name` holds every setting that it reads."""
        with self._lock:
            value, size = self._prepared.pop(name, (None, -1))
            if size < 0:
                value = make()
                size = bytes_of(value)
                self.nbytes += size
            self._prepared[name] = value, size
            if len(self._prepared) > _MOST_PREPARED:
                self.nbytes -= self._prepared.pop(next(iter(self._prepared)))[1]
            return cast(Result, value)

    def has_prepared(self, name: Hashable) -> bool:
        return name in self._prepared

    def fingerprints(self, exact: bool) -> Integers:
        """For each document and example."""

        def make() -> Integers:
            parts = self.map(lambda block, _: fingerprints(block, exact))
            return np.concatenate([*parts, fingerprints(self.examples, exact)])

        return self.prepared(("fingerprints", exact), make)


def content_key(chunks: Iterable[Documents], examples: Documents, fields: Fields) -> str:
    """A hash that does not depend on how the documents were cut up."""
    columns = [Documents(texts=column) for column in vars(fields).values()]
    digests = [_digest(chunks), *(_digest([part]) for part in (examples, *columns))]
    return xxhash.xxh3_128_hexdigest(b"".join(digests))


def bytes_of(value: Any) -> int:
    """Of the arrays in a value, at any depth."""
    if isinstance(value, np.ndarray | Collection):
        return value.nbytes
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, list | tuple):
        return sum(map(bytes_of, value))
    if isinstance(value, dict):
        return bytes_of(list(value.values()))
    return bytes_of(vars(value)) if is_dataclass(value) or hasattr(value, "indptr") else 0


def _within(rows: Integers, span: slice) -> Integers:
    first, end = np.searchsorted(rows, (span.start, span.stop))
    return np.asarray(rows[first:end] - span.start)


def _digest(chunks: Iterable[Documents]) -> bytes:
    hashes, form = [xxhash.xxh3_128() for _ in range(3)], ""
    for chunk in filter(len, chunks):
        rows, form = chunk.rows, f"{chunk.kind} {chunk.width}"
        if isinstance(rows, Strings):
            columns: list[Any] = [rows.utf8, rows.lengths.astype(np.int64)]
        elif isinstance(rows, SparseRows):
            columns = [rows.values, rows.row_lengths.astype(np.int64), rows.columns]
        else:
            columns = [np.ascontiguousarray(rows)]
        for running, column in zip(hashes, columns, strict=False):
            running.update(column)
    return form.encode() + b"".join(running.digest() for running in hashes)
