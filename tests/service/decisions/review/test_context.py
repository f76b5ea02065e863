"""What a round asks of a plan: one question, undecided answers, demands and reading all found."""

from functools import partial

import numpy as np
import pytest

from reviewrank.values.arrays import UNDECIDED
from reviewrank.values.review import (
    DUPLICATE,
    LEARNING,
    LEFT_UNDECIDED,
    PENDING,
    PRIVILEGED,
    PRODUCE,
    RANDOM_DRAW,
    READ_ALL_FOUND,
    RESPONSIVE,
    WITHHOLD,
    Budget,
    Rules,
)
from reviewrank_service.decisions.review import Context
from tests.service.decisions.review.helpers import plan

SURE, IN_DOUBT, HOPELESS = (0.999, 0.0), (0.5, 0.0), (0.001, 0.0)


def test_with_one_question_the_cheapest_of_producing_withholding_and_reading_is_taken():
    r = np.linspace(0, 1, 101)
    result = plan(np.column_stack([r, np.full(101, 0.9)]), privilege=False, privileged=[1] * 101)
    costs = np.column_stack([5 * (1 - r), 15 * r, np.ones(101) + 1e-9])
    assert (
        result.decisions.tolist()
        == np.choose(costs.argmin(axis=1), (PRODUCE, WITHHOLD, PENDING)).tolist()
    )
    assert result.totals.expected_cost == pytest.approx(costs.min(axis=1).sum())
    assert (result.totals.fully_manual_cost, result.totals.spent) == (pytest.approx(101), 0)


def test_an_undecided_document_stays_pending_with_its_copies_and_is_not_handed_out():
    result = plan(
        [SURE, SURE, HOPELESS, SURE, IN_DOUBT],
        duplicates=[0, 0, -1, -1, -1],
        families=[-1, 0, 0, -1, -1],
        responsive=[-1, UNDECIDED, -1, 1, -1],
        privileged=[-1, -1, -1, UNDECIDED, -1],
    )
    assert (result.decisions == PENDING).all()
    assert (result.reasons[[0, 1, 3]] == LEFT_UNDECIDED).all()
    assert (result.batch.tolist(), result.queue.tolist()) == ([4], [4, 1, 3])
    assert result.totals.expected_error_cost == 0
    assert result.next_reviews.tolist() == [0, RESPONSIVE, 0, PRIVILEGED, RESPONSIVE]


def test_demands_lead_the_queue_in_their_order_and_lapse_past_the_budget():
    context = Context(random_draws=np.array([4, 3, 5]), learning=np.array([1]))
    replan = partial(
        plan,
        [IN_DOUBT, SURE, *[HOPELESS] * 4],
        duplicates=[-1, -1, 0, 0, -1, -1],
        responsive=[-1] * 5 + [0],
        context=context,
    )
    result = replan()
    assert result.batch.tolist() == result.queue.tolist() == [4, 2, 1, 0]
    assert result.reasons[1:5].tolist() == [LEARNING, RANDOM_DRAW, DUPLICATE, RANDOM_DRAW]
    assert sorted(replan(budget=Budget(reviews=4)).queue) == [1, 2, 4]
    forced = Rules(forced_review=np.arange(6) == 0)
    assert replan(budget=Budget(reviews=2), rules=forced).queue.tolist() == [0]
    assert PENDING not in replan(budget=Budget(reviews=1)).decisions


def test_nothing_goes_out_until_it_is_found():
    documents = [SURE, (0.999, 0.999), HOPELESS, HOPELESS]
    replan = partial(plan, documents, families=[0, -1, 0, -1], rules=Rules(read_all_found=True))
    result = replan()
    assert result.next_reviews.tolist() == [RESPONSIVE, RESPONSIVE, 0, 0]
    assert (result.reasons[:2] == READ_ALL_FOUND).all()
    assert replan(responsive=[1, 0, -1, -1]).decisions.tolist() == [
        PRODUCE,
        WITHHOLD,
        PRODUCE,
        WITHHOLD,
    ]
    assert not replan(budget=Budget(reviews=0)).rule_costs[0].met
