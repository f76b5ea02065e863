"""From the table of judgments to what stands: the latest word on each document and label."""

from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.rounds import RANKED, Disagreements, Judgments
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput


@dataclass(frozen=True, eq=False)
class Standing:
    # The documents and examples that have a judgment, in rising order.
    rows: Integers
    # Those rows by labels: YES, NO, UNKNOWN or UNDECIDED.
    values: Integers
    overturns: Disagreements
    conflicts: Disagreements

    def table(self, rows: int) -> Integers:
        """The first `rows` rows by labels, UNKNOWN where there is no judgment."""
        table = np.full((rows, self.values.shape[1]), UNKNOWN, np.int8)
        inside = self.rows < rows
        table[self.rows[inside]] = self.values[inside]
        return table


def checked_values(judgments: Judgments, rows: int, labels: int) -> Integers:
    """Judgments by labels, once every column of the table is known to be in range."""
    count, values = len(judgments.rows), judgments.values
    check_column("judgments.rows", judgments.rows, count, 0, rows - 1)
    if values.size != count * labels or (values.size and values.shape[1:] not in ((), (labels,))):
        raise InvalidInput("judgments.values", f"needs {labels} for each of {count:,} judgments")
    values = values.reshape(count, labels)
    if (wrong := (values < UNDECIDED) | (values > YES)).any():
        cause = f"row {np.argwhere(wrong)[0, 0]} is not 1, 0, -1 or -2"
        raise InvalidInput("judgments.values", cause)
    if judgments.times is not None:
        check_column("judgments.times", judgments.times, count, 0)
    if judgments.selections is not None:
        check_column("judgments.selections", judgments.selections, count, 0, RANKED)
    if judgments.judges is not None and len(judgments.judges) != count:
        cause = f"there are {len(judgments.judges):,} for {count:,} judgments"
        raise InvalidInput("judgments.judges", cause)
    return values.astype(np.int8, copy=False)


def resolve(judgments: Judgments, rows: int, labels: int) -> Standing:
    """`rows` counts documents and examples, and `labels` the columns of the judgments' values.

    A judgment gives way only to one that is known to be later. If those that are left disagree,
    the label is UNDECIDED.
    """
    values = checked_values(judgments, rows, labels)
    judged, places, counts = np.unique(judgments.rows, return_inverse=True, return_counts=True)
    standing = np.full((len(judged), labels), UNKNOWN, np.int8)
    once = counts[places] == 1
    standing[places[once]] = values[once]

    positions, columns = np.nonzero((values != UNKNOWN) & ~once[:, None])
    times = np.zeros_like(positions) if judgments.times is None else judgments.times[positions]
    cells = places[positions] * labels + columns
    order = np.lexsort((times, cells))
    positions, columns, times, cells = (part[order] for part in (positions, columns, times, cells))
    said, latest = values[positions, columns], np.searchsorted(cells, cells, side="right") - 1
    differs, superseded = said != said[latest], (times > 0) & (times < times[latest])
    conflict = differs & ~superseded
    standing.flat[cells] = said[latest]
    standing.flat[cells[conflict]] = UNDECIDED

    def pairs(chosen: Integers) -> Disagreements:
        first, second = positions[chosen], positions[latest[chosen]]
        return Disagreements(judgments.rows[first], columns[chosen], first, second)

    overturns = pairs(np.flatnonzero(differs & superseded & (said != UNDECIDED)))
    return Standing(judged.astype(np.int64), standing, overturns, pairs(np.flatnonzero(conflict)))
