"""A table to be written: named columns of text or numbers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers
from reviewrank_cli.progress import progress

# Text, or an array of numbers or flags. NaN and a masked flag are empty cells.
Cells: TypeAlias = Sequence[str] | NDArray[Any]
Columns: TypeAlias = Mapping[str, Cells]

BLOCK_CELLS = 100_000


def words(vocabulary: Sequence[str], positions: Integers) -> list[str]:
    cells: list[str] = np.array(vocabulary, object)[positions].tolist()
    return cells


def ranks(ranking: Integers, size: int) -> Floats:
    """Each row's place in a ranking, from 1; an empty cell for a row that has none."""
    places = np.full(size, np.nan)
    places[ranking] = np.arange(1, len(ranking) + 1)
    return places


def stacked(tables: Sequence[Columns]) -> dict[str, Cells]:
    """Tables with the same columns, one under another."""
    return {
        name: np.concatenate([table[name] for table in tables])
        if isinstance(cells, np.ndarray)
        else [cell for table in tables for cell in table[name]]
        for name, cells in tables[0].items()
    }


def row_count(columns: Columns) -> int:
    (count,) = set(map(len, columns.values()))
    return count


def blocks(columns: Columns) -> Iterator[list[Cells]]:
    """Some rows at a time, still as columns, since a column is formatted quickest as a whole."""
    size = 1 + BLOCK_CELLS // len(columns)
    starts = range(0, row_count(columns), size)
    for start in progress(starts, "Writing", "blocks", len(starts)):
        yield [cells[start : start + size] for cells in columns.values()]


def number_cells(numbers: NDArray[Any]) -> list[str]:
    """Whole numbers in full, others to seven digits."""
    if numbers.dtype == np.bool_:
        return words(("0", "1", ""), np.ma.filled(numbers.astype(np.int8), -1))
    present = np.isfinite(numbers)
    filled = numbers[present]
    style = "%d\n" if (filled == np.floor(filled)).all() else "%.7g\n"
    # One format for them all is several times quicker than one for each.
    texts = (style * len(filled) % tuple(filled.tolist())).split()
    return texts if present.all() else words(["", *texts], np.cumsum(present) * present)
