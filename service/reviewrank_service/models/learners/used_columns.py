"""A model over only those columns of a very wide feature space that its examples used."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, SparseRows, offsets_of
from reviewrank_service.models.model import Encoder, Scorer
from reviewrank_service.models.stored import stored


@stored("used_columns")
@dataclass(frozen=True, eq=False)
class UsedColumns:
    columns: NDArray[np.int32]
    scorer: Scorer

    def __post_init__(self) -> None:
        if self.columns.ndim != 1 or not len(self.columns) or (np.diff(self.columns) <= 0).any():
            raise ValueError("the columns must rise")

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        if documents.sparse is None:
            raise ValueError("only sparse rows have columns to keep")
        narrow = keep_columns(documents.sparse, self.columns)
        return self.scorer.posteriors(Documents(sparse=narrow), encoder)


def keep_columns(rows: SparseRows, columns: NDArray[np.int32]) -> SparseRows:
    places = np.searchsorted(columns, rows.columns).clip(max=len(columns) - 1)
    kept = columns[places] == rows.columns
    lengths = np.diff(offsets_of(kept.view(np.int8))[rows.offsets])
    return SparseRows(len(columns), lengths, places[kept].astype(np.int32), rows.values[kept])
