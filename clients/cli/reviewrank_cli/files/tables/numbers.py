"""Cells as numbers: probabilities, weights and feature vectors."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents, SparseRows
from reviewrank_cli.files.errors import FileProblem, quoted

# Makes the error for a cause and a position among the cells.
Blame = Callable[[str, int], FileProblem]

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def parse_numbers(cells: Sequence[str], blame: Blame, most: float = np.inf) -> Floats:
    """Numbers from 0 to `most`, with a decimal point, a decimal comma or a per cent sign."""
    try:
        numbers = np.array(cells, np.float64)
    except ValueError:
        numbers = np.array([_number(cell) for cell in cells])
        with_comma = [n for n, cell in enumerate(cells) if "," in cell]
        if with_comma and all(_THOUSANDS.fullmatch(cells[n].strip()) for n in with_comma):
            cause = "may have a decimal comma or a thousands comma; write it with a point or none"
            raise blame(f"{quoted(cells[with_comma[0]])} {cause}", with_comma[0]) from None
    if not (good := np.isfinite(numbers) & (numbers >= 0) & (numbers <= most)).all():
        bad = int(good.argmin())
        allowed = "of 0 or more" if most == np.inf else f"from 0 to {most:g}"
        raise blame(f"{quoted(cells[bad])} is not a number {allowed}", bad)
    return numbers


def _number(cell: str) -> float:
    digits = cell.strip().removesuffix("%")
    try:
        return float(digits.replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return np.nan


def parse_features(
    cells: Sequence[str], blame: Blame, *, sparse: bool, first_feature: int = 0
) -> Documents:
    """`index:value` pairs, or a number for each feature. Sparse rows are as wide as they need."""

    def parse(some: Sequence[str]) -> Documents:
        return _sparse(some, first_feature) if sparse else _dense(some)

    try:
        return parse(cells)
    except ValueError:
        # To find the row at fault, each is read again, beside the first for its width.
        for position, cell in enumerate(cells):
            try:
                parse([cells[0], cell])
            except ValueError as error:
                raise blame(f"its features cannot be read: {error}", position) from error
        raise


def _values(text: str) -> Floats:
    for separator in ":;,[]":
        text = text.replace(separator, " ")
    values = np.array(text.split(), np.float64)
    if not (np.abs(values) < np.finfo(np.float32).max).all():
        raise ValueError("a value is not finite")
    return values


def _dense(cells: Sequence[str]) -> Documents:
    rows = [_values(cell) for cell in cells]
    if not all(len(row) == len(rows[0]) > 0 for row in rows):
        raise ValueError("every row needs the same number of them")
    return Documents(dense=np.array(rows, np.float32))


def _sparse(cells: Sequence[str], first_feature: int) -> Documents:
    lengths = np.array([cell.count(":") for cell in cells], np.int32)
    pairs = _values(" ".join(cells))
    if len(pairs) != 2 * lengths.sum():
        raise ValueError("each must be index:value")
    columns = pairs[::2] - first_feature
    if not ((columns >= 0) & (columns < 2**31 - 1) & (columns == np.floor(columns))).all():
        raise ValueError(f"an index must be a whole number from {first_feature}")
    width = int(columns.max(initial=0)) + 1
    values = pairs[1::2].astype(np.float32)
    return Documents(sparse=SparseRows(width, lengths, columns.astype(np.int32), values))


def with_width(documents: Documents, width: int) -> Documents:
    """Sparse rows for a model of this width. It has no weight for a feature that it never saw."""
    rows = documents.sparse
    if rows is None or not width:
        return documents
    kept = rows.columns < width
    lengths = np.diff(np.concatenate(([0], np.cumsum(kept)))[rows.offsets]).astype(np.int32)
    return Documents(sparse=SparseRows(width, lengths, rows.columns[kept], rows.values[kept]))
