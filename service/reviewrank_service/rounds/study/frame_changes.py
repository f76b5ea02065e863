"""Judgments made under earlier codes, in terms of today's frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.coding_round import Code
from reviewrank.values.rounds import Judgments


@dataclass(frozen=True, eq=False)
class Reframed:
    # The same judgments. Their labels are the frame's codes, then any that the frame does not name.
    judgments: Judgments
    # Judgments by the frame's codes: a "yes" to a code since split, which no judgment has settled.
    open_parts: Flags


def successors(codes: Sequence[Code]) -> dict[str, list[int]]:
    """For each name, old or current, the positions of the codes that it has become."""
    become: dict[str, list[int]] = {}
    for position, code in enumerate(codes):
        for name in dict.fromkeys((code.name, *code.formerly)):
            become.setdefault(name, []).append(position)
    return become


def reframed(
    judgments: Judgments, values: Integers, codes: Sequence[Code], answers: int
) -> Reframed:
    """`values` is the judgments' own, checked: judgments by `judgments.labels`.

    Rows from `answers` on are examples. They cannot be asked again, so where a change would leave
    them only their yeses or only their noes, which would bias the code's share, they keep neither.
    """
    names, become = [code.name for code in codes], successors(codes)
    said = dict(zip(judgments.labels, values.T, strict=True))
    unasked = np.full(len(values), UNKNOWN, np.int8)
    own = np.column_stack([said.get(name, unasked) for name in names])

    # For each code, what each of its earlier names says of it.
    inherited: list[list[Integers]] = [[] for _ in codes]
    open_parts, former = np.zeros(own.shape, bool), own == UNKNOWN
    for name in said.keys() & become.keys():
        parts, verdicts = become[name], said[name]
        heirs = [part for part in parts if names[part] != name]
        if len(parts) > 1:
            told_apart = (own[:, heirs] != UNKNOWN).all(axis=1)
            if len(heirs) == len(parts):
                told_apart &= (own[:, heirs] == YES).any(axis=1)
            former[:, parts] |= ~told_apart[:, None]
            open_parts[:, parts] |= ((verdicts == YES) & ~told_apart)[:, None]
            verdicts = np.where((verdicts == YES) | told_apart, UNKNOWN, verdicts)
            if len(heirs) < len(parts):
                kept = names.index(name)
                own[(own[:, kept] == YES) & ~told_apart, kept] = UNKNOWN
        for heir in heirs:
            inherited[heir].append(verdicts)

    is_example = judgments.rows >= answers
    for code, sources in enumerate(inherited):
        if sources:
            own[:, code] = _merged(own[:, code], np.column_stack(sources), is_example)
    open_parts &= own != YES
    own[open_parts] = UNKNOWN
    _withdraw_and_settle(judgments, own, open_parts, former)
    own[former & is_example[:, None] & open_parts[is_example].any(axis=0)] = UNKNOWN

    strays = [label for label in judgments.labels if label not in become]
    table = np.column_stack([own, *(said[label] for label in strays)])
    return Reframed(replace(judgments, values=table, labels=(*names, *strays)), open_parts)


def _merged(own: Integers, sources: Integers, is_example: Flags) -> Integers:
    """Yes if any source is. No only if the judgment was asked of each that it could have been."""
    asked = sources != UNKNOWN
    # Names that no judgment has together are one code's successive names, not codes side by side.
    side_by_side = asked.T @ asked
    complete = asked.any(axis=1) & ((asked @ side_by_side) == asked).all(axis=1)
    counts = complete | (own != UNKNOWN) | ~is_example
    cases = (
        (sources == YES).any(axis=1) & counts,
        own != UNKNOWN,
        (sources == UNDECIDED).any(axis=1),
    )
    return np.select([*cases, complete], [YES, own, UNDECIDED, NO], UNKNOWN)


def _withdraw_and_settle(
    judgments: Judgments, values: Integers, open_parts: Flags, former: Flags
) -> None:
    """An open part withdraws an old "no" that is not later. Any verdict that is left settles it."""
    _, rows = np.unique(judgments.rows, return_inverse=True)
    times = np.zeros_like(rows) if judgments.times is None else judgments.times.astype(np.int64)
    opened_at = np.where(times > 0, times, np.iinfo(np.int64).max)
    for code in np.flatnonzero(open_parts.any(axis=0)):
        opened, latest = open_parts[:, code], np.full(len(rows), -1, np.int64)
        np.maximum.at(latest, rows[opened], opened_at[opened])
        withdrawn = former[:, code] & (values[:, code] == NO) & (times <= latest[rows])
        values[withdrawn, code] = UNKNOWN
        opened &= ~np.isin(rows, rows[values[:, code] >= NO])
