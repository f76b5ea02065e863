from functools import partial
from itertools import combinations

import numpy as np
import pytest

from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.review import (
    FORCED_REVIEW,
    MINIMUM_RECALL,
    NO_TEXT,
    OVER_BUDGET,
    PENDING,
    PRIVILEGE_RULE,
    PRIVILEGED,
    PRODUCE,
    RESPONSIVE,
    WITHHOLD,
    Budget,
    Rules,
)
from tests.service.decisions.review.helpers import (
    CS1,
    CS2,
    CS3,
    finish,
    plan,
    realised_cost,
    synthetic_matter,
)

POSTERIORS, TRUTH = synthetic_matter(3000)


@pytest.mark.parametrize("budget", [Budget(reviews=3), Budget(money=3.5)])
def test_a_budget_buys_the_best_set_of_reviews(budget):
    posteriors = np.column_stack([np.random.default_rng(0).uniform(0.1, 0.7, 10), np.zeros(10)])
    savings = plan(posteriors).expected_savings
    best = max(combinations(range(10), 3), key=lambda rows: savings[list(rows)].sum())
    result = plan(posteriors, budget=budget)
    assert sorted(result.queue) == list(best)
    assert (np.delete(result.reasons, best) == OVER_BUDGET).all()
    assert result.counts.pending == 3


def test_money_goes_by_saving_for_each_unit_and_reviews_by_saving_alone():
    replan = partial(plan, [(0.25, 0), (0.12, 0), (0.12, 0)], review_cost_factors=[1, 0.4, 0.4])
    assert sorted(replan(budget=Budget(money=1)).queue) == [1, 2]
    assert replan(budget=Budget(reviews=1)).queue.tolist() == [0]


def test_ties_do_not_leave_a_budget_unspent():
    assert plan([(0.4, 0)] * 100, budget=Budget(money=10)).queue.tolist() == list(range(10))


def test_rounding_does_not_cost_a_review():
    result = plan([(0.4, 0)] * 5, budget=Budget(money=0.3), review_cost_factors=[0.1] * 5)
    assert len(result.queue) == 3


def test_an_ample_budget_changes_nothing():
    free, ample = plan(POSTERIORS), plan(POSTERIORS, budget=Budget(1e9, 10**9))
    assert ample.totals == free.totals
    np.testing.assert_array_equal(ample.queue, free.queue)


@pytest.mark.parametrize("budget", [Budget(money=1500), Budget(reviews=500), Budget(1300, 480)])
def test_a_budget_is_used_up_and_beats_stopping_when_it_runs_out(budget):
    final, answers = finish(partial(plan, POSTERIORS, budget=budget), TRUTH)
    used = final.totals.spent / (budget.money or np.inf)
    used = max(used, (answers >= 0).sum() / (budget.reviews or np.inf))
    assert 0.99 < used <= 1

    # Spending the same on the head of the unlimited queue leaves privilege reviews unpaid.
    naive, head = np.full(len(TRUTH), -1), plan(POSTERIORS).batch[: int(final.totals.spent)]
    naive[head] = TRUTH[head, 0]
    stopped = plan(POSTERIORS, responsive=naive, budget=Budget(reviews=0))
    assert realised_cost(final, TRUTH, CS1) < realised_cost(stopped, TRUTH, CS1)


def test_the_curve_runs_from_no_review_to_the_free_plan_and_foretells_each_budget():
    free = plan(POSTERIORS, budget_curve=True)
    curve = free.budget_curve
    assert (curve.money[0], curve.reviews[0]) == (0, 0)
    ends = free.totals.fully_automatic_cost, free.totals.expected_cost
    assert curve.expected_costs[[0, -1]] == pytest.approx(ends)
    slopes = np.diff(curve.expected_costs) / np.diff(curve.money)
    assert (slopes < 0).all() and (np.diff(slopes) > 0).all()
    assert np.diff(curve.money).max() < 0.1 * curve.money[-1]
    for money, cost in zip(curve.money[::4], curve.expected_costs[::4], strict=True):
        budgeted = plan(POSTERIORS, budget=Budget(money))
        assert budgeted.totals.expected_cost == pytest.approx(cost, rel=0.002)


def test_found_responsive_stays_pending_when_its_privilege_review_cannot_be_paid():
    result = plan([(0.5, 0.1), (0.5, 0.01)], responsive=[1, 1], budget=Budget(money=6))
    assert result.decisions.tolist() == [PENDING, PRODUCE]
    assert result.reasons.tolist() == [OVER_BUDGET, OVER_BUDGET]
    assert not len(result.queue)


def test_a_blank_goes_to_a_person_before_anything_else_or_stays_pending():
    replan = partial(plan, [(0.5, 0), (0.0, 0)], fingerprints=[UNIQUE, BLANK])
    assert replan(costs=CS3).reasons[1] == NO_TEXT
    assert replan(budget=Budget(reviews=1)).next_reviews.tolist() == [0, RESPONSIVE]
    assert replan(responsive=[-1, 1]).next_reviews[1] == PRIVILEGED
    assert replan(responsive=[-1, 0]).decisions[1] == WITHHOLD
    broke = replan(budget=Budget(money=0))
    assert (broke.decisions[1], broke.reasons[1], len(broke.queue)) == (PENDING, OVER_BUDGET, 0)


def test_forced_review_and_what_it_costs():
    replan = partial(plan, [(0.01, 0), (0.01, 0)], rules=Rules(np.array([True, False])))
    result = replan()
    assert (result.queue.tolist(), result.reasons[0]) == ([0], FORCED_REVIEW)
    (cost,) = result.rule_costs
    assert (cost.rule, cost.met) == ("forced_review", True)
    assert (cost.extra_cost, cost.extra_reviews) == pytest.approx((1 + 0.01 * 5 - 0.15, 1.01))
    assert not replan(budget=Budget(reviews=0)).rule_costs[0].met


@pytest.mark.parametrize("costs", [CS1, CS3])
def test_the_privilege_rule_is_not_dodged_by_logging(costs):
    result = plan([(1.0, 0.0)], costs, rules=Rules(review_privilege_of_produced=True))
    assert (result.next_reviews[0], result.reasons[0]) == (PRIVILEGED, PRIVILEGE_RULE)
    assert result.rule_costs[0].extra_cost == pytest.approx(5)


@pytest.mark.parametrize("budget", [Budget(), Budget(money=500), Budget(reviews=0)])
@pytest.mark.parametrize("costs", [CS1, CS2])
def test_a_minimum_recall_is_just_met(costs, budget):
    replan = partial(plan, POSTERIORS, costs, budget=budget)
    free, ruled = replan(), replan(rules=Rules(minimum_recall=0.99))
    assert free.totals.expected_recall < 0.99 <= ruled.totals.expected_recall < 0.993
    (cost,) = ruled.rule_costs
    assert cost.met and cost.extra_cost > 0
    assert cost.extra_cost == pytest.approx(ruled.totals.expected_cost - free.totals.expected_cost)
    assert (ruled.reasons == MINIMUM_RECALL).any()
    final, _ = finish(partial(replan, rules=Rules(minimum_recall=0.99)), TRUTH)
    assert final.totals.expected_recall >= 0.99
    assert (final.decisions[TRUTH[:, 0]] != WITHHOLD).mean() > 0.98


def test_a_recall_that_is_already_met_costs_nothing():
    assert plan(POSTERIORS, rules=Rules(minimum_recall=0.5)).rule_costs[0].extra_cost == 0
