"""The three forms that documents take: text, sparse rows and dense rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers

InputKind = Literal["text", "sparse", "dense"]


def offsets_of(lengths: Integers) -> NDArray[np.int64]:
    """Where each run starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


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
        return (self.utf8[start:end].decode() for start, end in pairwise(self.offsets.tolist()))

    def take(self, rows: Integers) -> "Strings":
        spans = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        return Strings(b"".join(self.utf8[start:end] for start, end in spans), self.lengths[rows])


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
