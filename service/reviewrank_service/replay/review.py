"""What a review really cost, and the methods of Oard, Sebastiani and Vinjumur (2019).

`posteriors` and `truth` are documents by (responsive, privileged). Reviewers make no mistakes.
"""

import operator
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Flags, Floats, Integers
from reviewrank.values.costs import Costs
from reviewrank.values.models import REVIEW_LABELS, Scores
from reviewrank.values.review import LOG, PRODUCE, WITHHOLD, ReviewJob, ReviewPlan
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.decisions.review import plan_review


@dataclass(frozen=True)
class Outcome:
    responsiveness_reviews: int
    privilege_reviews: int
    review_cost: float
    error_cost: float
    # Responsive documents withheld, and privileged ones produced.
    missed: int
    leaked: int

    @classmethod
    def of(cls, classes: Integers, reviews: tuple[int, int], truth: Flags, costs: Costs) -> Self:
        confusion = np.bincount(3 * classes + true_classes(truth), minlength=9).reshape(3, 3)
        error_costs = [
            [0, costs.produce_privileged, costs.produce_nonresponsive],
            [costs.log_producible, 0, costs.log_nonresponsive],
            [costs.withhold_producible, costs.withhold_privileged, 0],
        ]
        return cls(
            *reviews,
            review_cost=reviews[0] * costs.review_responsive + reviews[1] * costs.review_privileged,
            error_cost=float((confusion * error_costs).sum()),
            missed=int(confusion[WITHHOLD, [PRODUCE, LOG]].sum()),
            leaked=int(confusion[PRODUCE, LOG]),
        )

    @classmethod
    def of_plan(cls, plan: ReviewPlan, truth: Flags, costs: Costs) -> Self:
        reviews = plan.counts.responsiveness_done, plan.counts.privilege_done
        return cls.of(plan.provisional, reviews, truth, costs)

    def __add__(self, other: Self) -> Self:
        """Of two parts of one collection."""
        return type(self)(*map(operator.add, astuple(self), astuple(other)))

    @property
    def cost(self) -> float:
        return self.review_cost + self.error_cost


def true_classes(truth: Flags) -> Integers:
    return np.where(truth[:, 0], np.where(truth[:, 1], LOG, PRODUCE), WITHHOLD)


def carry_out(
    planner: Callable[[ReviewJob], ReviewPlan], job: ReviewJob, truth: Flags
) -> ReviewPlan:
    """Answer every review that is asked for, and return the last plan."""
    answers = np.full(truth.shape, UNKNOWN, np.int8)
    while True:
        plan = planner(replace(job, responsive=answers[:, 0], privileged=answers[:, 1]))
        if plan.batch_question is None:
            return plan
        question = REVIEW_LABELS.index(plan.batch_question)
        answers[plan.batch, question] = truth[plan.batch, question]


def minecore(posteriors: Floats, truth: Flags, costs: Costs) -> Outcome:
    scores, job = Scores(posteriors), ReviewJob(costs=costs, method="minecore")
    return Outcome.of_plan(
        carry_out(lambda job: plan_review(scores, job), job, truth), truth, costs
    )


def fully_automatic(posteriors: Floats, truth: Flags, costs: Costs) -> Outcome:
    return Outcome.of(_least_risky(posteriors, costs), (0, 0), truth, costs)


def fully_manual(truth: Flags, costs: Costs) -> Outcome:
    """Every document is reviewed for responsiveness, and every responsive one for privilege."""
    return Outcome.of(true_classes(truth), (len(truth), int(truth[:, 0].sum())), truth, costs)


def uncertainty_ranking(posteriors: Floats, truth: Flags, costs: Costs, like: Outcome) -> Outcome:
    """As many reviews as `like` made, of the posteriors nearest 0.5."""
    return _review_from_the_top(-np.abs(posteriors - 0.5), posteriors, truth, costs, like)


def relevance_ranking(posteriors: Floats, truth: Flags, costs: Costs, like: Outcome) -> Outcome:
    """As many reviews as `like` made, of the highest posteriors."""
    return _review_from_the_top(posteriors, posteriors, truth, costs, like)


def _review_from_the_top(
    merits: Floats, posteriors: Floats, truth: Flags, costs: Costs, like: Outcome
) -> Outcome:
    reviews = like.responsiveness_reviews, like.privilege_reviews
    beliefs = posteriors.astype(np.float64)
    rows = best_first(merits[:, 0], reviews[0])
    beliefs[rows, 0] = truth[rows, 0]
    # Privilege matters only in responsive documents, so those thought responsive go first.
    ranking = best_first(merits[:, 1])
    rows = ranking[np.argsort(beliefs[ranking, 0] <= 0.5, kind="stable")][: reviews[1]]
    beliefs[rows, 1] = truth[rows, 1]
    return Outcome.of(_least_risky(beliefs, costs), reviews, truth, costs)


def _least_risky(posteriors: Floats, costs: Costs) -> Integers:
    """MINECORE's first phase. Every baseline gets it, in place of a threshold blind to costs."""
    plan = plan_review(Scores(posteriors), ReviewJob(costs=costs, method="minecore"))
    classes: Integers = plan.risks.argmin(axis=1)
    return classes
