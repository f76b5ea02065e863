"""Frequency tables for each question, and for each group of its respondents."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.study import NONE, Crosstab
from reviewrank_service.decisions.study.differences import (
    differences,
    effective_size,
    with_sampling_error,
)
from reviewrank_service.parallel import stop_if_abandoned


class Shares(Protocol):
    """For each code and net, from 0 to 1 or NaN. The interval covers coding error alone."""

    @property
    def estimate(self) -> Floats: ...
    @property
    def lower(self) -> Floats: ...
    @property
    def upper(self) -> Floats: ...


def crosstab(
    names: tuple[str, ...],
    assigned: Flags,
    weights: Floats,
    questions: Integers,
    groups: Integers,
    group_counts: list[int],
    shares_of: Callable[[Floats], Shares],
    confidence: float,
) -> Crosstab:
    """`assigned` is answers by names, and `groups` is answers by groupings.

    `weights` is 0 for a blank. `shares_of` takes such weights, with 0 outside a group too.
    """
    places, totals, cells = [], [], []
    for place, members in _columns(questions, groups, group_counts):
        stop_if_abandoned()
        rows = np.flatnonzero(members & (weights > 0))
        own = weights[rows]
        column = np.zeros((4, len(names)))
        if len(rows):
            shares = shares_of(weights * members)
            given = own @ assigned[rows] / own.sum()
            column[:] = given, shares.estimate, shares.lower, shares.upper
        places.append(place)
        totals.append((len(rows), own.sum(), effective_size(own)))
        cells.append(column)

    of_question, of_grouping, of_group = np.array(places).T.copy()
    respondents, bases, sizes = np.array(totals).T.copy()
    given, estimate, lower, upper = np.stack(cells, axis=1)
    wide_lower, wide_upper = with_sampling_error(estimate, lower, upper, sizes, confidence)

    marks = [np.zeros((0, 3), np.int64)]
    for question, grouping in sorted({place[:2] for place in places if place[1] != NONE}):
        table = np.flatnonzero((of_question == question) & (of_grouping == grouping) & (bases > 0))
        found = differences(estimate[table], wide_lower[table], wide_upper[table], confidence)
        marks.append(np.column_stack([found[:, 0], table[found[:, 1:]]]))
    shares_by_column = given, estimate, lower, upper, wide_lower, wide_upper
    return Crosstab(
        names,
        of_question,
        of_grouping,
        of_group,
        respondents.astype(np.int64),
        bases,
        *(share * bases[:, None] for share in shares_by_column),
        *np.concatenate(marks).T.copy(),
    )


def _columns(
    questions: Integers, groups: Integers, group_counts: list[int]
) -> Iterator[tuple[tuple[int, int, int], Flags]]:
    for question in range(int(questions.max()) + 1):
        asked = questions == question
        yield (question, NONE, NONE), asked
        for grouping, count in enumerate(group_counts):
            for group in range(count):
                yield (question, grouping, group), asked & (groups[:, grouping] == group)
