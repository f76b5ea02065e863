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
    answers = (rng.random((70, 3)) < 0.3).astype(np.int8)
    answers[:20, 1] = UNKNOWN
    return request.param(features.astype(np.float32)), features, answers


def refitted(features, answers, left_out):
    """Every example's score from a textbook ridge that has not seen `left_out`."""
    design = np.column_stack([features, np.full(len(features), ridge._CONSTANT)])
    used = answers != UNKNOWN
    used[left_out] = False
    system = design[used].T @ design[used] + PENALTY * np.eye(design.shape[1])
    return design @ np.linalg.solve(system, design[used].T @ answers[used])


@pytest.mark.parametrize("most_exact", [1000, 10])
def test_both_solvers_equal_refitting(problem, most_exact, monkeypatch):
    monkeypatch.setattr(ridge, "MOST_EXACT_EXAMPLES", most_exact)
    given, features, answers = problem
    validation = ridge.Validation.of(answers)
    assert len(validation.folds) == (5 if most_exact == 10 else 0)
    fitted = ridge.fit_ridge(given, answers, PENALTY, validation)
    tolerance = 0.02 if validation.folds else 1e-4
    for code, column in enumerate(answers.T):
        scores = features @ fitted.weights[:, code] + fitted.bias[code]
        assert scores == pytest.approx(refitted(features, column, []), abs=tolerance)
        folds = validation.folds or validation.rows[:, None]
        held_out = np.concatenate([refitted(features, column, fold)[fold] for fold in folds])
        assert fitted.held_out[:, code] == pytest.approx(held_out, abs=tolerance)


def test_many_examples_are_validated_on_one_bounded_fold():
    (fold,) = ridge.Validation.of(np.zeros((100_000, 1), np.int8)).folds
    assert len(fold) == 5000


def test_threads_do_not_rearrange_the_features_that_they_share(monkeypatch):
    """SciPy sorts a row's columns in place when it sees fit. Two threads at it corrupt memory."""
    monkeypatch.setattr(ridge, "MOST_EXACT_EXAMPLES", 10)
    rng = np.random.default_rng(0)
    columns = np.concatenate([rng.permutation(8) for _ in range(40)])
    features = sparse.csr_matrix((rng.random(320, np.float32), columns, np.arange(41) * 8))
    answers = (rng.random((40, 70)) < 0.3).astype(np.int8)

    def watched(work, items):
        before = features.indices.copy()
        results = [work(item) for item in items]
        assert np.array_equal(features.indices, before)
        return results

    monkeypatch.setattr(ridge, "map_parallel", watched)
    ridge.fit_ridge(features, answers, PENALTY, ridge.Validation.of(answers))
