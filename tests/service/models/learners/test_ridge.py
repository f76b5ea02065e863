import numpy as np
import pytest
from scipy import sparse

from reviewrank.values.arrays import UNKNOWN
from reviewrank_service.models.learners.coding import ridge

PENALTY = 0.4


@pytest.fixture(params=[np.asarray, sparse.csr_matrix])
def problem(request):
    rng = np.random.default_rng(0)
    features = rng.random((70, 25)) * (rng.random((70, 25)) < np.linspace(0.01, 0.5, 25))
    labels = (rng.random((70, 3)) < 0.3).astype(np.int8)
    labels[:20, 1] = UNKNOWN
    return request.param(features.astype(np.float32)), features, labels


def refitted(features, labels, left_out):
    """Every example's score from a textbook ridge that has not seen `left_out`."""
    design = np.column_stack([features, np.full(len(features), ridge._CONSTANT)])
    used = labels != UNKNOWN
    used[left_out] = False
    system = design[used].T @ design[used] + PENALTY * np.eye(design.shape[1])
    return design @ np.linalg.solve(system, design[used].T @ labels[used])


@pytest.mark.parametrize("most_exact", [1000, 10])
def test_both_solvers_equal_refitting(problem, most_exact, monkeypatch):
    monkeypatch.setattr(ridge, "MOST_EXACT_EXAMPLES", most_exact)
    given, features, labels = problem
    validation = ridge.Validation.of(labels, len(labels))
    assert validation.folds == (5 if most_exact == 10 else 0)
    # Each example is probed with the features of another, as it would be with a part of itself.
    owners, others = np.arange(70), np.roll(np.arange(70), 3)
    fitted = ridge.fit_ridge(given, labels, PENALTY, validation, given[others], owners)
    tolerance = 0.02 if validation.folds else 1e-4
    for code, column in enumerate(labels.T):
        scores = features @ fitted.weights[:, code] + fitted.bias[code]
        assert scores == pytest.approx(refitted(features, column, []), abs=tolerance)
        for owner, other in zip(owners, others, strict=True):
            left_out = owners % 5 == owner % 5 if validation.folds else [owner]
            expected = refitted(features, column, left_out)[other]
            assert fitted.held_out[owner, code] == pytest.approx(expected, abs=tolerance)


def test_many_examples_are_validated_on_one_bounded_fold_that_has_those_wanted():
    wanted = np.arange(100_000) % 100 == 0
    validation = ridge.Validation.of(np.zeros((100_000, 1), np.int8), 100_000, wanted)
    assert (validation.folds, len(validation.rows)) == (1, 4000)
    assert wanted[validation.rows].sum() == 1000


@pytest.mark.parametrize("most_exact", [1000, 10])
def test_the_features_are_not_rearranged(most_exact, monkeypatch):
    """SciPy sorts a row's columns in place when it sees fit. Two threads at it corrupt memory."""
    monkeypatch.setattr(ridge, "MOST_EXACT_EXAMPLES", most_exact)
    rng = np.random.default_rng(0)
    columns = np.concatenate([rng.permutation(8) for _ in range(40)])
    features = sparse.csr_matrix((rng.random(320, np.float32), columns, np.arange(41) * 8))
    labels, before = (rng.random((40, 70)) < 0.3).astype(np.int8), features.indices.copy()
    validation = ridge.Validation.of(labels, 40)
    ridge.fit_ridge(features, labels, PENALTY, validation, features, np.arange(40))
    assert np.array_equal(features.indices, before)
