"""The codings of the questions that share a frame, as the service's table of judgments."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.rounds import Judgments
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.codings import Coding
from reviewrank_cli.files.coding.frame import Frame
from reviewrank_cli.files.coding.offered import offered_codes
from reviewrank_cli.files.errors import listed
from reviewrank_cli.progress import note


@dataclass(frozen=True, eq=False)
class Judged:
    # One for each row of the table.
    codings: list[Coding]
    table: Judgments
    # A coding of each example that is no respondent's answer, in the order of their rows.
    outside: list[Coding]


def flags_of(positions: Sequence[Collection[int] | None], codes: int) -> Flags:
    table = np.zeros((len(positions), codes), np.bool_)
    rows = np.repeat(np.arange(len(positions)), [len(some or ()) for some in positions])
    table[rows, [code for some in positions for code in some or ()]] = True
    return table


def verdicts(
    codings: Sequence[Coding], codes: CodeList, frame: Frame, modelled: Sequence[str] = ()
) -> Integers:
    """Codings by codes: YES, NO, or UNKNOWN for a code that the coder is not known to have had."""
    given = flags_of([coding.codes for coding in codings], len(codes.names))
    if not given.size:
        return given.astype(np.int8)
    young = [e.code for e in frame.entries if e.new or set(e.formerly) - {e.code}]
    old = {old for entry in frame.entries for old in entry.formerly}
    new = np.isin(codes.names, list(set(young) - old))
    in_model = np.isin(range(len(new)), [n for n in map(codes.find, modelled) if n is not None])
    offered, assumed = offered_codes(codings, given, np.full_like(new, codes.closed), new, in_model)
    if late := [codes.names[code] for code in np.flatnonzero(assumed)]:
        note(
            f"Some files never use {listed(late)}, and are taken to have had no need of it. If it "
            "was added after they were coded, say so in a column `new` of the frame."
        )
    return np.where(given, YES, np.where(offered, NO, UNKNOWN)).astype(np.int8)


def judged(
    codings: list[Coding], values: Integers, codes: CodeList, questions: list[int], size: int
) -> Judged:
    """The answers of `questions` are stacked, and each has `size` respondents."""
    outside = {(one.question, one.id, one.content): one for one in codings if one.row < 0}
    after = {key: len(questions) * size + n for n, key in enumerate(outside)}
    rows = [
        after[one.question, one.id, one.content]
        if one.row < 0
        else questions.index(one.question) * size + one.row
        for one in codings
    ]
    by_row = defaultdict(list)
    for row, coding in zip(rows, codings, strict=True):
        by_row[row].append(coding)

    def yields(one: Coding, other: Coding) -> bool:
        return one.precedes(other) or (not one.when.round and one.described(codes) in other.settles)

    # All that nothing is known to follow have the same time, so that none of them wins.
    followers = [
        sum(yields(one, other) for other in by_row[row] if other is not one)
        for row, one in zip(rows, codings, strict=True)
    ]
    table = Judgments(
        np.array(rows, np.int64),
        values,
        tuple(codes.names),
        Strings.of([coding.judge for coding in codings]),
        max(followers, default=0) + 1 - np.array(followers, np.int64),
        np.array([coding.selection for coding in codings], np.int8),
    )
    return Judged(codings, table, list(outside.values()))
