"""A collection as the policy sees it, and what the policy makes of each of its documents."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank.values.review import ReviewJob
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.policy import Outcome, Terms
from reviewrank_service.parallel import map_blocks, stop_if_abandoned

_NO_CODES = np.empty(0, np.int8)
_NO_NUMBERS = np.empty(0)


@dataclass(frozen=True, eq=False)
class Matter:
    """A column that the job does not use is empty, and costs nothing."""

    posteriors: Floats
    responsive: Integers
    privileged: Integers
    cost_factors: Floats
    marks: Integers
    # Each document's part in the one review that its duplicates share.
    shares: Floats
    duplicates: Groups | None
    families: Groups | None

    @classmethod
    def of(cls, scores: Scores, job: ReviewJob) -> Self:
        posteriors, shares = np.ascontiguousarray(scores.posteriors), _NO_NUMBERS
        responsive, privileged = _codes(job.responsive), _codes(job.privileged)
        factors = job.review_cost_factors
        factors = _NO_NUMBERS if factors is None else np.ascontiguousarray(factors, np.float64)
        marks = _marks(scores, job)
        if duplicates := _duplicates(scores, job):
            # Every copy is given the same evidence, and so reaches the same decision.
            copies = duplicates.sizes()
            shares = 1 / copies
            posteriors = posteriors.copy()
            for column in posteriors.T:
                column[:] = duplicates.combine(np.add, column.astype(np.float64)) / copies
            # Where answers conflict, yes wins: nothing responsive is hidden or privileged produced.
            responsive, privileged, marks = (
                duplicates.combine(how, column) if len(column) else column
                for how, column in (
                    (np.maximum, responsive),
                    (np.maximum, privileged),
                    (np.bitwise_or, marks),
                )
            )
            factors = factors[duplicates.first] if len(factors) else factors
        families = None if job.families is None else Groups.of(job.families, job.families < 0)
        return cls(posteriors, responsive, privileged, factors, marks, shares, duplicates, families)

    def __len__(self) -> int:
        return len(self.posteriors)

    def columns(self, block: slice) -> tuple[Any, Any, Any, Any, Any]:
        """What both kernels read first."""
        return (
            self.posteriors[block],
            self.responsive[block],
            self.privileged[block],
            self.cost_factors[block],
            self.shares[block],
        )


@dataclass(eq=False)
class Verdicts:
    """A class and a next review for each document, with what the collection may expect of them."""

    # As it was decided: members that their families pull in are marked.
    matter: Matter
    classes: Integers
    decisions: Integers
    # The review that each document wants next, and the one to hand out now. They differ where a
    # duplicate is reviewed in its place, or it waits for its family.
    steps: Integers
    next_reviews: Integers
    reasons: Integers
    risks: Floats
    savings: Floats
    # Documents by (saving net of penalties, money, reviews), follow-ups included. On request.
    prospects: Floats
    # Of the whole collection.
    outcome: Outcome
    # With families: the class that a document has alone, or -1 where its family changes nothing.
    own_classes: Integers | None = None


def decide_each(
    matter: Matter, terms: Terms, fixed_steps: Integers | None = None, prospects: bool = False
) -> Verdicts:
    """The policy's verdict on each document, taken alone."""
    stop_if_abandoned()
    rows, real, settings = len(matter), matter.posteriors.dtype, np.array(terms, np.float64)
    classes, decisions, steps, reasons = np.empty((4, rows), np.int8)
    risks, savings = np.empty((rows, 3), real), np.empty(rows, real)
    table = np.empty((rows if prospects else 0, 3))
    written: list[Any] = [classes, decisions, steps, reasons, risks, savings, table]
    fixed = _codes(fixed_steps)

    def decide(block: slice) -> tuple[float, ...]:
        read = *matter.columns(block), matter.marks[block], fixed[block], settings
        return policy.decide(*read, *(column[block] for column in written))

    outcome = Outcome(*map(sum, zip(*map_blocks(decide, rows), strict=True)))
    return Verdicts(
        matter, classes, decisions, steps, steps, reasons, risks, savings, table, outcome
    )


@dataclass(frozen=True)
class Baselines:
    responsive: float
    fully_automatic_cost: float
    fully_manual_cost: float

    @classmethod
    def of(cls, matter: Matter, terms: Terms) -> Self:
        settings = np.array(terms, np.float64)
        sums = map_blocks(
            lambda rows: policy.baselines(*matter.columns(rows), settings), len(matter)
        )
        return cls(*map(sum, zip(*sums, strict=True)))

    def recall(self, outcome: Outcome) -> float:
        return max(0.0, 1 - outcome.missed / self.responsive) if self.responsive else 1.0


def _codes(column: Integers | None) -> Integers:
    return _NO_CODES if column is None else np.ascontiguousarray(column, np.int8)


def _marks(scores: Scores, job: ReviewJob) -> Integers:
    blank = None if scores.fingerprints is None else scores.fingerprints == BLANK
    marks = [
        flags.astype(np.int8) * mark
        for flags, mark in ((blank, policy.BLANK), (job.rules.forced_review, policy.FORCED))
        if flags is not None and flags.any()
    ]
    return sum(marks[1:], marks[0]) if marks else _NO_CODES


def _duplicates(scores: Scores, job: ReviewJob) -> Groups | None:
    if job.duplicates is not None:
        return Groups.of(job.duplicates, job.duplicates < 0)
    if (fingerprints := scores.fingerprints) is not None:
        return Groups.of(fingerprints, (fingerprints == BLANK) | (fingerprints == UNIQUE))
    return None
