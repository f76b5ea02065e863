from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import fbeta_score

from reviewrank_service.decisions.coding.measure import Contingency
from reviewrank_service.replay.coding import (
    curve_of,
    error_reduction,
    expected_normalised_error_reduction,
    normalised_error_reduction,
    published_curves,
)


def coded(answers, codes, seed):
    random = np.random.default_rng(seed)
    posteriors = random.beta(0.5, 1.2, (answers, codes))
    return posteriors > 0.5, posteriors, random.random(posteriors.shape) < posteriors


def test_the_papers_worked_example():
    # Four true positives, three false positives, four false negatives and nine true negatives.
    assigned = np.array([True] * 7 + [False] * 13)[:, None]
    truth = np.array([True] * 4 + [False] * 3 + [True] * 4 + [False] * 9)[:, None]
    first = [7, 4, 8, 5]
    ranking = np.array(first + [row for row in range(20) if row not in first])
    curve = curve_of(ranking, assigned, truth, "macro", 1)
    assert curve[:5] == pytest.approx([0.533, 0.625, 0.667, 0.750, 0.800], abs=5e-4)
    assert error_reduction(curve)[[0, 4, 20]] == pytest.approx([0, 4 / 7, 1])
    assert normalised_error_reduction(curve)[[0, 4, 20]] == pytest.approx([0, 4 / 7 - 4 / 20, 0])


@pytest.mark.parametrize(("average", "beta"), [("macro", 1), ("micro", 1), ("macro", 2)])
def test_a_curve_is_scikit_learns_f_after_each_correction(average, beta):
    assigned, _, truth = coded(25, 3, seed=1)
    ranking = np.random.default_rng(0).permutation(25)
    expected = []
    for depth in range(26):
        fixed = assigned.copy()
        fixed[ranking[:depth]] = truth[ranking[:depth]]
        expected.append(fbeta_score(truth, fixed, beta=beta, average=average, zero_division=1))
    assert curve_of(ranking, assigned, truth, average, beta) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("expected_depth", [0.05, 0.1, 0.2, 1])
def test_ener_is_the_mean_ner_of_coders_who_stop_at_random(expected_depth):
    curve = 1 - 0.4 * np.linspace(1, 0, 101) ** 3
    stops = np.random.default_rng(0).geometric(1 / (expected_depth * 100), 400_000).clip(max=100)
    reductions = (0.4 - (1 - curve[stops])) / 0.4 - stops / 100
    found = expected_normalised_error_reduction(curve, expected_depth)
    assert found == pytest.approx(reductions.mean(), abs=1e-3)


def test_ener_by_hand():
    # A coder goes on with chance 1/2, and NER is 1/4, 1/2, 1/4 and 0.
    curve = np.array([0.6, 0.8, 1, 1, 1])
    assert expected_normalised_error_reduction(curve, 0.5) == pytest.approx(1 / 8 + 1 / 8 + 1 / 32)
    # One who expects to inspect less than an answer still inspects one.
    assert expected_normalised_error_reduction(curve, 0.1) == pytest.approx(1 / 4)
    assert expected_normalised_error_reduction(np.linspace(0.3, 1, 50), 0.1) == pytest.approx(0)


def test_without_a_first_error_there_is_no_reduction():
    assert np.isnan(expected_normalised_error_reduction(np.ones(10), 0.1))


def test_a_better_classifier_starts_ahead_of_anothers_error():
    assert error_reduction(np.array([0.7, 0.9, 1]), 0.4) == pytest.approx([0.25, 0.75, 1])


def f1(found, spurious, missed):
    return 2 * found / (2 * found + spurious + missed)


def by_the_book(assigned, errors, cells, truth, gains):
    """One answer at a time, with a table for each code in plain lists."""
    tables, left, ranking = cells.T.tolist(), list(range(len(truth))), []

    def utility(row):
        total = 0
        for code, table in enumerate(tables):
            smoothed = [cell + (min(table) < 1) for cell in table]
            total += errors[row, code] * gains(*smoothed)[int(not assigned[row, code])]
        return total

    while left:
        ranking.append(row := max(left, key=utility))
        left.remove(row)
        for code in np.flatnonzero(assigned[row] != truth[row]) if gains is pointwise else ():
            change = (0, -1, 0) if assigned[row, code] else (1, 0, -1)
            tables[code] = np.add(tables[code], change).clip(0).tolist()
    return np.array(ranking)


def pointwise(tp, fp, fn):
    return f1(tp, fp - 1, fn) - f1(tp, fp, fn), f1(tp + 1, fp, fn - 1) - f1(tp, fp, fn)


def averaged(tp, fp, fn):
    return (f1(tp, 0, fn) - f1(tp, fp, fn)) / fp, (f1(tp + fn, fp, 0) - f1(tp, fp, fn)) / fn


@pytest.mark.parametrize("seed", range(3))
def test_each_published_ranking_equals_brute_force(seed):
    assigned, posteriors, truth = coded(40, 3, seed)
    errors, true_cells = (
        np.minimum(posteriors, 1 - posteriors),
        Contingency.of(assigned, truth).cells,
    )
    validated = np.array([[9.5, 2.1, 20.2], [3.2, 0.4, 1.7], [6.1, 8.3, 2.9]])
    rankings = {
        "probabilistic": by_the_book(assigned, errors, validated, truth, lambda *_: (1, 1)),
        "static": by_the_book(assigned, errors, validated, truth, averaged),
        "dynamic": by_the_book(assigned, errors, validated, truth, pointwise),
        "oracle1": by_the_book(assigned, errors, true_cells, truth, pointwise),
        "oracle2": by_the_book(assigned, assigned != truth, true_cells, truth, pointwise),
    }
    curves = published_curves(assigned, posteriors, Contingency(*validated), truth, "macro", 1)
    for name, ranking in rankings.items():
        assert curves[name] == pytest.approx(curve_of(ranking, assigned, truth, "macro", 1)), name


def test_random_is_the_mean_of_all_rankings_and_oracle2_the_best():
    assigned = np.array([1, 1, 1, 0, 0, 0], bool)[:, None]
    truth = np.array([1, 1, 0, 0, 1, 1], bool)[:, None]
    orders = permutations(range(6))
    every = np.array([curve_of(np.array(order), assigned, truth, "macro", 1) for order in orders])
    table = Contingency.of(assigned, truth)
    curves = published_curves(assigned, np.where(assigned, 0.7, 0.3), table, truth, "macro", 1)
    assert curves["random"] == pytest.approx(every.mean(axis=0), abs=0.03)
    assert curves["oracle2"] == pytest.approx(every.max(axis=0))
