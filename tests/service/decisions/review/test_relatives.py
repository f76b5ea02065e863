from functools import partial

import numpy as np
import pytest

from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.review import (
    DUPLICATE,
    FAMILY,
    LOG,
    NO_REVIEW,
    PENDING,
    PRIVILEGED,
    PRIVILEGED_FAMILY,
    PRODUCE,
    RESPONSIVE,
    WITHHOLD,
    Budget,
)
from reviewrank_service.decisions.groups import Groups
from tests.service.decisions.review.helpers import finish, plan

RESPONSIVE_FOR_SURE, IN_DOUBT, NOT_RESPONSIVE = (0.999, 0.0), (0.5, 0.001), (0.001, 0.0)
MAYBE_PRIVILEGED = (0.001, 0.3)


@pytest.mark.parametrize("method", ["look_ahead", "minecore"])
def test_a_member_that_is_pulled_in_gets_a_privilege_decision(method):
    members = [RESPONSIVE_FOR_SURE, NOT_RESPONSIVE, NOT_RESPONSIVE, MAYBE_PRIVILEGED]
    replan = partial(plan, [*members, NOT_RESPONSIVE], families=[7, 7, 7, 7, -1], method=method)
    result = replan()
    assert result.decisions.tolist() == [PRODUCE, PRODUCE, PRODUCE, PENDING, WITHHOLD]
    assert result.own_decisions.tolist() == [PRODUCE] + [WITHHOLD] * 4
    assert result.next_reviews.tolist() == [0, 0, 0, PRIVILEGED, 0]
    assert (result.reasons[1:4] == FAMILY).all()
    assert replan(privileged=[0, -1, -1, 1, -1]).decisions[3] == LOG
    assert replan(privileged=[-1, -1, -1, 0, -1]).decisions[3] == PRODUCE


@pytest.mark.parametrize("method", ["look_ahead", "minecore"])
@pytest.mark.parametrize(("parent", "answer"), [((0.9, 0.6), 1), ((0.999, 0.999), -1)])
def test_a_logged_parents_attachments_wait_for_a_privilege_review(method, parent, answer):
    members = [parent, (0.02, 0.004), (0.02, 0.004)]
    replan = partial(plan, members, families=[0] * 3, responsive=[answer, -1, -1], method=method)
    result = replan(privileged=[answer, -1, -1])
    assert result.decisions.tolist() == [LOG, PENDING, PENDING]
    assert result.next_reviews.tolist() == [NO_REVIEW, PRIVILEGED, PRIVILEGED]
    assert (result.reasons[1:] == PRIVILEGED_FAMILY).all()
    assert replan(privileged=[answer, 0, 1]).decisions.tolist() == [LOG, PRODUCE, LOG]
    broke = replan(privileged=[answer, -1, -1], budget=Budget(reviews=0))
    assert broke.decisions.tolist() == [LOG, PENDING, PENDING]


def test_a_family_waits_for_the_member_that_may_pull_it_in():
    replan = partial(plan, [IN_DOUBT, MAYBE_PRIVILEGED], families=[0, 0])
    assert replan().decisions.tolist() == [PENDING, PENDING]
    assert replan().next_reviews.tolist() == [RESPONSIVE, NO_REVIEW]
    assert replan(responsive=[0, -1]).decisions.tolist() == [WITHHOLD, WITHHOLD]
    assert replan(responsive=[1, -1]).next_reviews.tolist() == [NO_REVIEW, PRIVILEGED]


def test_a_family_that_goes_out_needs_no_more_reviews_of_responsiveness():
    result = plan([RESPONSIVE_FOR_SURE, IN_DOUBT], families=[0, 0])
    assert result.decisions.tolist() == [PRODUCE, PRODUCE]


def test_a_member_found_not_responsive_still_goes_with_its_family():
    result = plan([IN_DOUBT] * 3, families=[0, 0, 0], responsive=[1, 0, 0], privileged=[0, 0, 1])
    assert result.decisions.tolist() == [PRODUCE, PRODUCE, LOG]
    assert result.own_decisions.tolist() == [PRODUCE, WITHHOLD, WITHHOLD]


def test_duplicates_are_reviewed_once_for_the_saving_of_all():
    document = (0.05, 0.0)
    assert not len(plan([document]).queue)
    replan = partial(plan, [document] * 5, fingerprints=[UNIQUE, 99, 99, UNIQUE, 99])
    result = replan()
    assert result.queue.tolist() == [1]
    assert result.expected_savings == pytest.approx([0, 3 * 0.75 - 1, 0, 0, 0])
    assert result.totals.expected_review_cost == pytest.approx(1)
    assert result.decisions.tolist() == [WITHHOLD, PENDING, PENDING, WITHHOLD, PENDING]
    assert result.reasons[[2, 4]].tolist() == [DUPLICATE, DUPLICATE]
    answered = replan(responsive=[-1, -1, -1, -1, 1])
    assert answered.decisions.tolist() == [WITHHOLD, PRODUCE, PRODUCE, WITHHOLD, PRODUCE]
    assert answered.totals.spent == 1


def test_the_callers_duplicates_replace_the_fingerprints():
    result = plan([IN_DOUBT] * 3, fingerprints=[99, 99, 5], duplicates=[-1, 0, 0])
    assert sorted(result.queue) == [0, 1]


def test_blanks_are_not_duplicates_of_each_other():
    assert sorted(plan([NOT_RESPONSIVE] * 2, fingerprints=[BLANK, BLANK]).queue) == [0, 1]


def test_conflicting_answers_resolve_to_responsive_and_privileged():
    result = plan([IN_DOUBT] * 2, duplicates=[0, 0], responsive=[0, 1], privileged=[1, 0])
    assert result.decisions.tolist() == [LOG, LOG]


def test_a_copy_is_reviewed_for_its_duplicate_in_a_family():
    documents = [MAYBE_PRIVILEGED, RESPONSIVE_FOR_SURE, MAYBE_PRIVILEGED]
    replan = partial(plan, documents, families=[-1, 0, 0], duplicates=[0, -1, 0])
    final, answers = finish(replan, np.array([[1, 1], [1, 0], [1, 1]]))
    assert final.decisions.tolist() == [WITHHOLD, PRODUCE, LOG]
    assert (answers[[0, 2]] >= 0).sum() == 1
    assert replan().totals.expected_review_cost == pytest.approx(5)


def test_groups_equal_those_found_by_sorting():
    keys = np.random.default_rng(0).integers(-2000, 2000, 5000) << 40
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    groups = Groups.of(keys, keys == 0)
    np.testing.assert_array_equal(groups.first[keys != 0], first[inverse][keys != 0])
    np.testing.assert_array_equal(groups.sizes(), np.bincount(groups.first)[groups.first])


def test_identical_texts_of_different_files_are_not_duplicates():
    result = plan([IN_DOUBT] * 5, fingerprints=[9, 9, 9, 9, 8], file_hashes=[0, 0, 1, -1, 0])
    assert sorted(result.queue) == [0, 2, 3, 4]
