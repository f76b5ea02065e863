"""Codes for a collection of answers, and the order in which to inspect them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.evidence import Evidence
from reviewrank.values.inspection import Inspection, InspectionJob
from reviewrank.values.models import Scores
from reviewrank.values.priors import Priors
from reviewrank_service.decisions.coding import paper
from reviewrank_service.decisions.coding.answers import NO_ANSWER, Answers
from reviewrank_service.decisions.coding.assignment import assign, best_thresholds
from reviewrank_service.decisions.coding.estimates import Estimates, loss_for_a_copy
from reviewrank_service.decisions.coding.frame import exclusive_codes, frequency_table, low_support
from reviewrank_service.decisions.coding.measure import Contingency, expected_gains
from reviewrank_service.decisions.coding.shares import Belief
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.errors import InvalidInput

# The share of today's error that gains take to be mended already. Without it, false positives of
# a code whose F is near 0 would never seem worth removing.
_LOOK_AHEAD = 0.3


@dataclass(frozen=True, eq=False)
class CodedAnswers:
    """A collection as it stands, and what inspecting each answer would be worth."""

    # Their posteriors are 0 or 1 where a coder has said.
    scores: Scores
    job: InspectionJob
    answers: Answers
    codes: Flags
    table: Contingency
    # The gains in F of mending a false positive and a false negative: for each code, or for all.
    gains: tuple[Floats, Floats]
    # For each answer; -1 for those that are not ranked.
    utilities: Floats

    @classmethod
    def of(cls, scores: Scores, job: InspectionJob, answers: Answers) -> Self:
        _check(job)
        card, chances = scores.card, np.array(scores.posteriors, order="C")
        before = chances[answers.settled_rows] > 0.5
        answers.overrule(chances)
        scores = replace(scores, posteriors=chances)
        if job.method == "best":
            thresholds, worth = best_thresholds(chances, answers, job.average, job.beta)
        else:
            thresholds, worth = np.full(len(card.labels), 0.5), np.ones(len(card.labels))
        alone = exclusive_codes(job.frame, card.labels)
        codes = assign(chances, answers, thresholds, worth, alone, card.exclusive)
        answers.overrule(codes)

        table = Contingency.of(codes, chances, answers.copies)
        table += Contingency.of(answers.settled_codes, answers.settled_codes)
        if job.method == "best":
            gains = _best_gains(table, job)
        else:
            gains = _paper_gains(scores, job, answers, before, table)
        utilities = _utilities(scores, answers, codes, table, gains)
        return cls(scores, job, answers, codes, table, gains, utilities)

    def ranking(self) -> Integers:
        """Open answers by utility, as deep as the job asks."""
        waiting, depth = int(np.count_nonzero(self.answers.copies)), self.job.depth
        return best_first(self.utilities, waiting if depth is None else min(depth, waiting))

    def inspection(
        self, ranking: Integers, belief: Belief, evidence: Evidence, confidence: float
    ) -> Inspection:
        """`ranking` is of open representatives, in any order."""
        scores, job, answers, codes = self.scores, self.job, self.answers, self.codes
        estimates = Estimates.of(scores, job, answers, codes, self.table, ranking, belief)
        return Inspection(
            codes=codes,
            statuses=answers.statuses,
            representatives=answers.representatives,
            ranking=ranking,
            utilities=self.utilities[ranking],
            coders=_dealt(len(ranking), job.coders),
            estimated_accuracy=estimates.now,
            accuracy_by_depth=estimates.by_depth,
            accuracy_by_code=estimates.by_code,
            low_support=low_support(scores.card),
            frequencies=frequency_table(scores.card.labels, codes, belief, job, confidence),
            depth_for_target=estimates.depth_for_target,
            evidence=evidence,
        )


def rank_inspection(
    scores: Scores, job: InspectionJob, priors: Priors, confidence: float = 0.95
) -> Inspection:
    """`scores` has checked posteriors, answers by codes, already moved as `priors` say.

    The estimates take the posteriors to be calibrated, unless the priors' evidence is "none".
    """
    coded = CodedAnswers.of(scores, job, Answers.of(scores, job))
    belief = Belief.of_priors(coded.scores, coded.answers, priors, confidence)
    return coded.inspection(coded.ranking(), belief, priors.evidence, confidence)


def _check(job: InspectionJob) -> None:
    if not 0.001 <= job.beta <= 1000:
        raise InvalidInput("inspection.beta", "must be from 0.001 to 1000")
    if job.target is not None and not 0 <= job.target <= 1:
        raise InvalidInput("inspection.target", "must be from 0 to 1")
    if job.coders < 1:
        raise InvalidInput("inspection.coders", "must be at least 1")
    if job.depth is not None and job.depth < 0:
        raise InvalidInput("inspection.depth", "must not be negative")


def _dealt(places: int, coders: int) -> Integers:
    """In turn, like cards, so that the best answers come first whoever works fastest."""
    turn: Integers = np.arange(min(coders, places + 1), dtype=np.int8 if coders < 128 else np.int32)
    return np.tile(turn, places // coders + 1)[:places]


def _utilities(
    scores: Scores, answers: Answers, codes: Flags, table: Contingency, gains: tuple[Floats, Floats]
) -> Floats:
    """What inspecting each answer is expected to gain; -1 for those that are not ranked."""
    utilities = expected_gains(codes, scores.posteriors, *gains, answers.copies)
    if loss := loss_for_a_copy(scores, table):
        repeated = np.flatnonzero(answers.copies > 1)
        copies = answers.copies[repeated]
        utilities[repeated] -= (copies - 1) * np.minimum(loss, utilities[repeated] / copies)
    utilities[answers.copies == 0] = -1
    return utilities


def _best_gains(table: Contingency, job: InspectionJob) -> tuple[Floats, Floats]:
    """The slopes of F, at the F that it will have once some of the inspection is done."""
    tables = table.averaged(job.average)
    tp, fp, fn = tables.cells
    later = 1 - (1 - _LOOK_AHEAD) * (1 - tables.f(job.beta))
    # The answer in hand counts too, which keeps the gains of a very rare code finite.
    total = (1 + job.beta**2) * (tp + 1) + fp + job.beta**2 * fn
    total *= len(total)
    return later / total, (1 + job.beta**2 - later) / total


def _paper_gains(
    scores: Scores,
    job: InspectionJob,
    answers: Answers,
    before_inspection: Flags,
    expected: Contingency,
) -> tuple[Floats, Floats]:
    if job.method == "probabilistic":
        return np.ones(1), np.ones(1)
    table = paper.validated_table(scores.card, int(np.sum(answers.statuses != NO_ANSWER)))
    if job.method == "static":
        return paper.average_gains(table or expected, job.average, job.beta)
    table = table and paper.corrected(table, before_inspection, answers.settled_codes)
    return paper.pointwise_gains(table or expected, job.average, job.beta)
