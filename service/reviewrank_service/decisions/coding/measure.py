"""The F measure of a coded collection, now and as inspection goes on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import Average
from reviewrank_service.compiled import Read, Read2, Write, Write2, kernel, summing_kernel
from reviewrank_service.parallel import map_blocks

# Sums of probabilities that should cancel leave this much behind.
_NOTHING = 1e-6
# Rows are gathered a cacheful at a time, which is faster than visiting them one by one.
_GATHERED_DECISIONS = 1 << 15


@dataclass(frozen=True, eq=False)
class Contingency:
    """A contingency table for each code. From posteriors, the counts are expected ones."""

    tp: Floats
    fp: Floats
    fn: Floats

    @classmethod
    def of(cls, assigned: Flags, truth: Flags | Floats, copies: Integers | None = None) -> Self:
        """`truth` is known, or posteriors. Each row counts `copies` times, or else once."""
        assigned, chances, copies = _as_kernels_take(assigned, truth, copies)

        def count(rows: slice) -> Floats:
            cells = np.zeros((3, assigned.shape[1]))
            _count(assigned[rows], chances[rows], copies[rows], cells)
            return cells

        return cls(*sum(map_blocks(count, len(assigned)), np.zeros((3, assigned.shape[1]))))

    @property
    def cells(self) -> NDArray[np.float64]:
        return np.array([self.tp, self.fp, self.fn], float)

    @property
    def positives(self) -> Floats:
        return self.tp + self.fn

    def __add__(self, other: "Contingency") -> "Contingency":
        return Contingency(*(self.cells + other.cells))

    def averaged(self, average: Average) -> "Contingency":
        """The tables whose mean F is the accuracy: one for each code, or one pooled."""
        return self if average == "macro" else Contingency(*self.cells.sum(axis=1, keepdims=True))

    def f(self, beta: float) -> Floats:
        """F for each code. It is 1 where there was nothing to find and nothing was assigned."""
        hits = (1 + beta**2) * self.tp
        total = hits + self.fp + beta**2 * self.fn
        return np.where(total > _NOTHING, hits / np.maximum(total, _NOTHING), 1.0)

    def accuracy(self, average: Average, beta: float) -> float:
        return float(self.averaged(average).f(beta).mean())


def accuracy_by_depth(
    assigned: Flags,
    truth: Flags | Floats,
    ranking: Integers,
    average: Average,
    beta: float,
    *,
    copies: Integers | None = None,
    table: Contingency | None = None,
) -> Floats:
    """F after putting right 1, 2, ... rows of `ranking`, starting from `table` or their own."""
    assigned, chances, copies = _as_kernels_take(assigned, truth, copies)
    cells = (table or Contingency.of(assigned, chances, copies)).averaged(average).cells
    accuracy = np.empty(len(ranking), np.float32)
    step = 1 + _GATHERED_DECISIONS // assigned.shape[1]
    for start in range(0, len(ranking), step):
        places = slice(start, start + step)
        rows = ranking[places]
        gathered = assigned.take(rows, axis=0), chances.take(rows, axis=0), copies.take(rows)
        _inspect_in_turn(*gathered, beta**2, cells, accuracy[places])
    return accuracy


def expected_gains(
    assigned: Flags, chances: Floats, removing: Floats, adding: Floats, copies: Integers
) -> Floats:
    """For each answer, the sum over codes of the chance of an error times the gain of its fix.

    `removing` is the gain of fixing a false positive, and `adding` that of a false negative.
    """
    codes = assigned.shape[1]
    gains = np.empty((2, codes))
    gains[0], gains[1] = removing, adding
    utilities = np.empty(len(assigned), chances.dtype)
    map_blocks(
        lambda rows: _weigh(assigned[rows], chances[rows], copies[rows], gains, utilities[rows]),
        len(assigned),
    )
    return utilities


def _as_kernels_take(
    assigned: Flags, truth: Flags | Floats, copies: Integers | None
) -> tuple[Flags, Floats, Integers]:
    return (
        np.ascontiguousarray(assigned),
        np.ascontiguousarray(truth, np.promote_types(truth.dtype, np.float32)),
        np.ones(len(assigned), np.int32) if copies is None else copies,
    )


@kernel
def _count(
    assigned: Read2[np.bool_],
    chances: Read2[np.floating],
    copies: Read[np.int32],
    cells: Write2[np.float64],
) -> None:
    for row in range(len(assigned)):
        for code in range(assigned.shape[1]):
            holds = copies[row] * np.float64(chances[row, code])
            given = np.float64(assigned[row, code])
            cells[0, code] += given * holds
            cells[1, code] += given * (copies[row] - holds)
            cells[2, code] += (1 - given) * holds


@kernel
def _weigh(
    assigned: Read2[np.bool_],
    chances: Read2[np.floating],
    copies: Read[np.int32],
    gains: Read2[np.float64],
    utilities: Write[np.floating],
) -> None:
    for row in range(len(assigned)):
        utility = 0.0
        for code in range(assigned.shape[1]):
            holds, given = np.float64(chances[row, code]), np.float64(assigned[row, code])
            utility += given * (1 - holds) * gains[0, code] + (1 - given) * holds * gains[1, code]
        utilities[row] = utility * copies[row]


@summing_kernel
def _inspect_in_turn(
    assigned: Read2[np.bool_],
    chances: Read2[np.floating],
    copies: Read[np.int32],
    recall_weight: float,
    cells: Write2[np.float64],
    accuracy: Write[np.float32],
) -> None:
    tables = cells.shape[1]
    for row in range(len(assigned)):
        for code in range(assigned.shape[1]):
            holds, given = np.float64(chances[row, code]), np.float64(assigned[row, code])
            added = copies[row] * (1 - given) * holds
            table = min(code, tables - 1)
            cells[0, table] += added
            cells[1, table] -= copies[row] * given * (1 - holds)
            cells[2, table] -= added
        summed = 0.0
        for table in range(tables):
            hits = (1 + recall_weight) * cells[0, table]
            total = hits + cells[1, table] + recall_weight * cells[2, table]
            summed += hits / total if total > _NOTHING else 1.0
        accuracy[row] = min(summed / tables, 1.0)
