import numpy as np
import pytest

from reviewrank.values.costs import Costs
from reviewrank.values.review import LOG, PRODUCE, WITHHOLD
from reviewrank_service.replay import review
from reviewrank_service.replay.review import Outcome
from tests.service.decisions.review.helpers import CS1, CS2, error_table

# Each cost has a digit of its own, so that a total shows which were paid.
DIGITS = Costs(
    review_responsive=1,
    review_privileged=10,
    produce_privileged=1e2,
    produce_nonresponsive=1e3,
    log_producible=1e4,
    log_nonresponsive=1e5,
    withhold_producible=1e6,
    withhold_privileged=1e7,
)


@pytest.mark.parametrize(
    ("given", "truth", "cost", "missed", "leaked"),
    [
        (PRODUCE, (1, 0), 0, 0, 0),
        (PRODUCE, (1, 1), 1e2, 0, 1),
        (PRODUCE, (0, 1), 1e3, 0, 0),
        (LOG, (1, 0), 1e4, 0, 0),
        (LOG, (0, 1), 1e5, 0, 0),
        (WITHHOLD, (1, 0), 1e6, 1, 0),
        (WITHHOLD, (1, 1), 1e7, 1, 0),
        (WITHHOLD, (0, 1), 0, 0, 0),
    ],
)
def test_each_mistake_is_charged_its_own_cost(given, truth, cost, missed, leaked):
    outcome = Outcome.of(np.array([given], np.int8), (2, 3), np.array([truth], bool), DIGITS)
    assert outcome == Outcome(2, 3, 32, cost, missed, leaked)
    assert outcome.cost == 32 + cost


def matter(seed):
    random = np.random.default_rng(seed)
    posteriors = random.beta(0.4, 1.2, (300, 2))
    return posteriors, random.random(posteriors.shape) < posteriors


def cost_of_mistakes(beliefs, truth, costs):
    total = 0
    for (r, p), (responsive, privileged) in zip(beliefs, truth, strict=True):
        chosen = np.argmin(error_table(costs) @ [r * (1 - p), r * p, 1 - r])
        total += error_table(costs)[chosen, int(privileged) if responsive else 2]
    return total


@pytest.mark.parametrize("costs", [CS1, CS2])
def test_the_two_extremes(costs):
    posteriors, truth = matter(0)
    automatic, manual = (
        review.fully_automatic(posteriors, truth, costs),
        review.fully_manual(truth, costs),
    )
    assert automatic.cost == pytest.approx(cost_of_mistakes(posteriors, truth, costs))
    assert manual == Outcome(300, truth[:, 0].sum(), 300 + 5 * truth[:, 0].sum(), 0, 0, 0)


@pytest.mark.parametrize("costs", [CS1, CS2])
@pytest.mark.parametrize(
    ("ranking", "place"),
    [
        (review.uncertainty_ranking, lambda p: abs(p - 0.5)),
        (review.relevance_ranking, lambda p: -p),
    ],
)
def test_rankings_with_minecores_counts_equal_brute_force(ranking, place, costs):
    posteriors, truth = matter(1)
    like = review.minecore(posteriors, truth, costs)
    assert like.responsiveness_reviews and like.privilege_reviews
    beliefs = posteriors.copy()
    rows = sorted(range(300), key=lambda row: place(beliefs[row, 0]))[: like.responsiveness_reviews]
    beliefs[rows, 0] = truth[rows, 0]
    rows = sorted(range(300), key=lambda row: (beliefs[row, 0] <= 0.5, place(beliefs[row, 1])))
    rows = rows[: like.privilege_reviews]
    beliefs[rows, 1] = truth[rows, 1]
    outcome = ranking(posteriors, truth, costs, like)
    assert outcome.review_cost == like.review_cost
    assert outcome.error_cost == pytest.approx(cost_of_mistakes(beliefs, truth, costs))


@pytest.mark.parametrize(
    ("preset", "published"),
    [("cs1", (328, 122, 2960)), ("cs2", (38, 13, 944.76)), ("cs3", (0, 0, 304.1))],
)
def test_the_replay_of_minecore_gives_the_authors_figures(reference, preset, published):
    case = np.genfromtxt(reference / "acceptance/minecore_case.csv", delimiter=",", names=True)
    posteriors = np.column_stack([case["p_responsive"], case["p_privileged"]])
    truth = np.column_stack([case["responsive"], case["privileged"]]) == 1
    outcome = review.minecore(posteriors, truth, Costs.preset(preset))
    found = outcome.responsiveness_reviews, outcome.privilege_reviews, outcome.cost
    assert found == pytest.approx(published)
