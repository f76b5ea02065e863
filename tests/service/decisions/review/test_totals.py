import itertools
from functools import partial

import numpy as np
import pytest

from reviewrank.values.review import Budget, Rules
from reviewrank_service.decisions.review import limits, rules
from tests.service.decisions.review.helpers import plan, synthetic_matter


def test_not_privileged_is_billed_only_where_it_was_a_review():
    replan = partial(plan, [(0.3, 0.1)] * 3, responsive=[0, 0, 1], privileged=[0, 0, 0])
    alone = replan()
    assert (alone.totals.spent, alone.counts.privilege_done) == (3 + 5, 1)
    assert alone.totals.expected_cost <= alone.totals.fully_manual_cost
    assert replan(families=[-1, 0, 0]).totals.spent == 3 + 2 * 5


def test_reviewing_everything_reviews_the_privilege_of_whole_families():
    r, families = np.array([0.5, 0.1, 0.2, 0.7]), np.array([0, 0, 0, -1])
    expected = 0.0
    for found in map(np.array, itertools.product((False, True), repeat=4)):
        going_out = 3 * found[:3].any() + found[3]
        expected += np.where(found, r, 1 - r).prod() * (4 + 5 * going_out)
    result = plan(np.column_stack([r, np.full(4, 0.2)]), families=families)
    assert result.totals.fully_manual_cost == pytest.approx(expected)


def test_what_goes_out_unread_is_counted():
    result = plan([(1, 0.002), (1, 0.003), (1, 0.004), (0, 0.5)], privileged=[-1, -1, 0, -1])
    assert result.totals.produced_unread == 2
    assert result.totals.expected_privileged_unread == pytest.approx(0.005)


@pytest.mark.parametrize("required", [False, True])
def test_expected_reviews_stay_within_a_budget(required):
    posteriors, _ = synthetic_matter(3000)
    job = {"families": np.arange(3000) // 3, "rules": Rules(review_privilege_of_produced=required)}
    assert 290 < plan(posteriors, budget=Budget(reviews=300), **job).totals.expected_reviews <= 300


@pytest.mark.parametrize("money", [None, 100, 20_000])
def test_a_search_on_a_sample_gives_the_plan_of_a_search_on_the_whole(monkeypatch, money):
    posteriors, _ = synthetic_matter(24_000)
    forced = np.random.default_rng(0).random(24_000) < 0.002
    job = {"families": np.arange(24_000) // 2, "rules": Rules(forced, minimum_recall=0.995)}
    exact = plan(posteriors, budget=Budget(money), **job)
    monkeypatch.setattr(limits, "_SAMPLE_SIZE", 1000)
    monkeypatch.setattr(rules, "_SAMPLE_SIZE", 6000)
    sampled = plan(posteriors, budget=Budget(money), **job)
    assert 0.995 <= sampled.totals.expected_recall < exact.totals.expected_recall + 0.0005
    assert sampled.totals.expected_cost == pytest.approx(exact.totals.expected_cost, rel=0.01)
    assert sampled.totals.expected_review_cost <= (money or np.inf) * (1 + 1e-9)
    assert sampled.rule_costs[1].extra_cost == pytest.approx(
        exact.rule_costs[1].extra_cost, rel=0.2
    )
