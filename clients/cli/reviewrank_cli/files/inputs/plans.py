"""Earlier plans: what a run decided, and what has gone out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.review import DECISIONS, LOG, NO_DECISION, PRODUCE
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.inputs.matching import positions_of
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table


def decisions_in(plan: Collection, column: int, allowed: Sequence[str] = DECISIONS) -> Integers:
    """Positions in DECISIONS."""
    positions, wrong = (
        {word: DECISIONS.index(word) for word in allowed},
        f"is not one of {listed(allowed)}",
    )
    return plan.meanings(column, lambda cell: positions.get(cell.strip().lower()), wrong)


def read_decisions(path: Path, ids: Sequence[str]) -> Integers:
    """For each of `ids`, its decision in the plan, or NO_DECISION if it was not there."""
    table = Table(path, Reading())
    if (column := table.usual([frozenset({"decision"})])) is None:
        raise table.problem(f"it is no plan: `decision` is not among {table.describe()}")
    plan = Collection(table, [column], "ignored")
    decisions = np.full(len(ids), NO_DECISION, np.int8)
    decisions[positions_of(plan, ids)] = decisions_in(plan, column)
    return decisions


def read_released(paths: Sequence[Path], ids: Sequence[str]) -> Integers:
    """What these plans produced or logged. A log cannot take back what was once produced."""
    plans = np.array([read_decisions(path, ids) for path in paths])
    went_out = [(plans == decision).any(axis=0) for decision in (PRODUCE, LOG)]
    return np.select(went_out, [PRODUCE, LOG], NO_DECISION).astype(np.int8)
