"""From posteriors and the answers so far to the whole plan."""

import math
from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.costs import Costs
from reviewrank.values.models import Scores
from reviewrank.values.review import (
    DECISIONS,
    FAMILY,
    MINIMUM_RECALL,
    NO_REVIEW,
    OVER_BUDGET,
    PENDING,
    PRIVILEGED,
    PRODUCE,
    RESPONSIVE,
    WORTH_REVIEW,
    ReviewCounts,
    ReviewJob,
    ReviewPlan,
    ReviewTotals,
    Rule,
    RuleCost,
    Rules,
)
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.decisions.review.checks import check_job
from reviewrank_service.decisions.review.curve import budget_curve
from reviewrank_service.decisions.review.limits import Solution, solve
from reviewrank_service.decisions.review.matter import Baselines, Matter, Verdicts
from reviewrank_service.decisions.review.policy import Terms
from reviewrank_service.decisions.rounds import next_batch

# So that three reviews at 0.1 fit a budget of 0.3.
_ROUNDING = 1e-12


def plan_review(scores: Scores, job: ReviewJob) -> ReviewPlan:
    """The columns of `scores` are responsive and privileged, in that order."""
    costs = job.costs or Costs.preset("cs1")
    check_job(job, costs, len(scores.posteriors))
    responsiveness_done, responsiveness_paid = _done(job.responsive, job)
    privilege_done, privilege_paid = _done(job.privileged, job)
    done = responsiveness_done + privilege_done
    spent = responsiveness_paid * costs.review_responsive + privilege_paid * costs.review_privileged
    terms = _terms(scores, job, costs, spent, done)
    matter = Matter.of(scores, job)
    baselines = Baselines.of(matter, terms)

    def under(rules: Rules) -> Solution:
        same = rules.forced_review is job.rules.forced_review
        recall = rules.minimum_recall
        return solve(
            matter if same else Matter.of(scores, replace(job, rules=rules)),
            terms._replace(review_privilege_of_produced=rules.review_privilege_of_produced),
            most_missed=(1 - recall) * baselines.responsive if recall else math.inf,
        )

    solution = under(job.rules)
    verdicts, outcome = solution.verdicts, solution.verdicts.outcome
    recall = baselines.recall(outcome)
    rule_costs = []
    for rule, others in _each_rule_lifted(job.rules).items():
        without = under(others).verdicts
        extra = outcome.cost - without.outcome.cost, outcome.reviews - without.outcome.reviews
        rule_costs.append(RuleCost(rule, *extra, _is_met(rule, job.rules, verdicts, recall)))
        if rule == "minimum_recall":
            _credit_minimum_recall(verdicts, without)

    queue = np.flatnonzero(verdicts.next_reviews != NO_REVIEW).astype(np.int32)
    queue = queue[best_first(verdicts.savings[queue])]
    each_done = responsiveness_done, privilege_done
    batch, question = next_batch(queue, verdicts.next_reviews, each_done, job.learning)
    curve = budget_curve(matter, solution.terms, spent, done) if job.budget_curve else None
    return ReviewPlan(
        decisions=verdicts.decisions,
        provisional=verdicts.classes,
        own_decisions=_own_decisions(verdicts),
        reasons=verdicts.reasons,
        next_reviews=verdicts.next_reviews,
        risks=verdicts.risks,
        expected_savings=verdicts.savings,
        queue=queue,
        batch=batch,
        batch_question=question,
        totals=ReviewTotals(
            expected_cost=outcome.cost + spent,
            expected_error_cost=outcome.error,
            expected_review_cost=outcome.money + spent,
            spent=spent,
            fully_manual_cost=baselines.fully_manual_cost,
            fully_automatic_cost=baselines.fully_automatic_cost,
            expected_recall=recall,
            expected_reviews=outcome.reviews,
        ),
        counts=ReviewCounts(
            **{name: _count(verdicts.decisions, code) for code, name in enumerate(DECISIONS)},
            responsiveness_done=responsiveness_done,
            privilege_done=privilege_done,
            responsiveness_due=_count(verdicts.next_reviews, RESPONSIVE),
            privilege_due=_count(verdicts.next_reviews, PRIVILEGED),
        ),
        rule_costs=tuple(rule_costs),
        budget_curve=curve,
    )


def _own_decisions(verdicts: Verdicts) -> Integers:
    own = verdicts.own_classes
    return verdicts.decisions if own is None else np.where(own < 0, verdicts.decisions, own)


def _count(column: Integers, value: int) -> int:
    return int(np.count_nonzero(column == value))


def _done(answers: Integers | None, job: ReviewJob) -> tuple[int, float]:
    """How many answers there are, and the sum of their documents' cost factors."""
    if answers is None:
        return 0, 0.0
    answered, factors = answers != UNKNOWN, job.review_cost_factors
    count = int(np.count_nonzero(answered))
    return count, float(count if factors is None else factors[answered].sum(dtype=np.float64))


def _terms(scores: Scores, job: ReviewJob, costs: Costs, spent: float, done: int) -> Terms:
    money, reviews = job.budget.money, job.budget.reviews
    return Terms(
        **vars(costs),
        responsive_sensitivity=job.responsiveness_reviewer.sensitivity,
        responsive_specificity=job.responsiveness_reviewer.specificity,
        privileged_sensitivity=job.privilege_reviewer.sensitivity,
        privileged_specificity=job.privilege_reviewer.specificity,
        minecore=job.method == "minecore",
        responsiveness_first=job.responsiveness_first,
        privilege_given_responsive=scores.card.privilege_given_responsive,
        money_left=math.inf if money is None else max(0.0, money * (1 + _ROUNDING) - spent),
        reviews_left=math.inf if reviews is None else float(max(0, reviews - done)),
    )


def _each_rule_lifted(rules: Rules) -> dict[Rule, Rules]:
    lifted: dict[Rule, Rules] = {}
    if rules.forced_review is not None:
        lifted["forced_review"] = replace(rules, forced_review=None)
    if rules.review_privilege_of_produced:
        lifted["review_privilege_of_produced"] = replace(rules, review_privilege_of_produced=False)
    if rules.minimum_recall is not None:
        lifted["minimum_recall"] = replace(rules, minimum_recall=None)
    return lifted


def _is_met(rule: Rule, rules: Rules, verdicts: Verdicts, recall: float) -> bool:
    if rule == "minimum_recall":
        return recall >= (rules.minimum_recall or 0) - _ROUNDING
    covered = rules.forced_review if rule == "forced_review" else verdicts.classes == PRODUCE
    unpaid = (verdicts.decisions == PENDING) & (verdicts.reasons == OVER_BUDGET)
    return not unpaid[covered].any()


def _credit_minimum_recall(verdicts: Verdicts, without: Verdicts) -> None:
    changed = (verdicts.classes != without.classes) | (verdicts.steps != without.steps)
    no_other_cause = (verdicts.decisions != PENDING) | (verdicts.reasons == WORTH_REVIEW)
    verdicts.reasons[changed & no_other_cause & (verdicts.reasons != FAMILY)] = MINIMUM_RECALL
