"""Who made each judgment in a file, when, and how its document came to be judged."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from reviewrank.values.arrays import Doubles, Integers
from reviewrank.values.rounds import NOT_KNOWN, SELECTIONS
from reviewrank_cli.files import names
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table

_DAY = 86_400


class Moment(NamedTuple):
    """When one judgment was made, as `Provenance` has it."""

    round: int = 0
    span: Doubles = np.full((2, 2), np.nan)
    clock: str = ""

    def precedes(self, other: "Moment") -> bool:
        """Whether it is known to be the earlier."""
        by_date = self.clock == other.clock and (self.span[:, 1] < other.span[:, 0]).all()
        return bool(by_date or 0 < self.round < other.round)


@dataclass(frozen=True, eq=False)
class Provenance:
    """Each has a value for every row of a file."""

    judges: Sequence[str]
    # 0 where there is none.
    rounds: Integers
    # Rows by (day first, month first) by (earliest, latest), in seconds. NaN: not known.
    spans: Doubles
    # Only times with the same `clock` can be compared: a bare "Date" may be the document's.
    clock: str
    selections: Integers
    # In a queue of ours, what had been said of the document when it was handed out.
    earlier: Sequence[str]

    def moment(self, at: int) -> Moment:
        return Moment(int(self.rounds[at]), self.spans[at], self.clock)

    @property
    def has_order(self) -> bool:
        return bool(self.rounds.any() or not np.isnan(self.spans).all())


def provenance_columns(table: Table, *, of_documents: bool = False) -> dict[str, int]:
    """In a file `of_documents`, a date or a round is not about the review unless it says so."""
    roles = {"judge": names.JUDGE, "review date": names.JUDGED_AT}
    if not of_documents:
        roles["round"], roles["date"] = names.ROUND, names.SOME_TIME
        roles["selection"], roles["earlier"] = names.SELECTION, names.EARLIER_ANSWERS
    found = {
        role: [n for tier in tiers for n in table.among(tier)] for role, tiers in roles.items()
    }
    return {role: columns[0] for role, columns in found.items() if columns}


def read_provenance(rows: Collection, columns: dict[str, int]) -> Provenance:
    def cells(role: str) -> Sequence[str]:
        return [cell.strip() for cell in rows.cells(columns[role])] if role in columns else none

    none = [""] * len(rows)
    clock = "review date" if "review date" in columns else "date"
    rounds = {cell: re.fullmatch(r"\D*(\d{1,9})(\.0)?", cell) for cell in set(cells("round"))}
    selections = {name: number for number, name in enumerate(SELECTIONS)}
    return Provenance(
        cells("judge"),
        np.array([int(found[1]) if (found := rounds[cell]) else 0 for cell in cells("round")]),
        _spans(cells(clock)),
        clock,
        np.array([selections.get(cell.lower(), NOT_KNOWN) for cell in cells("selection")], np.int8),
        cells("earlier"),
    )


def _spans(cells: Sequence[str]) -> Doubles:
    """03/04/2021 is read both ways, unless another date in the column shows which is meant."""
    places = {cell: n for n, cell in enumerate(dict.fromkeys(cells))}
    pairs = [re.match(r"(\d\d?)[./-](\d\d?)[./-]\d\d", cell) for cell in places]
    day_first, month_first = (any(int(pair[n]) > 12 for pair in pairs if pair) for n in (1, 2))
    ways = (True, False) if day_first == month_first else (day_first, day_first)
    spans = [
        [_span(cell, way and pair is not None) for way in ways]
        for cell, pair in zip(places, pairs, strict=True)
    ]
    return np.array(spans, np.float64)[[places[cell] for cell in cells]]


def _span(cell: str, day_first: bool) -> tuple[float, float]:
    """A date with no time of day is the whole day. A time with no zone is taken as UTC."""
    if re.fullmatch(r"1\d{9}(\.\d+)?", cell):
        return float(cell), float(cell)
    if re.fullmatch(r"[34]\d{4}(\.\d+)?", cell):  # A spreadsheet's count of days.
        start = (float(cell) - 25_569) * _DAY
        return start, start if "." in cell else start + _DAY - 1
    if 6 <= len(cell) < 60:
        with suppress(ValueError, OverflowError):
            first, last = _bounds(cell, day_first)
            # One that lacks its year or its day says too little.
            if last - first < _DAY:
                return first, last
    return np.nan, np.nan


def _bounds(cell: str, day_first: bool) -> list[float]:
    if len(cell) >= len("2021-03-04 09:15:00"):
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell)
            return [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()] * 2
    from dateutil.parser import parse

    ends = datetime(1972, 1, 1, tzinfo=UTC), datetime(2400, 12, 28, 23, 59, 59, tzinfo=UTC)
    return [parse(cell, default=end, dayfirst=day_first).timestamp() for end in ends]
