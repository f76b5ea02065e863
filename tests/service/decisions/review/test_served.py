from dataclasses import fields

import numpy as np
import pytest

from reviewrank import ReviewRankError
from reviewrank.values.models import Scores
from reviewrank.values.review import Budget, Reviewer, ReviewJob, Rules
from reviewrank.values.sampling import SampleDesign, SampleReview
from reviewrank_service.decisions.review import plan_review
from reviewrank_service.decisions.sampling import draw_sample, evaluate_sample
from tests.service.decisions.review.helpers import CS1, synthetic_matter

POSTERIORS, TRUTH = synthetic_matter(600)


def test_every_option_and_result_crosses_the_wire(client):
    rows = np.arange(len(TRUTH))
    job = ReviewJob(
        costs=CS1,
        responsiveness_first=True,
        responsive=np.where(rows < 20, TRUTH[:, 0], -1),
        privilege_reviewer=Reviewer(0.9, 0.95),
        families=rows // 2,
        duplicates=rows % 550,
        review_cost_factors=np.linspace(0.5, 2, len(rows)),
        budget=Budget(money=900, reviews=300),
        rules=Rules(rows % 100 == 50, review_privilege_of_produced=True, minimum_recall=0.99),
        budget_curve=True,
    )
    served = client.plan_review(Scores(POSTERIORS), job).plan
    direct = plan_review(Scores(POSTERIORS), job)
    for field in fields(direct):
        ours, theirs = getattr(direct, field.name), getattr(served, field.name)
        if field.name in ("budget_curve", "copies", "copy_conflicts"):
            ours, theirs = vars(ours), vars(theirs)
        np.testing.assert_equal(theirs, ours)


def test_a_plan_is_checked_by_sample(client):
    strata = client.plan_review(Scores(POSTERIORS), ReviewJob()).plan.provisional
    design = SampleDesign(strata, size=40, seed=2**63 + 1)
    rows = client.draw_sample(design).rows
    np.testing.assert_array_equal(rows, draw_sample(design).rows)
    review = SampleReview(strata, rows, *TRUTH[rows].T.astype(np.int8), confidence=0.9)
    assert client.evaluate_sample(review) == evaluate_sample(review)
    codes = {"assigned_codes": POSTERIORS[rows] > 0.5, "correct_codes": TRUTH[rows]}
    audit = SampleReview(np.zeros_like(strata), rows, **codes)
    assert client.evaluate_sample(audit) == evaluate_sample(audit)


def test_a_bad_column_is_named_to_the_caller(client):
    with pytest.raises(ReviewRankError, match="row 0 holds -7") as refusal:
        client.plan_review(Scores(POSTERIORS[:1]), ReviewJob(families=np.array([-7])))
    assert refusal.value.field == "review.families"
