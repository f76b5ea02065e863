"""What the coding columns of each row say, taken together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.review.columns import WARNINGS, CodingColumn
from reviewrank_cli.files.review.groups import keys_of
from reviewrank_cli.files.review.wording import (
    HELD_BACK,
    NOTHING,
    PRIVILEGED,
    RESPONSIVE,
    Meaning,
    Wording,
    mentions_a_question,
    mentions_privilege,
    spoken,
)
from reviewrank_cli.files.tables.collection import Collection


@dataclass(frozen=True, eq=False)
class ReviewCoding:
    """Each has a value for every row of a file."""

    # Rows by (responsive, privileged): YES, NO, UNKNOWN or UNDECIDED.
    values: Integers
    # Something short of an answer suggests privilege.
    warned: Flags
    # The reviewer's own words, for the privilege log.
    bases: Sequence[str]
    descriptions: Sequence[str]


class _Unclear(Exception):
    """With the positions, among a row's coding columns, of those at fault."""

    def __init__(self, cause: str, *columns: int) -> None:
        self.cause, self.columns = cause, columns


def read_coding(
    rows: Collection, columns: Sequence[CodingColumn], wording: Wording
) -> ReviewCoding:
    if not columns:
        none = [""] * len(rows)
        values = np.full((len(rows), 2), UNKNOWN, np.int8)
        return ReviewCoding(values, np.zeros(len(rows), np.bool_), none, none)
    # However long a file is, its rows are coded in few ways.
    ways: dict[tuple[str, ...], int] = {}
    cells = zip(*(rows.cells(one.column) for one in columns), strict=True)
    way_of = np.array([ways.setdefault(row, len(ways)) for row in cells])
    titles, read = [rows.table.names[one.column] for one in columns], []
    for way, row in enumerate(ways):
        try:
            read.append(_row(columns, titles, [cell.strip() for cell in row], wording))
        except _Unclear as unclear:
            where = " and ".join(
                f"{quoted(row[n])} in {quoted(titles[n])}" for n in unclear.columns
            )
            raise rows.problem(f"{where} {unclear.cause}", int((way_of == way).argmax())) from None
    meanings, warned, bases, descriptions = zip(*read, strict=True)
    return ReviewCoding(
        np.array(meanings, np.int8)[way_of],
        np.array(warned)[way_of],
        np.array(bases, object)[way_of].tolist(),
        np.array(descriptions, object)[way_of].tolist(),
    )


def _row(
    columns: Sequence[CodingColumn], titles: Sequence[str], cells: Sequence[str], wording: Wording
) -> tuple[list[int], bool, str, str]:
    meanings = [_cell(one, cell, wording) for one, cell in zip(columns, cells, strict=True)]
    answers = [_answer(question, columns, meanings) for question in (RESPONSIVE, PRIVILEGED)]
    bases, descriptions, warned = [], [], False
    for n, (one, cell, meaning) in enumerate(zip(columns, cells, meanings, strict=True)):
        is_ground = one.kind == "ground" and not names.is_error(cell)
        if meaning is None and not (is_ground and answers[one.question or 0] != UNKNOWN):
            raise _Unclear(_advice(one, cell), n)
        if one.kind in WARNINGS:
            speaks = mentions_privilege(cell) if one.kind == "remark" else keys_of([cell])[0]
            if speaks and wording.meaning(cell, PRIVILEGED) != (UNKNOWN, NO):
                warned = True
                descriptions += [cell] if one.kind == "description" else []
        elif meaning[PRIVILEGED] == YES if meaning else one.question == PRIVILEGED:
            if names.yes_or_no(cell, names.PRIVILEGED) is None:
                bases += _claims(cell, wording) if one.question != PRIVILEGED else [cell]
            elif one.kind == "part":
                bases.append(titles[n])
    return answers, warned, "; ".join(dict.fromkeys(bases)), "; ".join(descriptions)


def _claims(cell: str, wording: Wording) -> list[str]:
    """Of several tags, only those about privilege: the log goes to the other side."""
    tags = map(str.strip, re.split(r"[;,|\n]", cell))
    return [tag for tag in tags if (wording.meaning(tag, None) or NOTHING)[PRIVILEGED] == YES]


def _cell(one: CodingColumn, cell: str, wording: Wording) -> Meaning | None:
    if one.kind in WARNINGS or not cell:
        return NOTHING
    if one.kind == "tags":
        return _tags(cell, wording, strict=one.question is not None)
    meaning = wording.meaning(cell, one.question or RESPONSIVE)
    if meaning is None or one.kind not in ("hold", "opposite"):
        return meaning
    if one.kind == "hold":
        return NOTHING if meaning[RESPONSIVE] in (NO, UNKNOWN) else (UNDECIDED, UNDECIDED)
    if (ticked := names.yes_or_no(wording.mapped(cell))) not in (YES, NO):
        return meaning
    # A box that is not ticked says nothing.
    answer = NO if ticked == YES else UNKNOWN
    return (UNKNOWN, answer) if one.question == PRIVILEGED else (answer, UNKNOWN)


def _tags(cell: str, wording: Wording, *, strict: bool) -> Meaning | None:
    """Tags about other things are passed over, unless the column is named after a question."""
    found = []
    for tag in re.split(r"[;,|\n]", wording.mapped(cell)):
        if (meaning := wording.meaning(tag, None)) is not None:
            found.append(meaning)
        elif (
            strict
            or names.is_error(tag)
            or mentions_a_question(tag)
            or HELD_BACK.search(spoken(tag))
        ):
            return None
    said = [{meaning[question] for meaning in found} for question in (RESPONSIVE, PRIVILEGED)]
    if any(answers >= {YES, NO} for answers in said):
        return None
    responsive, privileged = map(_strongest, said)
    return responsive, privileged


def _strongest(answers: set[int]) -> int:
    """A yes stands beside "Needs Further Review", since it sets no document loose. A no waits."""
    return next((answer for answer in (YES, UNDECIDED, NO) if answer in answers), UNKNOWN)


def _answer(
    question: int, columns: Sequence[CodingColumn], meanings: Sequence[Meaning | None]
) -> int:
    said = {n: meaning[question] for n, meaning in enumerate(meanings) if meaning}
    # "Work Product: no" leaves other privileges open, unless all such columns say no and there is
    # no column for the whole question. The same goes for "Privilege Type: none".
    own = [n for n, one in enumerate(columns) if one.question == question]
    whole = any(columns[n].kind == "answer" for n in own)
    parts = [n for n in own if columns[n].kind == "part"]
    partial = parts if whole or any(said.get(n) != NO for n in parts) else []
    partial += [n for n in own if columns[n].kind == "ground" and (whole or parts)]
    said = {n: answer for n, answer in said.items() if answer != NO or n not in partial}
    first = {answer: n for n, answer in reversed(said.items())}
    if YES in first and NO in first:
        option = f"--{REVIEW_LABELS[question]}-column"
        cause = f"disagree; settle it, or name the column that stands with {option}"
        raise _Unclear(cause, first[YES], first[NO])
    return _strongest(set(first))


def _advice(one: CodingColumn, cell: str) -> str:
    if one.kind == "tags" and one.question is not None:
        return (
            f"is not understood. If the column answers the question, name it with "
            f"--{REVIEW_LABELS[one.question]}-column; if not, with --ignore-column"
        )
    meanings = "privileged, not privileged, responsive" if one.kind == "tags" else "yes, no"
    example = quoted(f"{cell[:40]}={'empty' if names.is_error(cell) else 'pending'}")
    return (
        f"is neither yes nor no. Say what it means ({meanings}, pending or empty) as in "
        f"--map-value {example}, or leave the column unread with --ignore-column"
    )
