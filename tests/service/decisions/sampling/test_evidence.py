from collections import Counter
from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

from reviewrank.values.review import LOG, PRODUCE, WITHHOLD
from reviewrank.values.sampling import Estimate, SampleDesign, SampleReview
from reviewrank_service.decisions.sampling import draw_sample, evaluate_sample, intervals
from reviewrank_service.errors import InvalidInput

RUNS = 400
# 95% less two standard errors of the simulation.
LEAST_COVERAGE = 0.95 - 2 * (0.95 * 0.05 / RUNS) ** 0.5


def synthetic_review(sizes, rates):
    random = np.random.default_rng(1)
    strata = np.repeat(np.arange(len(sizes)), sizes)
    responsive = random.random(len(strata)) < np.array(rates)[strata]
    privileged = responsive & (random.random(len(strata)) < 0.02)
    found = strata <= LOG
    truth = {
        "elusion": responsive[strata == WITHHOLD].mean(),
        "recall": found[responsive].mean(),
        "precision": responsive[found].mean(),
        "richness": responsive.mean(),
        "leaked_privilege": privileged[strata == PRODUCE].mean(),
    }

    def evaluate(rows):
        answers = responsive[rows].astype(np.int8), privileged[rows].astype(np.int8)
        return evaluate_sample(SampleReview(strata, rows, *answers))

    return strata, evaluate, truth


def synthetic_coding(answers, slip, botch):
    """Single codes slip, and some answers are botched whole, so that errors cluster."""
    random = np.random.default_rng(2)
    correct = random.random((answers, 12)) < random.uniform(0.02, 0.5, (answers, 1))
    assigned = correct ^ (random.random(correct.shape) < slip)
    botched = random.random(answers) < botch
    assigned[botched] = np.roll(correct[botched], 1, axis=1)
    strata = np.zeros(answers, np.int8)
    truth = {
        "precision": precision_score(correct, assigned, average="micro"),
        "recall": recall_score(correct, assigned, average="micro"),
        "f1": f1_score(correct, assigned, average="micro"),
        "exact_match": (correct == assigned).all(axis=1).mean(),
        "first_code": f1_score(correct[:, 0], assigned[:, 0]),
    }

    def evaluate(rows):
        codes = {"assigned_codes": assigned[rows], "correct_codes": correct[rows]}
        return evaluate_sample(SampleReview(strata, rows, **codes))

    return strata, evaluate, truth


def measure(evidence, name):
    return evidence.code_f1[0] if name == "first_code" else getattr(evidence, name)


def test_elusion_and_recall_have_the_published_bounds():
    strata = np.full(100_000, WITHHOLD, np.int8)
    responsive = (np.arange(1500) < 5).astype(np.int8)
    evidence = evaluate_sample(
        SampleReview(strata, np.arange(1500), responsive, found_responsive=8000)
    )
    assert astuple(evidence.elusion) == pytest.approx((5 / 1500, 0.001083, 0.007762), abs=1e-6)
    recalls = [8000 / (8000 + 100_000 * rate) for rate in (5 / 1500, 0.007762, 0.001083)]
    assert astuple(evidence.recall) == pytest.approx(recalls, abs=1e-5)


@pytest.mark.parametrize(
    ("make", "arguments", "size"),
    [
        (synthetic_review, ((2000, 200, 30_000), (0.9, 0.8, 0.002)), 400),
        (synthetic_review, ((500, 30, 3000, 200), (0.99, 1.0, 0.03, 0.5)), 60),
        (synthetic_review, ((300, 0, 600), (0.6, 0.0, 0.2)), 250),
        (synthetic_coding, (5000, 0.04, 0.1), 200),
        (synthetic_coding, (5000, 0.0, 0.03), 50),
    ],
)
def test_intervals_cover_the_truth(make, arguments, size, monkeypatch):
    monkeypatch.setattr(intervals, "_DRAWS", 1000)
    strata, evaluate, truth = make(*arguments)
    covered, widths, values = Counter(), Counter(), {name: [] for name in truth}
    for seed in range(RUNS):
        evidence = evaluate(draw_sample(SampleDesign(strata, size, seed=seed)).rows)
        for name, true in truth.items():
            estimate = measure(evidence, name)
            covered[name] += estimate.lower <= true <= estimate.upper
            widths[name] += estimate.upper - estimate.lower
            values[name].append(estimate.value)
    for name in truth:
        assert covered[name] / RUNS >= LEAST_COVERAGE, name
        # Coverage is not bought with width: a normal interval spans about four deviations.
        assert widths[name] / RUNS < 15 * np.std(values[name]), name


@pytest.mark.parametrize(
    "case",
    [synthetic_review((50, 10, 200, 20), (0.9, 0.8, 0.1, 0.5)), synthetic_coding(200, 0.05, 0.1)],
)
def test_a_census_leaves_no_doubt(case):
    strata, evaluate, truth = case
    evidence = evaluate(np.arange(len(strata)))
    for name, true in truth.items():
        assert astuple(measure(evidence, name)) == pytest.approx((true,) * 3)


def test_an_unsampled_stratum_leaves_its_measures_unset():
    strata, evaluate, _ = synthetic_review((50, 10, 200), (0.9, 0.8, 0.1))
    evidence = evaluate(draw_sample(SampleDesign(strata, sizes=(0, 0, 50))).rows)
    assert evidence.elusion is not None
    assert evidence.recall is evidence.precision is evidence.richness is None
    assert evidence.leaked_privilege is None


def test_the_same_sample_gives_the_same_evidence():
    strata, evaluate, _ = synthetic_review((500, 100, 2000), (0.9, 0.8, 0.1))
    rows = draw_sample(SampleDesign(strata, 50)).rows
    assert evaluate(rows) == evaluate(rows[::-1])


def test_a_code_that_the_sample_never_meets_is_wide_open():
    codes = np.array([[True, False]] * 3)
    audit = SampleReview(np.zeros(9, int), np.arange(3), assigned_codes=codes, correct_codes=codes)
    assert evaluate_sample(audit).code_f1[1] == Estimate(1, 0, 1)


GOOD = SampleReview(np.array([0, 0, 2, 2, -1]), np.array([0, 1, 2]), np.array([1, 1, 0]))
CODES = np.ones((3, 2), bool)
AUDIT = {"responsive": None, "strata": np.zeros(5, int), "assigned_codes": CODES}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"confidence": 95}, "review.confidence"),
        ({"rows": np.array([0, 1, 5])}, "review.rows: row 2 holds 5"),
        ({"rows": np.array([0, 1, 1])}, "review.rows: row 1 is in the sample twice"),
        ({"rows": np.array([0, 1, 4])}, "review.rows: row 4 is in no stratum"),
        ({"rows": np.array([], int)}, "review.rows: the sample is empty"),
        ({"strata": np.array([0, 0, 7])}, "review.strata: row 2 holds 7"),
        ({"responsive": np.array([1, -1, 0])}, "review.responsive: row 1 holds -1"),
        ({"responsive": np.array([1])}, "review.responsive: has 1 values for 3"),
        ({"responsive": None}, "review.responsive: set either"),
        ({"privileged": np.array([0, -1, -1])}, "review.privileged: row 1 was produced"),
        ({"found_responsive": 3}, "review.found_responsive"),
        (AUDIT, "review.responsive: set either"),
        (AUDIT | {"correct_codes": CODES[:2]}, "review.correct_codes: has 2 rows"),
        (AUDIT | {"correct_codes": CODES[:, :1]}, "review.correct_codes: has 1 codes"),
        (AUDIT | {"correct_codes": CODES, "strata": GOOD.strata}, "review.strata: an audit"),
    ],
)
def test_a_bad_sample_is_refused(change, message):
    with pytest.raises(InvalidInput, match=message):
        evaluate_sample(replace(GOOD, **change))
