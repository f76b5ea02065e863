"""The three forms that documents take: text, sparse rows and dense rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers

InputKind = Literal["text", "sparse", "dense"]
# A server's default limit, which leaves room in a message.
MAX_TEXT_BYTES = 48 << 20


def offsets_of(lengths: Integers) -> NDArray[np.int64]:
    """Where each run starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def spans(offsets: Integers, size: int, most_rows: int = 1 << 16) -> Iterator[tuple[int, int]]:
    """Cut rows into runs of at most `size`, or of one larger row. No rows make one empty run."""
    start, rows = 0, len(offsets) - 1
    while offsets[rows] - offsets[start] > size or rows - start > most_rows:
        fitting = int(np.searchsorted(offsets, offsets[start] + size, side="right")) - 1
        end = max(start + 1, min(fitting, start + most_rows))
        if end == rows:
            break
        yield start, end
        start = end
    yield start, rows


@dataclass(frozen=True, eq=False)
class Strings:
    """Strings laid end to end as UTF-8, so that compiled code reads them with no Python objects."""

    utf8: bytes
    lengths: Integers

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        # A lone surrogate has no UTF-8 form. It becomes "?", which is part of no word.
        encoded = [str.encode(string, "utf-8", "replace") for string in strings]
        return cls(b"".join(encoded), np.fromiter(map(len, encoded), np.int32, len(encoded)))

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        return offsets_of(self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> str:
        return self.utf8[self.offsets[row] : self.offsets[row + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self.encoded())

    def encoded(self) -> Iterator[bytes]:
        return (self.utf8[start:end] for start, end in pairwise(self.offsets.tolist()))

    def slice(self, start: int, end: int) -> "Strings":
        if end - start == len(self):
            return self
        return Strings(self.utf8[self.offsets[start] : self.offsets[end]], self.lengths[start:end])

    def take(self, rows: Integers) -> "Strings":
        bounds = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        return Strings(b"".join(self.utf8[start:end] for start, end in bounds), self.lengths[rows])


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Compressed sparse rows, with lengths in place of offsets so that chunks simply append."""

    width: int
    row_lengths: Integers
    columns: Integers
    values: Floats

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """From any SciPy sparse matrix or array."""
        rows = matrix.tocsr()
        return cls(rows.shape[1], np.diff(rows.indptr), rows.indices, rows.data)

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        return offsets_of(self.row_lengths)

    def __len__(self) -> int:
        return len(self.row_lengths)

    def slice(self, start: int, end: int) -> "SparseRows":
        entries = slice(self.offsets[start], self.offsets[end])
        lengths = self.row_lengths[start:end]
        return SparseRows(self.width, lengths, self.columns[entries], self.values[entries])

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_matrix  # Slow to import, and scoring never needs it.

        parts = self.values, self.columns, self.offsets
        return csr_matrix(parts, shape=(len(self), self.width), copy=True)


@dataclass(frozen=True, eq=False)
class Documents:
    """Documents in exactly one of the three forms."""

    texts: Strings | None = None
    sparse: SparseRows | None = None
    dense: Floats | None = None

    @property
    def rows(self) -> Strings | SparseRows | Floats:
        for form in (self.texts, self.sparse, self.dense):
            if form is not None:
                return form
        return Strings.of(())

    @property
    def kind(self) -> InputKind:
        return "sparse" if self.sparse is not None else "text" if self.dense is None else "dense"

    @property
    def width(self) -> int:
        """Features in a row, or 0 for text."""
        if self.sparse is not None:
            return self.sparse.width
        return 0 if self.dense is None else int(self.dense.shape[-1])

    def __len__(self) -> int:
        return len(self.rows)

    def chunks(self, size: int, most_rows: int = 1 << 16) -> Iterator["Documents"]:
        """Whole documents, about `size` bytes of them at a time."""
        rows = self.rows
        if len(rows) <= 1:
            yield self
        elif isinstance(rows, Strings):
            for span in spans(rows.offsets, size, most_rows):
                yield Documents(texts=rows.slice(*span))
        elif isinstance(rows, SparseRows):
            for span in spans(rows.offsets, size // 8, most_rows):
                yield Documents(sparse=rows.slice(*span))
        else:
            step = max(1, min(most_rows, size // (4 * self.width + 1)))
            for start in range(0, len(rows), step):
                yield Documents(dense=rows[start : start + step])


def without_long_texts(documents: Documents, most_bytes: int = MAX_TEXT_BYTES) -> Documents:
    """Longer texts are left empty, so that a review sends them to a person."""
    texts = documents.texts
    if texts is None or texts.lengths.max(initial=0) <= most_bytes:
        return documents
    fits = texts.lengths <= most_bytes
    kept = Strings(texts.take(np.flatnonzero(fits)).utf8, texts.lengths * fits)
    return replace(documents, texts=kept)
