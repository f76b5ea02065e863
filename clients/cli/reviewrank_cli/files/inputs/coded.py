"""Answers that people have coded: examples, and files that come back."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags
from reviewrank_cli.files import names
from reviewrank_cli.files.inputs.codes import (
    CodeList,
    Written,
    code_key,
    find_code_columns,
    split_codes,
    written_codes,
)
from reviewrank_cli.files.inputs.labelled import (
    Examples,
    examples_of,
    source_of,
)
from reviewrank_cli.files.inputs.matching import positions_of, refuse_other_texts
from reviewrank_cli.files.inputs.reviewed import _conflict, _refuse_repeats
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note


def read_coding_examples(
    path: Path,
    reading: Reading,
    collection: Collection | None = None,
    codes: CodeList | None = None,
    single_code: bool | None = None,
) -> Examples:
    """New codes are added to `codes`."""
    codes = codes or CodeList()
    table = Table(path, reading)
    shape = find_code_columns(table, codes.names)
    source, twins = source_of(table, shape.columns, collection)
    written = written_codes(source, shape)
    if not codes.closed_by:
        codes.add(shape.flagged)  # A column of zeros is a code too.
    answers = codes.flags(codes.positions(source, written)).astype(np.int8)
    if not answers.any():
        raise table.problem(f"no row has a code in {table.describe(shape.columns)}")

    if single_code and (several := answers.sum(axis=1) > 1).any():
        raise source.problem("it has several codes, despite --single-code", int(several.argmax()))

    # An empty cell says that no code applies, unless the row is one of those to be coded.
    empty = np.array([cell is None for cell in written])
    if reading.empty_codes is None:
        uncoded = empty & ((twins >= 0) | bool(shape.flagged and _has_zeros(source, shape.columns)))
        rest = empty & ~uncoded
        if rest[len(rest) // 2 - 1 :].all() and rest.sum() > 20:
            raise source.problem(
                "no row has codes from here on; pass --empty-codes uncoded if these are yet to be "
                "coded, or --empty-codes none if no code applies to them",
                int(np.flatnonzero(~rest)[-1]) + 1,
            )
        answers[uncoded] = UNKNOWN
    elif reading.empty_codes == "uncoded":
        answers[empty] = UNKNOWN
    note(f"{path}: {len(codes.names):,} codes, from {table.describe(shape.columns, 8)}")
    return examples_of(source, tuple(codes.names), answers, collection, twins)


def _has_zeros(source: Collection, columns: Sequence[int]) -> bool:
    return any(NO in source.answers(column) for column in columns)


def read_inspections(
    paths: Sequence[Path],
    reading: Reading,
    ids: Sequence[str],
    codes: CodeList,
    texts: Collection | None = None,
    *,
    blind: bool = False,
) -> dict[int, list[int]]:
    """The positions in `codes` of each inspected row's codes. A `blind` list came with none."""
    inspected: dict[int, list[int]] = {}
    origins: dict[int, Path] = {}
    for path in paths:
        table = Table(path, reading)
        if not table.sample:
            continue
        shape = find_code_columns(table, codes.names, ours=True)
        marks = map(table.usual, (names.CHECKED, names.SUGGESTED, names.STATUS))
        returned = Collection(table, (*shape.columns, *marks), "ignored", repeats=True)
        rows, written = positions_of(returned, ids), written_codes(returned, shape)
        _refuse_repeats(returned, rows, np.arange(len(rows)))
        if texts is not None:
            refuse_other_texts(returned, rows, texts)
        done = _seen(returned, written, whole=len(rows) == len(ids) and not blind, blind=blind)
        written = [cell if is_done else None for cell, is_done in zip(written, done, strict=True)]
        positions = codes.positions(returned, written)
        for at in np.flatnonzero(done).tolist():
            row = int(rows[at])
            if inspected.setdefault(row, positions[at]) != positions[at]:
                raise _conflict(returned, at, "codes", origins[row])
            origins[row] = path
        note(f"{path}: {done.sum():,} of {len(returned):,} rows are checked")
    return inspected


def _seen(returned: Collection, written: Sequence[Written], *, whole: bool, blind: bool) -> Flags:
    """The rows that a person has looked at.

    In a work list or a whole result, those that are marked or changed. In any other file, rows
    picked out of a result among them, every row counts and an empty cell says "no code".
    """
    table = returned.table
    checked, suggested, status = map(table.usual, (names.CHECKED, names.SUGGESTED, names.STATUS))
    is_ranked = table.usual(names.RANK) is not None
    is_result = is_ranked and (status is not None or suggested is None)
    if checked is None:
        if not (whole if is_result else suggested is not None):
            return np.ones(len(returned), np.bool_)
        if suggested is None:
            raise table.problem(
                "it is a whole result, which does not show what a person checked. Keep only "
                "the rows that were checked, or mark them in a column named `checked`"
            )
        note(f"{table.path}: only changed rows count. Confirm others in a column named `checked`.")
    seen = np.zeros(len(returned), np.bool_)
    if checked is not None:
        seen |= returned.answers(checked, (frozenset({"checked", "ok", "done"}),)) == YES
    if is_result and status is not None:
        seen |= [cell == "inspected" for cell in returned.cells(status)]
    if suggested is not None:
        before = map(split_codes, returned.cells(suggested))
        seen |= [_keys(old) != _keys(new) for old, new in zip(before, written, strict=True)]
    elif blind:
        seen |= [cell is not None for cell in written]
    return seen


def _keys(codes: Sequence[str] | None) -> set[str]:
    return set(map(code_key, codes or ()))
