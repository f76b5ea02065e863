"""Checking documents before any kernel reads them, and telling blanks and duplicates."""

import numpy as np
import xxhash
from numpy.typing import NDArray

from reviewrank.packing import check_lengths, single_precision
from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.models import BLANK, UNIQUE
from reviewrank_service.compiled import Read, summing_kernel
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.models.features.characters import folded
from reviewrank_service.models.features.placeholders import LONGEST_PLACEHOLDER, is_placeholder

# White space, and the other characters that text extraction leaves of an empty page.
_NO_CONTENT = "".join(c for c in map(chr, range(0x3001)) if c.isspace()) + "\0\ufeff\u200b"


def checked_documents(
    documents: Documents, limits: Limits, field: str, first_row: int = 0
) -> Documents:
    """`documents` with finite float32 values and int32 columns that are all in range."""
    if sum(form is not None for form in vars(documents).values()) > 1:
        raise InvalidInput(field, "set only one of texts, sparse and dense")
    rows = documents.rows
    if isinstance(rows, Strings):
        if len(rows.utf8) > limits.max_text_bytes:
            row = int(rows.lengths.argmax())
            at = f"{field}.texts, row {first_row + row}"
            limits.check("max_text_bytes", int(rows.lengths[row]), at)
        return documents
    if isinstance(rows, SparseRows):
        limits.check("max_width", rows.width, f"{field}.sparse.width")
        return Documents(sparse=_checked_sparse(rows, f"{field}.sparse", first_row))
    if rows.ndim != 2:
        raise InvalidInput(f"{field}.dense.width", "is required")
    limits.check("max_width", documents.width, f"{field}.dense.width")
    values, wrong = _checked_values(rows)
    if wrong is not None:
        row, column = divmod(wrong, documents.width)
        cause = f"row {first_row + row}, column {column} is NaN, infinite or beyond float32"
        raise InvalidInput(f"{field}.dense", cause)
    return Documents(dense=values)


def fingerprints(documents: Documents, exact: bool) -> NDArray[np.int64]:
    """Duplicate documents are `exact` copies. Repeated answers may differ in case and spacing.

    Among documents a placeholder, such as "No text available", is BLANK. An answer never is one.
    """
    rows = documents.rows
    if isinstance(rows, SparseRows):
        return np.where(rows.row_lengths == 0, BLANK, UNIQUE)
    if not isinstance(rows, Strings):
        return np.full(len(rows), UNIQUE, np.int64)

    def fingerprint(encoded: bytes) -> int:
        if not (content := encoded.decode().strip(_NO_CONTENT)):
            return BLANK
        if exact and len(content) <= LONGEST_PLACEHOLDER and is_placeholder(content):
            return BLANK
        key = encoded if exact else " ".join(folded(content).split()).encode()
        return max(xxhash.xxh3_64_intdigest(key) >> 1, UNIQUE + 1)

    return np.fromiter(map(fingerprint, rows.encoded()), np.int64, len(rows))


def _checked_sparse(rows: SparseRows, field: str, first_row: int) -> SparseRows:
    if not rows.width:
        raise InvalidInput(f"{field}.width", "is required")
    if rows.columns.ndim != 1 or rows.columns.shape != rows.values.shape:
        cause = f"there are {rows.columns.size:,} columns for {rows.values.size:,} values"
        raise InvalidInput(f"{field}.columns", cause + ", and neither may have a width")
    check_lengths(f"{field}.row_lengths", rows.row_lengths, len(rows.values), "values")

    def row_of(entry: int) -> int:
        return first_row + int(np.searchsorted(rows.offsets, entry, side="right")) - 1

    # Seen as unsigned, a negative column is too large as well.
    columns = rows.columns.astype(np.int32) if rows.columns.itemsize < 4 else rows.columns
    unsigned = columns.view(f"u{columns.itemsize}")
    if unsigned.max(initial=0) >= rows.width:
        entry = int(np.argmax(unsigned >= rows.width))
        cause = f"row {row_of(entry)} has column {columns[entry]}, but the width is {rows.width}"
        raise InvalidInput(f"{field}.columns", cause)
    values, wrong = _checked_values(rows.values)
    if wrong is not None:
        cause = f"row {row_of(wrong)} has a value that is NaN, infinite or beyond float32"
        raise InvalidInput(f"{field}.values", cause)
    return SparseRows(rows.width, rows.row_lengths, columns.astype(np.int32, copy=False), values)


def _checked_values(values: Floats) -> tuple[Floats, int | None]:
    """`values` as float32, and the position of the first that is not finite."""
    single = single_precision(values)
    if _is_finite(single.ravel()):
        return single, None
    return single, int(np.isfinite(single).argmin())


@summing_kernel
def _is_finite(values: Read[np.float32]) -> bool:
    """Zero times NaN or infinity is NaN. One pass, with no array of flags."""
    total = np.float32(0)
    for place in range(len(values)):
        total += values[place] * np.float32(0)
    return bool(total == 0)
