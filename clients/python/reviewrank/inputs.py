"""What callers may pass as documents, and how that becomes chunks for the wire."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain, islice
from typing import Any, Protocol

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from reviewrank.codec import CHUNK_BYTES
from reviewrank.errors import ReviewRankError
from reviewrank.packing import single_precision
from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings


class SparseMatrix(Protocol):
    def tocsr(self) -> Any: ...


# Among texts, None, NaN or pandas' NA is a document without text.
DocumentsLike = Sequence[str | None] | SparseMatrix | NDArray[Any] | Documents

_TEXTS_AT_ONCE = 1 << 13


def indexable(documents: Any, field: str = "documents") -> Any:
    """`documents` as a list of texts, a CSR matrix or a 2-D array, copying as little as it can."""
    if isinstance(documents, Documents):
        rows = documents.rows
        if isinstance(rows, SparseRows):
            return rows.to_scipy()
        return list(rows) if isinstance(rows, Strings) else rows
    if hasattr(documents, "tocsr"):
        return documents.tocsr()
    if isinstance(documents, list | tuple) and (not documents or np.ndim(documents[0]) == 0):
        return documents
    array = np.asarray(documents)
    if array.ndim == 1 and array.dtype.kind in "OUT":
        return array.tolist()
    if array.dtype.kind == "O":
        # A data frame whose columns differ in type.
        with suppress(TypeError, ValueError):
            array = array.astype(np.float64)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise invalid(field, "give a list of texts, a sparse matrix or a 2-D array of numbers")
    return array


def count(documents: Any) -> int:
    """Of documents that are `indexable`, as are those of `take` and `stack`."""
    return len(documents) if isinstance(documents, list | tuple) else int(documents.shape[0])


def take(documents: Any, rows: Integers) -> Any:
    if isinstance(documents, list | tuple):
        return [documents[row] for row in rows.tolist()]
    return documents[rows]


def stack(first: Any, second: Any) -> Any:
    if isinstance(first, list | tuple):
        return [*first, *second]
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.concatenate([first, second])
    from scipy import sparse

    return sparse.vstack([sparse.csr_matrix(first), sparse.csr_matrix(second)], format="csr")


def chunks(
    documents: DocumentsLike | Iterator[DocumentsLike], field: str = "documents"
) -> Iterator[Documents]:
    """At least one chunk, ready to send. Each is made only when it is asked for."""
    return map(for_the_wire, cut(documents, field))


def cut(
    documents: DocumentsLike | Iterator[DocumentsLike], field: str = "documents"
) -> Iterator[Documents]:
    """Chunks whose features are not yet converted, and so may be views of the caller's arrays."""
    if isinstance(documents, Iterator):
        for batch in chain([next(documents, [])], documents):
            # Copied, since the iterator may refill its arrays before these are sent.
            yield from map(deepcopy, cut(batch, field))
    elif isinstance(documents, Documents):
        yield from documents.chunks(CHUNK_BYTES)
    elif isinstance(rows := indexable(documents, field), np.ndarray):
        yield from Documents(dense=rows).chunks(CHUNK_BYTES)
    elif isinstance(rows, list | tuple):
        yield from _text_chunks(rows, field)
    else:
        yield from Documents(sparse=SparseRows.of(rows)).chunks(CHUNK_BYTES)


def for_the_wire(chunk: Documents) -> Documents:
    """With features as float32 and columns as int32."""
    if chunk.dense is not None:
        return Documents(dense=single_precision(chunk.dense))
    if rows := chunk.sparse:
        # Columns that do not fit are left as they are, for the server to refuse.
        columns = np.asarray(rows.columns, np.int32) if rows.width < 1 << 31 else rows.columns
        values = single_precision(rows.values)
        return Documents(sparse=SparseRows(rows.width, rows.row_lengths, columns, values))
    return chunk


def as_answers(field: str, labels: ArrayLike, undecided: bool = False) -> Integers:
    """As YES, NO, UNKNOWN or, if allowed, UNDECIDED. None, NaN and masked entries are unknown."""
    if hasattr(labels, "toarray"):
        labels = labels.toarray()
    try:
        given: Any = np.ma.asarray(labels)
        if given.dtype.kind == "O":
            given = np.ma.MaskedArray(given, np.vectorize(_is_missing, [bool])(given.data))
        numbers = np.ma.filled(given, 0).astype(np.float32)
        numbers[np.ma.getmaskarray(given)] = np.nan
    except (TypeError, ValueError):
        raise invalid(field, "give true, false or None for each label") from None
    numbers = np.where(np.isnan(numbers), UNKNOWN, numbers)
    allowed = YES, NO, UNKNOWN, UNDECIDED if undecided else UNKNOWN
    if (wrong := ~np.isin(numbers, allowed)).any():
        raise invalid(field, f"row {np.argwhere(wrong)[0, 0]} is not true, false or unknown")
    return numbers.astype(np.int8)


def invalid(field: str, cause: str) -> ReviewRankError:
    return ReviewRankError(grpc.StatusCode.INVALID_ARGUMENT, f"{field}: {cause}", field)


def _is_missing(value: object) -> bool:
    """pandas' NA is told by its name, so that the client need not import pandas."""
    is_nan = isinstance(value, float | np.floating) and value != value
    return value is None or bool(is_nan) or type(value).__name__ == "NAType"


def _text_chunks(texts: Sequence[str | None], field: str) -> Iterator[Documents]:
    remaining, done, wanted = iter(texts), 0, 256
    while True:
        batch: list[Any] = [
            text if isinstance(text, str) or not _is_missing(text) else ""
            for text in islice(remaining, wanted)
        ]
        try:
            strings = Strings.of(batch)
        except TypeError:
            row = next(row for row, text in enumerate(batch) if not isinstance(text, str))
            cause = f"row {done + row} is a {type(batch[row]).__name__}, not a text"
            raise invalid(field, cause) from None
        yield from Documents(texts=strings).chunks(2 * CHUNK_BYTES)
        done += len(batch)
        if done == len(texts):
            return
        wanted = min(_TEXTS_AT_ONCE, 1 + CHUNK_BYTES * len(batch) // (1 + len(strings.utf8)))
