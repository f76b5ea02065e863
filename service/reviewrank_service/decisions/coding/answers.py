"""Where each answer stands: blank, inspected, a repeat of another, or still open."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.inspection import ANSWER_STATUSES, InspectionJob
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank_service.compiled import Read, Write, kernel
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

    @classmethod
    def of(cls, scores: Scores, job: InspectionJob) -> Self:
        count, fingerprints = len(scores.posteriors), scores.fingerprints
        rows, codes = _inspected(job, *scores.posteriors.shape)
        statuses, copies = np.zeros(count, np.int8), np.ones(count, np.int32)
        representatives = np.arange(count, dtype=np.int32)
        if fingerprints is not None:
            blank = fingerprints == BLANK
            statuses[blank], copies[blank] = NO_ANSWER, 0
            rows, codes = rows[~blank[rows]], codes[~blank[rows]]
            if job.method == "best":
                slots = np.full(count + count // 2 + 1, -1, np.int32)
                _group(np.ascontiguousarray(fingerprints), slots, representatives, copies)
        if not len(rows):
            return cls(statuses, representatives, copies, rows, codes)

        # Each inspected answer keeps its own codes. Its copies follow the last one in the list.
        sources = np.full(count, -1, np.int32)
        np.maximum.at(sources, representatives[rows], np.arange(len(rows), dtype=np.int32))
        sources = sources[representatives]
        settled = np.flatnonzero(sources >= 0)
        statuses[settled], copies[settled] = COPIED, 0
        representatives[settled] = rows[sources[settled]]
        statuses[rows], representatives[rows], sources[rows] = INSPECTED, rows, np.arange(len(rows))
        return cls(statuses, representatives, copies, settled, codes[sources[settled]])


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


@kernel
def _group(
    fingerprints: Read[np.int64],
    slots: Write[np.int32],
    representatives: Write[np.int32],
    copies: Write[np.int32],
) -> None:
    """The first answer with a fingerprint stands for the others."""
    for row in range(len(fingerprints)):
        fingerprint = fingerprints[row]
        if fingerprint in (BLANK, UNIQUE):
            continue
        mixed = np.uint64(fingerprint) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
        slot = np.int64(mixed * np.uint64(len(slots)) >> np.uint64(32))
        while slots[slot] >= 0 and fingerprints[slots[slot]] != fingerprint:
            slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
        if slots[slot] < 0:
            slots[slot] = row
        else:
            representatives[row], copies[row] = slots[slot], 0
            copies[slots[slot]] += 1
