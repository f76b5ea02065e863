"""Where each answer stands: blank, inspected, a repeat of another, or still open."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.inspection import ANSWER_STATUSES, InspectionJob
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.errors import InvalidInput

AUTOMATIC, INSPECTED, COPIED, NO_ANSWER = range(len(ANSWER_STATUSES))


@dataclass(frozen=True, eq=False)
class Answers:
    statuses: NDArray[np.int8]
    representatives: NDArray[np.int32]
    # How many answers an open representative stands for; 0 for every other row.
    copies: NDArray[np.int32]
    # Inspected answers and their copies, with their codes.
    settled_rows: Integers
    settled_codes: Flags
    # Open answers of which something has been said, copies included, with a verdict for each code.
    partial_rows: Integers
    partial_verdicts: Integers

    @classmethod
    def of(cls, scores: Scores, job: InspectionJob) -> Self:
        rows, codes = _inspected(job, *scores.posteriors.shape)
        count, grouped = len(scores.posteriors), job.method == "best"
        return cls.judged(count, scores.fingerprints, rows, codes.astype(np.int8), grouped)

    @classmethod
    def judged(
        cls,
        count: int,
        fingerprints: Integers | None,
        rows: Integers,
        verdicts: Integers,
        grouped: bool,
    ) -> Self:
        """`verdicts` is distinct `rows` by codes. If `grouped`, identical answers count as one."""
        statuses, representatives = np.zeros(count, np.int8), np.arange(count, dtype=np.int32)
        if fingerprints is not None:
            blank = fingerprints == BLANK
            statuses[blank] = NO_ANSWER
            if grouped and (groups := Groups.of(fingerprints, blank | (fingerprints == UNIQUE))):
                representatives = groups.first.astype(np.int32)
        said = (statuses[rows] != NO_ANSWER) & (verdicts != UNKNOWN).any(axis=1)
        complete = np.asarray((verdicts >= NO).all(axis=1))
        order = np.flatnonzero(said)[np.argsort(complete[said], kind="stable")]
        rows, verdicts, complete = rows[order], verdicts[order], complete[order]

        # A judged answer keeps its own verdicts. Its copies follow the last, which is complete
        # if any is.
        sources = np.full(count, -1, np.int32)
        np.maximum.at(sources, representatives[rows], np.arange(len(rows), dtype=np.int32))
        sources = sources[representatives]
        sources[rows] = np.arange(len(rows))
        known = np.flatnonzero(sources >= 0)
        representatives[known] = rows[sources[known]]
        settled, partial = known[complete[sources[known]]], known[~complete[sources[known]]]
        statuses[settled] = COPIED
        statuses[rows[complete]] = INSPECTED
        copies = np.bincount(representatives[statuses == AUTOMATIC], minlength=count)
        return cls(
            statuses,
            representatives,
            copies.astype(np.int32),
            settled,
            verdicts[sources[settled]] == YES,
            partial,
            verdicts[sources[partial]],
        )

    def verdicts(self, rows: Integers) -> Integers:
        """These rows by codes: what has been said of them, or of their like."""
        table = np.full((len(rows), self.settled_codes.shape[1]), UNKNOWN, np.int8)
        kinds = (self.settled_rows, self.settled_codes), (self.partial_rows, self.partial_verdicts)
        for known, verdicts in kinds:
            among = np.isin(rows, known)
            table[among] = verdicts[np.searchsorted(known, rows[among])]
        return table

    def overrule(self, table: Flags | Floats) -> None:
        """Write all that coders have said over a table of answers by codes."""
        rows, verdicts = self.partial_rows, self.partial_verdicts
        table[rows] = np.where(verdicts >= NO, verdicts == YES, table[rows])
        table[self.settled_rows] = self.settled_codes
        table[self.statuses == NO_ANSWER] = 0


def _inspected(job: InspectionJob, answers: int, codes: int) -> tuple[Integers, Flags]:
    rows = np.empty(0, np.int32) if job.inspected_rows is None else job.inspected_rows
    found = np.empty(0, bool) if job.inspected_codes is None else job.inspected_codes
    if rows.ndim != 1 or ((rows < 0) | (rows >= answers)).any():
        raise InvalidInput("inspection.inspected_rows", f"must be rows from 0 to {answers - 1}")
    ordered = np.sort(rows)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise InvalidInput("inspection.inspected_rows", f"row {repeated[0]} is given twice")
    if found.size != len(rows) * codes or (found.size and found.shape[1:] not in ((), (codes,))):
        raise InvalidInput(
            "inspection.inspected_codes", f"needs {codes} codes for each of {len(rows)} rows"
        )
    return rows, found.reshape(len(rows), codes)
