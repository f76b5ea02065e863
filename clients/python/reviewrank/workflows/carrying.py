"""What both workflows share: turning a caller's arrays into a round's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.rounds import NO_OPINION, NOT_KNOWN, Judgments, Opinions


def with_later(
    judgments: Judgments,
    rows: Integers,
    values: Integers,
    judge: str = "",
    selections: Integers | int = NOT_KNOWN,
) -> Judgments:
    """The table with these judgments (rows by labels) added, as later than all that it has."""
    said, before = (values != UNKNOWN).any(axis=1), len(judgments.rows)

    def longer(column: Integers | None, added: Any) -> Integers:
        earlier = np.zeros(before, np.int8) if column is None else column
        return np.concatenate([earlier, np.broadcast_to(added, len(rows))[said]])

    time = 1 if judgments.times is None else judgments.times.max(initial=0) + 1
    judges = judgments.judges or [""] * before
    return replace(
        judgments,
        rows=longer(judgments.rows, rows),
        values=np.concatenate(
            [np.reshape(judgments.values, (-1, values.shape[1])), values[said]]
        ).astype(np.int8),
        judges=Strings.of([*judges, *[judge] * said.sum()]) if judge or judgments.judges else None,
        times=longer(judgments.times, time),
        selections=longer(judgments.selections, selections).astype(np.int8),
    )


def without_repeats(judgments: Judgments, earlier: int) -> Judgments:
    """Less those that repeat one of the `earlier` judgments whole, and so may undo an overturn."""
    if not earlier:
        return judgments
    whole = np.column_stack([judgments.rows, judgments.values])
    _, firsts, kinds = np.unique(whole, return_index=True, return_inverse=True, axis=0)
    kept = np.append(
        np.arange(earlier), earlier + np.flatnonzero(firsts[kinds[earlier:]] >= earlier)
    )
    arrays = {name: part for name, part in vars(judgments).items() if isinstance(part, np.ndarray)}
    columns: dict[str, Any] = {name: part[kept] for name, part in arrays.items()}
    judges = judgments.judges and judgments.judges.take(kept)
    return replace(judgments, judges=judges, **columns)


def checked_rows(rows: ArrayLike, size: int) -> Integers:
    positions = np.asarray(rows)
    if positions.ndim != 1 or (len(positions) and positions.dtype.kind not in "iu"):
        raise inputs.invalid("rows", "give a list of row positions")
    if (outside := (positions < 0) | (positions >= size)).any():
        raise inputs.invalid("rows", f"{positions[outside][0]} is not a row of the collection")
    return positions.astype(np.int64)


def opinion_table(
    opinions: Mapping[str, ArrayLike] | None, size: int, labels: Sequence[str]
) -> Opinions | None:
    """Each source has a value for each document, or for each of its first labels. NaN: none."""
    if not opinions:
        return None
    tables, columns = [], []
    for source, given in opinions.items():
        try:
            table = np.array(given, np.float32)
        except (TypeError, ValueError):
            raise inputs.invalid("opinions", f"{source!r} must hold numbers, or NaN") from None
        table = table[:, None] if table.ndim == 1 else table
        if table.ndim != 2 or len(table) != size or table.shape[1] > len(labels):
            shape = f"{size} documents by {len(labels)} labels"
            raise inputs.invalid("opinions", f"{source!r} is {table.shape}, not {shape}")
        tables.append(np.where(np.isnan(table), np.float32(NO_OPINION), table))
        columns += [(source, label) for label in labels[: table.shape[1]]]
    sources, about = zip(*columns, strict=True)
    return Opinions(sources, about, np.hstack(tables))
