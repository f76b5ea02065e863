"""Checking a column that a caller sent."""

import math
from typing import Any

from numpy.typing import NDArray

from reviewrank_service.errors import InvalidInput


def check_column(
    field: str, column: NDArray[Any], rows: int, lowest: float, highest: float = math.inf
) -> None:
    """There must be one value for each of `rows`, from `lowest` to `highest`."""
    if column.ndim != 1:
        raise InvalidInput(field, f"must be one column, not a table of width {column.shape[-1]}")
    if len(column) != rows:
        raise InvalidInput(field, f"has {len(column):,} values for {rows:,} rows")
    if rows and not lowest <= column.min() <= column.max() <= highest:
        row = int(((column >= lowest) & (column <= highest)).argmin())
        allowed = (
            f"{lowest} or above" if math.isinf(highest) else f"from {lowest} to {highest:.15g}"
        )
        raise InvalidInput(field, f"row {row} holds {column[row]}, but values must be {allowed}")
