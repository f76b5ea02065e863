"""Choosing and joining documents, in any of the three forms."""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import Documents, SparseRows, Strings, offsets_of


def take(documents: Documents, rows: Integers) -> Documents:
    given = documents.rows
    if isinstance(given, Strings):
        return Documents(texts=given.take(rows))
    if not isinstance(given, SparseRows):
        return Documents(dense=given[rows])
    lengths = given.row_lengths[rows]
    offsets = offsets_of(lengths)
    entries = np.repeat(given.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
    kept = SparseRows(given.width, lengths, given.columns[entries], given.values[entries])
    return Documents(sparse=kept)


def stack(parts: Sequence[Documents]) -> Documents:
    """Those parts that have rows must be of one form and width."""
    parts = [part for part in parts if len(part)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    if texts := [part.texts for part in parts if part.texts is not None]:
        lengths = np.concatenate([part.lengths for part in texts])
        return Documents(texts=Strings(b"".join(part.utf8 for part in texts), lengths))
    if sparse := [part.sparse for part in parts if part.sparse is not None]:
        columns = zip(*((p.row_lengths, p.columns, p.values) for p in sparse), strict=True)
        return Documents(sparse=SparseRows(sparse[0].width, *map(np.concatenate, columns)))
    return Documents(dense=np.concatenate([part.dense for part in parts]))


def in_form(documents: Documents, kind: str | None) -> Documents:
    """Sparse and dense rows stand in for each other."""
    if kind == "dense" and documents.sparse is not None:
        return Documents(dense=documents.sparse.to_scipy().toarray())
    if kind == "sparse" and (dense := documents.dense) is not None:
        rows, columns = np.nonzero(dense)
        lengths = np.count_nonzero(dense, axis=1)
        sparse = SparseRows(dense.shape[1], lengths, columns.astype(np.int32), dense[rows, columns])
        return Documents(sparse=sparse)
    return documents
