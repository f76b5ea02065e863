"""From posteriors and the answers so far to the whole plan."""

import math

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.costs import Costs
from reviewrank.values.models import Scores
from reviewrank.values.review import (
    DECISIONS,
    PRIVILEGED,
    RESPONSIVE,
    Copies,
    ReviewCounts,
    ReviewJob,
    ReviewPlan,
    ReviewTotals,
)
from reviewrank_service.decisions.review import privilege, rules
from reviewrank_service.decisions.review.checks import check_job
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.copies import Answers, conflicts, shared_answers
from reviewrank_service.decisions.review.curve import budget_curve
from reviewrank_service.decisions.review.limits import Solution, solve
from reviewrank_service.decisions.review.matter import Choices, Matter
from reviewrank_service.decisions.review.policy import Settings
from reviewrank_service.decisions.review.queue import queue_of
from reviewrank_service.decisions.review.totals import Baselines, Bill, produced_unread


def plan_review(scores: Scores, job: ReviewJob, context: Context | None = None) -> ReviewPlan:
    """`scores` has a row a document, and two calibrated columns: responsive, then privileged."""
    costs, context = job.costs or Costs.preset("cs1"), context or Context()
    check_job(job, costs, len(scores.posteriors))
    answers = shared_answers(scores, job, context)
    matter = Matter.of(scores, job, answers, context)
    settings = _settings(scores, job, costs)
    bill = Bill.of(matter, answers, job, settings, context)
    settings = _within_budget(settings, job, bill)
    baselines = Baselines.of(matter, settings)
    least_recall = job.rules.minimum_recall
    most_missed = (1 - least_recall) * baselines.responsive if least_recall else math.inf

    matter, solution = _solve_as_privilege_spreads(matter, settings, most_missed, context)
    choices, outcome = solution.choices, solution.choices.outcome
    recall = baselines.recall(outcome)
    rule_costs = rules.rule_costs(job.rules, matter, settings, most_missed, choices, recall)
    rules.credit_minimum_recall(solution)

    queue = queue_of(choices, answers, context, bill.done, job)
    unread, privileged_unread = produced_unread(choices, job.privilege)
    return ReviewPlan(
        decisions=choices.decisions,
        provisional=choices.classes,
        own_decisions=_own_decisions(choices),
        reasons=choices.reasons,
        next_reviews=queue.next_reviews,
        risks=choices.risks,
        expected_savings=choices.savings,
        queue=queue.rows,
        batch=queue.batch,
        batch_question=queue.question,
        totals=ReviewTotals(
            expected_cost=outcome.cost + bill.spent,
            expected_error_cost=outcome.error,
            expected_review_cost=outcome.money + bill.spent,
            spent=bill.spent,
            fully_manual_cost=baselines.fully_manual_cost,
            fully_automatic_cost=baselines.fully_automatic_cost,
            expected_recall=recall,
            expected_reviews=outcome.reviews,
            produced_unread=unread,
            expected_privileged_unread=privileged_unread,
        ),
        counts=ReviewCounts(
            **{name: _count(choices.decisions, code) for code, name in enumerate(DECISIONS)},
            responsiveness_done=bill.done[0],
            privilege_done=bill.done[1],
            responsiveness_due=_count(queue.next_reviews, RESPONSIVE),
            privilege_due=_count(queue.next_reviews, PRIVILEGED),
        ),
        rule_costs=rule_costs,
        budget_curve=budget_curve(matter, solution.settings, bill.spent, sum(bill.done))
        if job.budget_curve
        else None,
        copies=_copies(choices, answers),
        copy_conflicts=conflicts(*answers),
    )


def _solve_as_privilege_spreads(
    matter: Matter, settings: Settings, most_missed: float, context: Context
) -> tuple[Matter, Solution]:
    """What a plan logs may call for reviews that change the plan. Marks only grow, so this ends."""
    if not (settings.privilege and privilege.can_spread(matter, context)):
        return matter, solve(matter, settings, most_missed)
    sources = privilege.judged_privileged(matter)
    matter = privilege.spread(matter, sources, context)
    while True:
        solution = solve(matter, settings, most_missed)
        new = privilege.logged(solution.choices) & ~sources
        if not new.any() or settings.review_privilege_of_produced:
            return matter, solution
        wider = privilege.spread(matter, new, context)
        if not privilege.holds_back(matter, wider, solution.choices):
            return matter, solution
        matter, sources = wider, sources | new


def _settings(scores: Scores, job: ReviewJob, costs: Costs) -> Settings:
    return Settings(
        **vars(costs),
        responsive_sensitivity=job.responsiveness_reviewer.sensitivity,
        responsive_specificity=job.responsiveness_reviewer.specificity,
        privileged_sensitivity=job.privilege_reviewer.sensitivity,
        privileged_specificity=job.privilege_reviewer.specificity,
        minecore=job.method == "minecore",
        responsiveness_first=job.responsiveness_first,
        privilege_given_responsive=scores.card.privilege_given_responsive,
        privilege=job.privilege,
        review_privilege_of_produced=job.rules.review_privilege_of_produced,
        read_all_found=job.rules.read_all_found,
    )


def _within_budget(settings: Settings, job: ReviewJob, bill: Bill) -> Settings:
    money, reviews = job.budget.money, job.budget.reviews
    if money is not None:
        settings = settings._replace(money_left=max(0.0, money * (1 + rules.ROUNDING) - bill.spent))
    if reviews is not None:
        settings = settings._replace(reviews_left=float(max(0, reviews - sum(bill.done))))
    return settings


def _own_decisions(choices: Choices) -> Integers:
    own = choices.own_classes
    return choices.decisions if own is None else np.where(own < 0, choices.decisions, own)


def _copies(choices: Choices, answers: tuple[Answers, Answers]) -> Copies:
    """The review that a copy awaits counts most, then its privilege answer."""
    if choices.stand_ins is None and not any(len(given.taken.rows) for given in answers):
        return Copies()
    own = np.arange(len(choices.decisions), dtype=np.int32)
    sources = own.copy()
    for given in answers:
        sources[given.taken.rows] = given.taken.sources
    if choices.stand_ins is not None:
        np.copyto(sources, choices.stand_ins, where=choices.stand_ins != own)
    return Copies(own[sources != own], sources[sources != own])


def _count(column: Integers, value: int) -> int:
    return int(np.count_nonzero(column == value))
