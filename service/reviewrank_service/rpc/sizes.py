"""How large values and documents are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, InputKind
from reviewrank.values.models import ModelCard


def columns_of(value: Any) -> list[NDArray[Any] | memoryview]:
    """Every array and run of bytes in a request's part or a reply. Small calls wait for this."""
    columns: list[NDArray[Any] | memoryview] = []
    waiting = [value]
    for item in waiting:
        if isinstance(item, np.ndarray):
            columns.append(item)
        elif type(item) is bytes:
            columns.append(memoryview(item))
        elif type(item) is dict:
            waiting += item.values()
        elif type(item) is tuple and item and hasattr(item[0], "__dict__"):
            waiting += item
        elif hasattr(item, "__dict__") and type(item) is not ModelCard:
            waiting += vars(item).values()
    return columns


def size_of(value: Any) -> int:
    return sum([column.nbytes for column in columns_of(value)])


@dataclass(frozen=True)
class Shape:
    """Of some documents. `kind` is None where the caller sent scores alone."""

    kind: InputKind | None
    rows: int
    nbytes: int
    width: int = 0

    @classmethod
    def of(cls, documents: Documents) -> "Shape":
        return cls(documents.kind, len(documents), size_of(documents), documents.width)

    def with_rows(self, rows: int) -> "Shape":
        return replace(self, rows=rows, nbytes=self.nbytes * rows // max(self.rows, 1))

    def at_most(self, rows: int, nbytes: int) -> "Shape":
        return self.with_rows(min(self.rows, rows, self.rows * nbytes // (self.nbytes + 1) + 1))
