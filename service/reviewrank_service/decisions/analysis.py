"""From a collection's scores to its priors, review plan and inspection list."""

from dataclasses import dataclass, replace

import numpy as np

from reviewrank.values.analysis import Jobs, Manifest
from reviewrank.values.arrays import UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.costs import Costs
from reviewrank.values.inspection import Inspection, InspectionJob
from reviewrank.values.models import REVIEW_LABELS, Scores
from reviewrank.values.priors import Priors
from reviewrank.values.review import ReviewJob, ReviewPlan
from reviewrank_service.cards import checked_card, with_task
from reviewrank_service.decisions.coding import rank_inspection
from reviewrank_service.decisions.coding.answers import Answers
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.decisions.evidence import evidence_of, with_evidence
from reviewrank_service.decisions.manifest import manifest_of
from reviewrank_service.decisions.priors import estimate_priors
from reviewrank_service.decisions.review import plan_review, with_claims
from reviewrank_service.errors import InvalidInput
from reviewrank_service.parallel import stop_if_abandoned

_SCORES = "collection.scores"


@dataclass(frozen=True, eq=False)
class Decisions:
    scores: Scores
    priors: Priors
    plan: ReviewPlan | None
    inspection: Inspection | None
    manifest: Manifest


def decide(scores: Scores, jobs: Jobs, plan: bool | None, inspect: bool) -> Decisions:
    """With `plan` None, a review is planned if one is asked for or the card is a review's."""
    if plan is None:
        plan = jobs.review is not None or with_task(scores.card).task == "review"
    scores = checked_scores(scores, plan)
    review = with_costs(jobs.review or ReviewJob()) if plan else None
    inspection = (jobs.inspection or InspectionJob()) if inspect else None
    jobs = Jobs(jobs.priors, review, inspection)

    priors = estimate_priors(scores, jobs.priors, known=_known(scores, jobs))
    priors, adjusted = with_evidence(priors, evidence_of(scores)), scores
    if priors.adjusted_posteriors is not None:
        adjusted = replace(scores, posteriors=priors.adjusted_posteriors)
    stop_if_abandoned()
    confidence = jobs.priors.confidence
    return Decisions(
        scores,
        priors,
        with_claims(plan_review(adjusted, review), priors.evidence) if review else None,
        rank_inspection(adjusted, inspection, priors, confidence) if inspection else None,
        manifest_of(scores, jobs),
    )


def _known(scores: Scores, jobs: Jobs) -> Integers | None:
    """What reviewers and coders have found, as documents by labels."""
    found = (jobs.review.responsive, jobs.review.privileged) if jobs.review else ()
    inspected = jobs.inspection and jobs.inspection.inspected_rows is not None
    if not inspected and all(column is None for column in found):
        return None
    known = np.full(scores.posteriors.shape, UNKNOWN, np.int8)
    if jobs.inspection and inspected:
        answers = Answers.of(scores, jobs.inspection)
        known[answers.settled_rows] = answers.settled_codes
    for label, column in enumerate(found):
        if column is not None:
            check_column(f"review.{REVIEW_LABELS[label]}", column, len(known), UNDECIDED, YES)
            np.copyto(known[:, label], column, casting="unsafe", where=column > UNKNOWN)
    return known


def checked_scores(scores: Scores, for_review: bool) -> Scores:
    posteriors, card, fingerprints = scores.posteriors, scores.card, scores.fingerprints
    if posteriors.ndim == 1:
        width = len(card.labels) or (2 if for_review else 1)
        if width > 1:
            raise InvalidInput(f"{_SCORES}.posteriors.width", f"is required, and should be {width}")
        posteriors = posteriors[:, None]
    rows, columns = posteriors.shape
    if not rows:
        raise InvalidInput(f"{_SCORES}.posteriors", "there are none")
    if posteriors.min() < 0 or posteriors.max() > 1:
        row, column = np.argwhere((posteriors < 0) | (posteriors > 1))[0]
        cause = f"row {row}, column {column} is {posteriors[row, column]}, not from 0 to 1"
        raise InvalidInput(f"{_SCORES}.posteriors", cause)
    if fingerprints is not None:
        if fingerprints.shape != (rows,):
            cause = f"there are {fingerprints.size:,} for {rows:,} documents"
            raise InvalidInput(f"{_SCORES}.fingerprints", cause)
        fingerprints = fingerprints.astype(np.int64, copy=False)
    if for_review and not card.labels and columns == 2:
        card = replace(card, labels=REVIEW_LABELS)
    card = checked_card(card, columns, f"{_SCORES}.card")
    if for_review and card.labels != REVIEW_LABELS:
        cause = "a review needs two labels: responsive, then privileged"
        raise InvalidInput(f"{_SCORES}.card.labels", cause)
    return Scores(posteriors, card, fingerprints)


def with_costs(job: ReviewJob) -> ReviewJob:
    if job.costs and job.cost_preset:
        raise InvalidInput("review.costs", "set either costs or cost_preset")
    try:
        costs = job.costs or Costs.preset((job.cost_preset or "cs1")[:100])
    except ValueError as error:
        raise InvalidInput("review.cost_preset", str(error)) from None
    return replace(job, costs=costs, cost_preset="")
