"""A collection as the policy sees it, and what the policy makes of each of its documents."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.models import BLANK, Scores
from reviewrank.values.review import LOG, PRODUCE, ReviewJob
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.copies import Answers
from reviewrank_service.decisions.review.policy import Expectation, Settings
from reviewrank_service.parallel import map_blocks, stop_if_abandoned

_NO_CODES = np.empty(0, np.int8)
_NO_PAIRS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Matter:
    """A column that the job does not use is empty, and costs nothing."""

    posteriors: Floats
    responsive: Integers
    privileged: Integers
    # Documents by questions, as are the shares: each one's part in a review that its copies share.
    cost_factors: Floats
    shares: Floats
    marks: Integers
    # The copies that share a review of responsiveness, and those that share one of privilege.
    duplicates: Groups | None = None
    mails: Groups | None = None
    families: Groups | None = None

    @classmethod
    def of(
        cls, scores: Scores, job: ReviewJob, answers: tuple[Answers, Answers], context: Context
    ) -> Self:
        posteriors, shares, factors = np.ascontiguousarray(scores.posteriors), _NO_PAIRS, _NO_PAIRS
        if job.review_cost_factors is not None:
            factors = job.review_cost_factors.astype(np.float64)[:, None].repeat(2, axis=1)
        duplicates, mails = (given.copies for given in answers)
        if duplicates:
            posteriors, shares = posteriors.copy(), np.ones((len(posteriors), 2))
        for label, copies in enumerate((duplicates, mails)):
            # Every copy is given the same evidence, and so reaches the same decision.
            if copies:
                shares[:, label] = 1 / copies.sizes()
                sums = copies.combine(np.add, posteriors[:, label].astype(np.float64))
                posteriors[:, label] = np.minimum(sums * shares[:, label], 1)
                factors[:, label] = factors[copies.first, label] if len(factors) else 0
        families = None if job.families is None else Groups.of(job.families, job.families < 0)
        responsive, privileged = (given.shared for given in answers)
        marks = _marks(scores, job, answers, context)
        return cls(
            posteriors, responsive, privileged, factors, shares, marks, duplicates, mails, families
        )

    def __len__(self) -> int:
        return len(self.posteriors)

    def columns(self, rows: slice | Integers) -> tuple[Any, Any, Any, Any, Any]:
        """What both kernels read first."""
        read = self.posteriors, self.responsive, self.privileged, self.cost_factors, self.shares
        posteriors, responsive, privileged, factors, shares = (_of(each, rows) for each in read)
        return posteriors, responsive, privileged, factors, shares

    def take(self, rows: Integers) -> "Matter":
        """These documents, each taken alone."""
        return Matter(*self.columns(rows), _of(self.marks, rows))

    def unanswered(self) -> Self:
        return replace(self, responsive=_NO_CODES, privileged=_NO_CODES)

    def all_marks(self) -> Integers:
        """A copy, with a value for each document."""
        return self.marks.copy() if len(self.marks) else np.zeros(len(self), np.int16)

    def marked(self, bits: int) -> Flags:
        return self.marks & bits != 0 if len(self.marks) else np.zeros(len(self), bool)


@dataclass(eq=False)
class Choices:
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
    outcome: Expectation
    # With families: the class that a document has alone, or -1 where its family changes nothing.
    own_classes: Integers | None = None
    # With duplicates: the row that is reviewed for each document, which is its own if none is.
    stand_ins: Integers | None = None


def decide_each(
    matter: Matter, settings: Settings, fixed_steps: Integers | None = None, prospects: bool = False
) -> Choices:
    """The policy's verdict on each document, taken alone."""
    stop_if_abandoned()
    rows, real, packed = len(matter), matter.posteriors.dtype, np.array(settings, np.float64)
    classes, decisions, steps, reasons = np.empty((4, rows), np.int8)
    risks, savings = np.empty((rows, 3), real), np.empty(rows, real)
    table = np.empty((rows if prospects else 0, 3))
    written: list[Any] = [classes, decisions, steps, reasons, risks, savings, table]
    fixed = _NO_CODES if fixed_steps is None else fixed_steps

    def decide(block: slice) -> tuple[float, ...]:
        read = *matter.columns(block), matter.marks[block], fixed[block], packed
        return policy.decide(*read, *(column[block] for column in written))

    outcome = Expectation(*map(sum, zip(*map_blocks(decide, rows), strict=True)))
    return Choices(
        matter, classes, decisions, steps, steps, reasons, risks, savings, table, outcome
    )


def _of(column: Any, rows: slice | Integers) -> Any:
    return column[rows] if len(column) else column


def _marks(
    scores: Scores, job: ReviewJob, answers: tuple[Answers, Answers], context: Context
) -> Integers:
    marks, released = np.zeros(len(scores.posteriors), np.int16), job.released

    def mark(bit: int, flags: Flags | None) -> None:
        if flags is not None and flags.any():
            np.bitwise_or(marks, flags.astype(bool, copy=False) * np.int16(bit), out=marks)

    mark(policy.BLANK, None if scores.fingerprints is None else scores.fingerprints == BLANK)
    mark(policy.FORCED, job.rules.forced_review)
    marks[context.random_draws] |= policy.DRAWN
    marks[context.learning] |= policy.TEACHES
    if answers[0].copies:
        marks[:] = answers[0].copies.combine(np.bitwise_or, marks)
    mark(policy.SCREENED, job.rules.privilege_screen)
    mark(policy.UNDECIDED_RESPONSIVE, answers[0].undecided())
    mark(policy.UNDECIDED_PRIVILEGED, answers[1].undecided())
    if released is not None:
        mark(policy.PRODUCED, released == PRODUCE)
        mark(policy.LOGGED, released == LOG)
    return marks if marks.any() else marks[:0]
