"""The rows of a coded file that a person has looked at, and what they could choose from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.rounds import NOT_KNOWN
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.cells import Given, flag_table, given_codes
from reviewrank_cli.files.coding.codes import CodeList, code_key, split_codes
from reviewrank_cli.files.coding.layout import Part
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.provenance import Moment
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.numbers import parse_features
from reviewrank_cli.files.tables.roles import named_text
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note

# The column in which our lists and results record the codes that a coder could choose from.
OFFERED = "offered_codes"
MARKS = ("checked", "suggested", "status", "rank", "settles", names.plain(OFFERED))
Kind = Literal["examples", "reviewed", "audit"]


@dataclass(eq=False)
class Coding:
    """One person's codes for one answer."""

    path: Path
    # Among its file's rows, and as a spreadsheet numbers them.
    place: int
    number: int
    # Positions in the list of codes, in the coder's order. None: its cells are empty.
    codes: Given
    # The codes that the coder could choose from, if the file records them.
    offered: frozenset[int] | None = None
    question: int = 0
    # The respondent, or -1 for an example from elsewhere.
    row: int = -1
    id: str = ""
    # The answer's text or features.
    content: str = ""
    reviewed: bool = False
    judge: str = ""
    when: Moment = field(default_factory=Moment)
    selection: int = NOT_KNOWN
    # The codings that this one was asked to settle, each as `described`.
    settles: list[str] = field(default_factory=list)

    def precedes(self, other: "Coding") -> bool:
        """Whether it is known to be the earlier."""
        return other.reviewed if self.reviewed != other.reviewed else self.when.precedes(other.when)

    def described(self, codes: CodeList) -> str:
        given = ";".join(codes.names[code] for code in self.codes or ())
        return f"{self.judge or self.path.name}: {given or 'none'}"


def read_codings(
    rows: Collection, part: Part, codes: CodeList, places: Sequence[int], kind: Kind, whole: bool
) -> list[Coding]:
    """Those of the rows at `places` that a person has looked at.

    In a work list, or a result that is `whole`, rows that are marked or changed. In any
    other file, rows picked out of a result among them, every row counts.
    """

    def cells(name: str) -> list[str] | None:
        column = part.column(name)
        return None if column is None else [rows.cells(column)[place] for place in places]

    checked, suggested, status, rank, settles, offered = map(cells, MARKS)
    if kind == "examples" and suggested is None:
        checked = rank = None  # These are the survey's own variables.
    is_result = rank is not None and (status is not None or suggested is None)
    is_list = checked is not None or (whole if is_result else suggested is not None)
    if is_list and checked is None and suggested is None:
        raise rows.table.problem(
            "it is a whole result, which does not show what a person checked. Keep only "
            "the rows that were checked, or mark them in a column named `checked`"
        )
    if is_list and checked is None:
        note(f"{rows.table.path}: only inspected and changed rows count, or those under `checked`")
    confirmed = np.full(len(places), not is_list)
    if checked is not None:
        column = part.column("checked") or 0
        confirmed = rows.answers(column, names.tiers("checked, ok, done"))[list(places)] == YES
    inspected = np.array([cell == "inspected" for cell in status or [""] * len(places)], np.bool_)
    if is_result and offered:
        inspected |= [bool(cell) for cell in offered]
    changed = np.zeros(len(places), np.bool_)
    if kind == "audit":
        suggested = suggested or [""] * len(places)
    if suggested is not None:
        now = zip(*([rows.cells(n)[at] for at in places] for n in part.shape.columns), strict=True)
        changed[:] = [_keys(a) != _keys(";".join(b)) for a, b in zip(suggested, now, strict=True)]
    # Rows that nobody touched are left unread: they may hold codes that the frame has dropped.
    seen = np.flatnonzero(confirmed | changed | (inspected & is_result)).tolist()
    kept = [places[n] for n in seen]
    given = given_codes(rows, part.shape, codes, kept)
    codings = [
        Coding(rows.table.path, at, rows.row_numbers[at], some)
        for at, some in zip(kept, given, strict=True)
    ]

    recorded = {cell: _positions(split_codes(cell), codes) for cell in set(offered or ()) if cell}
    for n, coding in zip(seen, codings, strict=True):
        if is_list or is_result:
            coding.codes = coding.codes or ()
        coding.offered = recorded.get(offered[n]) if offered else None
        coding.settles = settles[n].split(" | ") if settles else []
        if inspected[n] and not changed[n] and coding.offered is not None:
            # The model filled in the codes that came later.
            coding.codes = tuple(code for code in coding.codes or () if code in coding.offered)
    if part.shape.flagged:
        flagged = np.array(part.shape.flagged, object)
        for coding, flags in zip(codings, flag_table(rows, part.shape, kept), strict=True):
            if coding.codes is not None:
                coding.offered = _positions(flagged[flags != UNKNOWN], codes)
    return codings


def _positions(written: Sequence[str], codes: CodeList) -> frozenset[int]:
    return frozenset(n for name in written if (n := codes.find(name)) is not None)


def _keys(cell: str) -> set[str]:
    return set(map(code_key, split_codes(cell)))


def documents_of(examples: Sequence[Coding], like: Table) -> Documents:
    """As texts, or as features if that is what the file `like` has."""
    cells = [example.content for example in examples]
    if named_text(like) is not None or like.usual(names.FEATURES) is None:
        return Documents(texts=Strings.of(cells))
    return parse_features(
        cells,
        lambda cause, at: FileProblem(examples[at].path, cause, examples[at].number),
        sparse=any(":" in cell for cell in cells),
        first_feature=like.reading.first_feature or 0,
    )


def refuse_several(codings: Sequence[Coding]) -> None:
    for coding in (coding for coding in codings if len(coding.codes or ()) > 1):
        raise FileProblem(coding.path, "it has several codes, despite --single-code", coding.number)
