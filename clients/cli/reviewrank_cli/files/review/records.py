"""Every file's judgments as one table, with the order among them that the files truly show."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.rounds import Judgments
from reviewrank_cli.files.review.judged import JudgedFile

_SAID = {YES: "{}", NO: "not {}", UNDECIDED: "{} undecided"}


class Records:
    """`judgments`, and what the files say of them beyond it. Each file's `rows` must be set."""

    def __init__(self, files: Sequence[JudgedFile]) -> None:
        # Each record is a file's row that answers something.
        self._records = [(file, at) for file in files for at in file.answered.tolist()]

        def column(parts: Sequence[Integers], *width: int) -> Integers:
            answered = (part[file.answered] for part, file in zip(parts, files, strict=True))
            return np.concatenate([np.zeros((0, *width), np.int8), *answered])

        self._rows = column([file.rows for file in files])
        self._values = column([file.coding.values for file in files], 2)
        self._rounds = column([file.provenance.rounds for file in files])
        self._order = np.argsort(self._rows, kind="stable")
        self._sorted_rows = self._rows[self._order]
        times = self._rounds.astype(np.int64)
        if not times.any():
            times = column([_seconds(file) for file in files]).astype(np.int64)
        self._sources, values, times = self._in_order(times)
        judges = [file.provenance.judges[at] for file, at in self._records]
        self.judgments = Judgments(
            self._rows[self._sources],
            values,
            judges=Strings.of(judges).take(self._sources) if any(judges) else None,
            times=times,
            selections=column([file.provenance.selections for file in files])[self._sources],
        )

    def _of(self, row: int) -> list[int]:
        first, end = np.searchsorted(self._sorted_rows, (row, row + 1))
        records: list[int] = self._order[first:end].tolist()
        return records

    def _in_order(self, times: Integers) -> tuple[Integers, Integers, Integers]:
        """The record, values and time of each judgment.

        Rounds, dates and roles do not make one scale. So where answers differ, each becomes a
        judgment of its own: those with none known to be later share a time, the others get less.
        """
        values, apart = self._values.copy(), []
        for label in range(len(REVIEW_LABELS)):
            given = self._values[:, label] != UNKNOWN
            rows = np.unique(self._rows[given] * 4 + self._values[given, label] - UNDECIDED) // 4
            for row in np.unique(rows[1:][rows[1:] == rows[:-1]]).tolist():
                rivals = [n for n in self._of(row) if given[n]]
                last = self._last(rivals, label)
                top = max(int(times[rivals].max()), 2)
                for n in rivals:
                    alone = np.where(np.arange(2) == label, self._values[n], UNKNOWN)
                    apart.append((n, top if n in last else np.clip(times[n], 1, top - 1), *alone))
                    values[n, label] = UNKNOWN
        kept = np.flatnonzero((values != UNKNOWN).any(axis=1))
        table = np.column_stack([kept, times[kept], values[kept]])
        table = np.concatenate([table, np.array(apart, np.int64).reshape(-1, 4)])
        table = table[np.argsort(table[:, 0], kind="stable")]
        return table[:, 0], table[:, 2:].astype(np.int8), table[:, 1]

    def _last(self, rivals: Sequence[int], label: int) -> list[int]:
        last = [n for n in rivals if not any(self._before(n, m, label) for m in rivals if m != n)]
        return last or list(rivals)

    def _before(self, first: int, second: int, label: int) -> bool:
        by_clock = self._by_clock(first, second)
        if by_clock or self._by_clock(second, first):
            return by_clock and not self._by_clock(second, first)
        (file, _), (later, at) = self._records[first], self._records[second]
        # Files come back in answer to the examples, and to what the collection left open.
        was_open = file.role == "collection" and self._values[first, label] == UNDECIDED
        if later.role == "reviewed" and (file.role == "examples" or was_open):
            return True
        # A queue that lists an answer was written after it, unless more are like it than it lists.
        listed = Counter(part.strip().lower() for part in later.provenance.earlier[at].split(";"))
        alike = [
            n
            for n in self._of(self._rows[first])
            if n != second and self._said(n) == self._said(first) and not self._by_clock(second, n)
        ]
        return len(alike) <= listed[self._said(first)]

    def _by_clock(self, first: int, second: int) -> bool:
        (file, at), (later, later_at) = self._records[first], self._records[second]
        return file.provenance.moment(at).precedes(later.provenance.moment(later_at))

    def _said(self, record: int) -> str:
        answers = zip(REVIEW_LABELS, self._values[record].tolist(), strict=True)
        return " and ".join(
            _SAID[value].format(label) for label, value in answers if value in _SAID
        )

    def origin(self, position: int) -> str:
        """The file and row of a judgment."""
        file, at = self._records[self._sources[position]]
        return f"{file.source.table.path}, row {file.source.row_numbers[at]}"

    def queue_columns(self, rows: Sequence[int] | Integers) -> dict[str, list[str]]:
        """What a queue needs, so that its answers are known to be later than those so far."""
        return {
            "round": [str(self._rounds.max(initial=0) + 1)] * len(rows),
            "earlier_answers": ["; ".join(map(self._said, self._of(row))) for row in rows],
        }

    def privilege_claims(self, rows: Sequence[int] | Integers) -> dict[str, list[str]]:
        """For a privilege log: the wording of those who last found each document privileged."""
        claims: dict[str, list[str]] = {"basis": [], "description": []}
        for row in rows:
            claimed = [n for n in self._of(row) if self._values[n, 1] == YES]
            for name, part in (("basis", "bases"), ("description", "descriptions")):
                worded = {
                    n: getattr(file.coding, part)[at]
                    for n in claimed
                    for file, at in [self._records[n]]
                }
                last = self._last([n for n in claimed if worded[n]], 1)
                claims[name].append("; ".join(dict.fromkeys(worded[n] for n in last)))
        return claims


def _seconds(file: JudgedFile) -> Integers:
    """0 where a date is missing, or can be read two ways."""
    day_first, month_first = file.provenance.spans[:, :, 0].T
    return np.where(day_first == month_first, np.maximum(day_first, 0), 0).astype(np.int64)
