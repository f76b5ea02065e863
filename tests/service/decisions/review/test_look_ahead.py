from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from reviewrank.values.review import (
    FOUND_RESPONSIVE,
    LOG,
    NO_REVIEW,
    PENDING,
    PRIVILEGED,
    PRODUCE,
    RESPONSIVE,
    WITHHOLD,
    Reviewer,
)
from reviewrank_service import parallel
from tests.service.decisions.review.helpers import (
    CS1,
    CS2,
    error_table,
    finish,
    plan,
    random_costs,
    realised_cost,
    synthetic_matter,
    work_through,
)

CHEAP_PRIVILEGE = replace(CS2, review_responsive=1.5, review_privileged=0.1)


def policies(questions):
    """Every decision tree: a class, or (question, the tree after a no, the tree after a yes)."""
    yield from (PRODUCE, LOG, WITHHOLD)
    for question in questions:
        rest = list(policies([other for other in questions if other != question]))
        yield from product([question], rest, rest)


def follow(policy, answers):
    asked = []
    while isinstance(policy, tuple):
        asked.append(policy[0])
        policy = policy[1 + answers[policy[0]]]
    return asked, policy


def expected_cost(policy, posteriors, costs, reviewers, responsiveness_first):
    """Summed over every truth and every pair of answers. Infinite for a policy that is barred."""
    total, prices = np.zeros(len(posteriors)), (costs.review_responsive, costs.review_privileged)
    for answers in product((0, 1), repeat=2):
        asked, chosen = follow(policy, answers)
        defies = any(answers[q] and chosen == (WITHHOLD, PRODUCE)[q] for q in asked)
        if defies or (responsiveness_first and asked == [1, 0]):
            return total + np.inf
        for truth in product((0, 1), repeat=2):
            chance = np.where(truth, posteriors, 1 - posteriors).prod(axis=1)
            for reviewer, true, answer in zip(reviewers, truth, answers, strict=True):
                right = reviewer.sensitivity if true else reviewer.specificity
                chance = chance * (right if answer == true else 1 - right)
            error = error_table(costs)[chosen, truth[1] if truth[0] else WITHHOLD]
            total += chance * (error + sum(prices[question] for question in asked))
    return total


def random_job(seed):
    random = np.random.default_rng(seed)
    rates = random.uniform(0.7, 1, (2, 2)) if seed % 2 else np.ones((2, 2))
    posteriors = np.vstack([random.random((40, 2)), list(product((0, 0.01, 1), repeat=2))])
    return posteriors, {
        "costs": random_costs(random),
        "responsiveness_reviewer": Reviewer(*rates[0]),
        "privilege_reviewer": Reviewer(*rates[1]),
    }


@pytest.mark.parametrize("responsiveness_first", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_no_policy_is_cheaper(seed, responsiveness_first):
    posteriors, job = random_job(seed)
    costs, *reviewers = job.values()
    every = list(policies([0, 1]))
    table = np.array(
        [expected_cost(each, posteriors, costs, reviewers, responsiveness_first) for each in every]
    )
    first_steps = np.array([1 + each[0] if isinstance(each, tuple) else 0 for each in every])
    result = plan(posteriors, responsiveness_first=responsiveness_first, **job)

    best = table.min(axis=0)
    assert result.totals.expected_cost == pytest.approx(best.sum())
    starting_alike = np.where(first_steps[:, None] == result.next_reviews, table, np.inf)
    assert starting_alike.min(axis=0) == pytest.approx(best)
    assert result.expected_savings == pytest.approx(result.risks.min(axis=1) - best)


@pytest.mark.parametrize("options", [{}, {"responsiveness_first": True}, {"conditional": True}])
@pytest.mark.parametrize("seed", range(16))
def test_never_dearer_than_minecore(seed, options):
    posteriors, job = random_job(seed)
    for document in posteriors:
        ours = plan([document], **job, **options).totals.expected_cost
        assert ours <= plan([document], method="minecore", **job).totals.expected_cost + 1e-9


def test_the_worked_example():
    assert plan([(0.5, 0.2)]).totals.expected_cost == pytest.approx(3.5)
    assert plan([(0.5, 0.2)], method="minecore").totals.expected_cost == pytest.approx(7.3)


@pytest.mark.parametrize("options", [{}, {"responsiveness_first": True}, {"method": "minecore"}])
@pytest.mark.parametrize("seed", range(12))
def test_replanning_after_each_answer_keeps_to_the_policy(seed, options):
    """Over every pair of answers, the last plans' costs average to the first plan's."""
    posteriors, job = random_job(seed)
    reviewers = job["responsiveness_reviewer"], job["privilege_reviewer"]
    hits, false_alarms = np.array(
        [(each.sensitivity, 1 - each.specificity) for each in reviewers]
    ).T
    for document in posteriors[:15]:
        replan, yes = partial(plan, [document], **job, **options), document * hits
        yes += (1 - document) * false_alarms
        mean = sum(
            np.where(answers, yes, 1 - yes).prod()
            * finish(replan, np.array([answers]))[0].totals.expected_cost
            for answers in product((0, 1), repeat=2)
        )
        assert mean == pytest.approx(replan().totals.expected_cost)


@pytest.mark.parametrize("responsiveness_first", [False, True])
def test_privilege_goes_first_only_where_allowed(responsiveness_first):
    posteriors, truth = synthetic_matter(1000)
    replan = partial(plan, posteriors, CHEAP_PRIVILEGE, responsiveness_first=responsiveness_first)
    late = sum(
        ((current.next_reviews == RESPONSIVE) & (answers[:, 1] >= 0)).sum()
        for current, answers in work_through(replan, truth)
    )
    assert (late == 0) == responsiveness_first


@pytest.mark.parametrize("options", [{}, {"responsiveness_first": True}, {"conditional": True}])
def test_an_early_privilege_answer_says_nothing_of_responsiveness(options):
    result = plan([(0.5, 0.2), (0.5, 0.2), (0.01, 0.2)], privileged=[0, 1, 1], **options)
    assert result.risks[:2].tolist() == [[2.5, 76.5, 7.5], [302.5, 1.5, 7.5]]
    assert result.next_reviews.tolist() == [RESPONSIVE, RESPONSIVE, NO_REVIEW]
    assert result.decisions[2] == WITHHOLD


def test_a_conditional_posterior_is_not_trusted_to_guide_the_other_review():
    posteriors, _ = synthetic_matter(1000)
    replan = partial(plan, posteriors, CHEAP_PRIVILEGE)
    in_order = replan(responsiveness_first=True).totals
    assert replan(conditional=True).totals == in_order
    assert replan().totals.expected_cost < in_order.expected_cost


def test_found_responsive_is_pending_though_withholding_is_cheapest():
    result = plan([(0.5, 0.1)], responsive=[1])
    assert result.risks[0].argmin() == WITHHOLD
    assert (result.decisions[0], result.provisional[0]) == (PENDING, PRODUCE)
    assert (result.next_reviews[0], result.reasons[0]) == (PRIVILEGED, FOUND_RESPONSIVE)


def test_a_reviewer_outranks_a_certain_classifier():
    result = plan([(0.0, 0.0), (1.0, 1.0)], responsive=[1, 0], privileged=[1, 0])
    assert result.decisions.tolist() == [LOG, WITHHOLD]
    assert result.totals.expected_error_cost == 0


def test_a_fallible_answer_moves_the_posterior_by_bayes_rule():
    result = plan([(0.2, 0.0)] * 2, responsive=[1, 0], responsiveness_reviewer=Reviewer(0.9, 0.8))
    assert result.risks[:, WITHHOLD] / 15 == pytest.approx([0.18 / 0.34, 0.02 / 0.66])


def test_totals_match_what_a_calibrated_matter_really_costs():
    posteriors, truth = synthetic_matter(200_000)
    first, (final, answers) = plan(posteriors), finish(partial(plan, posteriors), truth)
    real = {
        "expected_cost": realised_cost(final, truth, CS1),
        "expected_review_cost": final.totals.spent,
        "expected_reviews": (answers >= 0).sum(),
        "expected_recall": (final.decisions[truth[:, 0]] != WITHHOLD).mean(),
        "fully_automatic_cost": realised_cost(first, truth, CS1),
        "fully_manual_cost": len(truth) + 5 * truth[:, 0].sum(),
    }
    assert {name: getattr(first.totals, name) for name in real} == pytest.approx(real, rel=0.02)


def test_fully_manual_review_counts_the_reviewers_errors():
    reviewers = Reviewer(0.9, 0.8), Reviewer(0.95, 0.7)
    posteriors, _ = synthetic_matter(50)
    manual = expected_cost((0, WITHHOLD, (1, PRODUCE, LOG)), posteriors, CS1, reviewers, False)
    result = plan(posteriors, responsiveness_reviewer=reviewers[0], privilege_reviewer=reviewers[1])
    assert result.totals.fully_manual_cost == pytest.approx(manual.sum())


def test_the_queue_runs_by_saving_and_then_by_row():
    posteriors = np.tile(synthetic_matter(100)[0].astype(np.float32), (3, 1))
    result = plan(posteriors)
    asked = np.flatnonzero(result.next_reviews)
    assert result.queue.tolist() == sorted(asked, key=lambda row: -result.expected_savings[row])
    assert result.counts.pending == len(asked) > 0


def test_blocks_change_no_decision(monkeypatch):
    posteriors, _ = synthetic_matter(1000)
    options = {"families": np.arange(1000) // 3, "review_cost_factors": np.linspace(0, 2, 1000)}
    whole = plan(posteriors, **options)
    monkeypatch.setattr(parallel, "BLOCK_ROWS", 64)
    cut = plan(posteriors, **options)
    for column in ("decisions", "provisional", "next_reviews", "risks", "queue"):
        np.testing.assert_array_equal(getattr(cut, column), getattr(whole, column))


def test_a_dear_document_is_not_reviewed():
    result = plan([(0.5, 0.2)] * 3, review_cost_factors=[0.5, 1, 3])
    assert result.expected_savings == pytest.approx([7.5 - 1.75, 7.5 - 3.5, 0])
    assert plan([(0.5, 0.2)], review_cost_factors=[3.0], responsive=[0]).totals.spent == 3
