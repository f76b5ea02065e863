"""What a round may say of its figures."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Floats, Integers
from reviewrank.values.evidence import Evidence
from reviewrank.values.priors import Priors
from reviewrank.values.review import (
    CLASSIFIER,
    DECISIONS,
    NO_REVIEW,
    PENDING,
    WORTH_REVIEW,
    ReviewJob,
    ReviewPlan,
)
from reviewrank_service.rounds.review.settings import SETTINGS


def with_margin(job: ReviewJob, searching: bool) -> ReviewJob:
    """A minimum recall is planned for as if the count of missed documents were too low.

    While the search for positives goes on there is no count, and the rule waits.
    """
    if not (least := job.rules.minimum_recall):
        return job
    recall = 0 if searching else least / (least + (1 - least) * math.exp(-SETTINGS.shared_error))
    return replace(job, rules=replace(job.rules, minimum_recall=recall))


def while_searching(plan: ReviewPlan) -> ReviewPlan:
    """A model that knows too few positives settles no document, and fills no long queue."""
    unread = (plan.decisions != PENDING) & (plan.reasons == CLASSIFIER)
    decisions = np.where(unread, np.int8(PENDING), plan.decisions)
    later = plan.queue[SETTINGS.longest_first_queue :]
    later = later[(plan.reasons[later] == WORTH_REVIEW) & ~np.isin(later, plan.batch)]
    next_reviews = plan.next_reviews.copy()
    next_reviews[later] = NO_REVIEW
    counts = np.bincount(decisions, minlength=len(DECISIONS)).tolist()
    _, responsive, privileged = np.bincount(next_reviews, minlength=3).tolist()
    return replace(
        plan,
        decisions=decisions,
        own_decisions=np.where(unread, np.int8(PENDING), plan.own_decisions),
        next_reviews=next_reviews,
        queue=plan.queue[next_reviews[plan.queue] != NO_REVIEW],
        counts=replace(
            plan.counts,
            **dict(zip(DECISIONS, counts, strict=True)),
            responsiveness_due=responsive,
            privilege_due=privileged,
        ),
        totals=replace(plan.totals, produced_unread=0) if counts[0] == 0 else plan.totals,
    )


def counted_priors(
    priors: Priors, posteriors: Floats, known: Integers, evidence: Evidence, confidence: float
) -> Priors:
    """Shares from what people found and, for the other documents, from their posteriors.

    The interval allows for an error that those posteriors share, and for chance beside it. With no
    evidence it runs from what was found to all that could be.
    """
    spread = -NormalDist().inv_cdf((1 - confidence) / 2)
    factor, weights, shares = math.exp(spread * SETTINGS.shared_error), np.ones(len(known)), []
    for label in range(2):
        answers = known[:, label]
        is_open, total = answers == UNKNOWN, max(weights.sum(), 1e-9)
        found, open_weights = weights[answers == YES].sum(), weights[is_open]
        chances = posteriors[is_open, label]
        expected, low, high = (
            open_weights @ (chances * f / (1 + chances * (f - 1))) for f in (1, 1 / factor, factor)
        )
        noise = spread * math.sqrt(open_weights @ (chances * (1 - chances)))
        # Poisson's upper limit stays above 0 however little is expected.
        above = math.hypot(high - expected, noise + spread**2 / 2)
        counts = [expected, expected - math.hypot(expected - low, noise), expected + above]
        if evidence == "none":
            counts = [math.nan, 0, math.inf]
        shares.append((found + np.clip(counts, 0, open_weights.sum())) / total)
        # Privilege is a share of the responsive documents.
        weights = np.where(is_open, posteriors[:, label], answers).astype(float)
    estimate, lower, upper = np.transpose(shares)
    if evidence == "none":
        lower[1], upper[1] = 0, 1
    return replace(priors, estimate=estimate, lower=lower, upper=upper, evidence=evidence)
