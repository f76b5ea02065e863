import csv
from functools import partial

import numpy as np
import pytest

from reviewrank.values.costs import Costs
from reviewrank.values.models import Scores
from reviewrank.values.review import (
    NO_REVIEW,
    PENDING,
    PRIVILEGED,
    RESPONSIVE,
    WITHHOLD,
    ReviewJob,
)
from tests.service.decisions.review.helpers import (
    CS1,
    CS2,
    CS3,
    error_table,
    finish,
    plan,
    random_costs,
    realised_cost,
    synthetic_matter,
)

minecore = partial(plan, method="minecore")


def three_phases(posteriors, truth, costs):
    """The paper's method, a phase at a time over the whole collection."""

    def risks(r, p):
        r, p = np.broadcast_arrays(r, p)
        return np.column_stack([r * (1 - p), r * p, 1 - r]) @ error_table(costs).T

    def least(r, p):
        return risks(r, p).min(axis=1)

    r, p = posteriors.T
    second = costs.review_responsive + r * least(1, p) + (1 - r) * least(0, p) < least(r, p)
    r = np.where(second, truth[:, 0], r)
    third = costs.review_privileged + p * least(r, 1) + (1 - p) * least(r, 0) < least(r, p)
    return second, third, risks(r, np.where(third, truth[:, 1], p)).argmin(axis=1)


@pytest.mark.parametrize(
    ("costs", "posteriors", "risks", "step", "saving"),
    [
        (CS1, (0.5, 0.2), (62.5, 61.5, 7.5), PRIVILEGED, 0.2),
        (CS1, (0.9, 0.05), (27.5, 128.55, 13.5), PRIVILEGED, 8.01),
        (CS2, (0.5, 0.5), (25.015, 3.5, 4), NO_REVIEW, 0),
        (CS1, (0.5, 0.001), (2.8, 76.425, 7.5), RESPONSIVE, 1.5),
    ],
)
def test_worked_examples(costs, posteriors, risks, step, saving):
    result = minecore([posteriors], costs)
    assert result.risks[0] == pytest.approx(risks)
    assert result.provisional[0] == np.argmin(risks)
    assert result.next_reviews[0] == step
    assert result.expected_savings[0] == pytest.approx(saving)
    assert result.decisions[0] == (PENDING if step else np.argmin(risks))


@pytest.mark.parametrize("by_batch", [False, True])
@pytest.mark.parametrize("costs", [CS1, CS2, CS3])
def test_equals_the_three_phases(costs, by_batch):
    posteriors, truth = synthetic_matter(3000)
    second, third, classes = three_phases(posteriors, truth, costs)
    final, answers = finish(partial(minecore, posteriors, costs), truth, by_batch)
    np.testing.assert_array_equal(answers >= 0, np.column_stack([second, third]))
    np.testing.assert_array_equal(final.decisions, classes)


@pytest.mark.parametrize("seed", range(30))
def test_with_any_costs_it_differs_only_where_the_paper_defies_a_reviewer(seed):
    costs = random_costs(np.random.default_rng(seed))
    posteriors, truth = synthetic_matter(500, seed)
    second, third, classes = three_phases(posteriors, truth, costs)
    final, answers = finish(partial(minecore, posteriors, costs), truth)
    np.testing.assert_array_equal(answers[:, 0] >= 0, second)
    hidden = second & truth[:, 0] & (classes == WITHHOLD)
    # The paper counts on producing a privileged document wherever that is cheapest.
    leaking = posteriors[:, :1] * [[costs.produce_privileged, 0, costs.withhold_privileged]]
    leaking += (1 - posteriors[:, :1]) * error_table(costs)[:, WITHHOLD]
    same = ~hidden & (second | (leaking.argmin(axis=1) != 0))
    np.testing.assert_array_equal((answers[:, 1] >= 0)[same], third[same])
    np.testing.assert_array_equal(final.decisions[same], classes[same])


def test_a_privilege_answer_neither_opens_nor_closes_phase_two():
    posteriors, truth = synthetic_matter(3000)
    second, _, _ = three_phases(posteriors, truth, CS1)
    early = minecore(posteriors, privileged=truth[:, 1].astype(np.int8))
    np.testing.assert_array_equal(early.next_reviews == RESPONSIVE, second)


@pytest.mark.parametrize("by_batch", [False, True])
@pytest.mark.parametrize(
    ("preset", "published"),
    [("cs1", (328, 122, 2960)), ("cs2", (38, 13, 944.76)), ("cs3", (0, 0, 304.1))],
)
def test_the_authors_counts_and_costs_through_the_server(
    client, reference, preset, published, by_batch
):
    with (reference / "acceptance" / "minecore_case.csv").open() as file:
        table = np.array([row[1:] for row in csv.reader(file)][1:], float)
    scores, truth = Scores(table[:, :2].copy()), table[:, 2:] > 0

    def ask(**answers):
        job = ReviewJob(cost_preset=preset, method="minecore", **answers)
        return client.plan_review(scores, job).plan

    final, _ = finish(ask, truth, by_batch)
    counts, cost = final.counts, realised_cost(final, truth, Costs.preset(preset))
    assert (counts.responsiveness_done, counts.privilege_done, cost) == pytest.approx(published)
