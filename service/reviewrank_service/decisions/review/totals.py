"""What a review has cost so far, and what its plan is compared with."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, Doubles, Flags, Integers
from reviewrank.values.review import PRIVILEGED, PRODUCE, WITHHOLD, ReviewJob
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.copies import Answers
from reviewrank_service.decisions.review.matter import Choices, Matter, decide_each
from reviewrank_service.decisions.review.policy import Expectation, Settings
from reviewrank_service.parallel import map_blocks


@dataclass(frozen=True)
class Bill:
    """The reviews done, of responsiveness and of privilege, and what they cost."""

    done: tuple[int, int]
    spent: float

    @classmethod
    def of(
        cls,
        matter: Matter,
        answers: tuple[Answers, Answers],
        job: ReviewJob,
        settings: Settings,
        context: Context,
    ) -> Self:
        billed = [given.own != UNKNOWN for given in answers]
        if len(matter.responsive) and len(billed[1]):
            free = _coded_in_passing(matter, answers[1].own, job, settings)
            billed[1][free[~np.isin(free, context.privilege_reviews)]] = False
        factors, done = job.review_cost_factors, [int(np.count_nonzero(rows)) for rows in billed]
        first, second = (
            count if factors is None or not count else factors[rows].sum(dtype=np.float64)
            for rows, count in zip(billed, done, strict=True)
        )
        spent = first * settings.review_responsive + second * settings.review_privileged
        return cls((done[0], done[1]), float(spent))


def _coded_in_passing(
    matter: Matter, privileged: Integers, job: ReviewJob, settings: Settings
) -> Integers:
    """Rows found neither responsive nor privileged, whose privilege no plan would have asked."""
    rows = np.flatnonzero((privileged == NO) & (matter.responsive == NO))
    if not len(rows):
        return rows
    asked = decide_each(matter.take(rows).unanswered(), settings).steps == PRIVILEGED
    if job.rules.minimum_recall:
        # It may send out anything that is not ruled out for certain.
        settings = settings._replace(miss_penalty=policy.PROHIBITIVE)
    asked |= decide_each(matter.take(rows), settings).classes != WITHHOLD
    if families := matter.families:
        # A family may have been going out until its members were read.
        before = decide_each(matter.unanswered(), settings).classes != WITHHOLD
        going = decide_each(matter, settings).classes != WITHHOLD
        going = families.any(going | (before & (families.sizes() > 1)))
        asked |= (matter.mails.any(going) if matter.mails else going)[rows]
    return np.compress(~asked, rows)


@dataclass(frozen=True)
class Baselines:
    responsive: float
    fully_automatic_cost: float
    fully_manual_cost: float

    @classmethod
    def of(cls, matter: Matter, settings: Settings) -> Self:
        packed = np.array(settings, np.float64)
        chances_of_no = np.empty(len(matter) if matter.families and settings.privilege else 0)
        sums = map_blocks(
            lambda rows: policy.baselines(*matter.columns(rows), packed, chances_of_no[rows]),
            len(matter),
        )
        responsive, automatic, manual = map(sum, zip(*sums, strict=True))
        pulled_in = 0.0
        if len(chances_of_no):
            pulled_in = settings.review_privileged * _reviews_pulled_in(matter, chances_of_no)
        return cls(responsive, automatic, manual + pulled_in)

    def recall(self, outcome: Expectation) -> float:
        return max(0.0, 1 - outcome.missed / self.responsive) if self.responsive else 1.0


def _reviews_pulled_in(matter: Matter, chances_of_no: Doubles) -> float:
    """Reviewing everything also reviews the privilege of a responsive document's family."""
    assert matter.families
    chances = chances_of_no - matter.families.combine(np.multiply, chances_of_no)
    if matter.mails:
        # One review serves all copies, whichever of them is pulled in.
        chances = matter.mails.combine(np.maximum, chances) * matter.shares[:, 1]
    return float(chances @ matter.cost_factors[:, 1] if len(matter.cost_factors) else chances.sum())


def produced_unread(choices: Choices, privilege: bool) -> tuple[int, float]:
    """Documents to produce that had no last review, and the privileged ones expected among them."""
    matter = choices.matter
    unread: Flags = choices.decisions == PRODUCE
    if len(answers := matter.privileged if privilege else matter.responsive):
        unread &= answers == UNKNOWN
    rows = np.flatnonzero(unread)
    return len(rows), float(matter.posteriors[rows, 1].sum(dtype=np.float64)) * privilege
