"""Ridge regression for all codes at once, with scores for examples that it has not seen."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Floats, Integers
from reviewrank_service.parallel import map_parallel, stop_if_abandoned

# The exact solver inverts a matrix of examples by examples, so it is kept to this many.
MOST_EXACT_EXAMPLES = 4000
# Past that, calibration gets about this many held-out examples, a fifth of all at a time.
_HELD_OUT_EXAMPLES, _FOLDS = 5000, 5
# The value of the constant feature, whose weight is the bias.
_CONSTANT = 0.3
_CODES_AT_ONCE = 32
_TOLERANCE, _MOST_STEPS = 2e-3, 15


@dataclass(frozen=True, eq=False)
class Validation:
    """Which examples get held-out scores. With no folds, each is left out alone."""

    rows: Integers
    folds: tuple[Integers, ...] = ()

    @classmethod
    def of(cls, answers: Integers) -> Self:
        examples = len(answers)
        work = sum(len(rows) ** 3 for rows, _ in _alike_in_what_is_known(answers))
        if examples <= MOST_EXACT_EXAMPLES and work <= 2 * MOST_EXACT_EXAMPLES**3:
            return cls(np.arange(examples))
        rows = np.random.default_rng(0).permutation(examples)[:_HELD_OUT_EXAMPLES]
        return cls(rows, tuple(np.array_split(rows, -(-len(rows) * _FOLDS // examples))))


@dataclass(frozen=True, eq=False)
class Ridge:
    weights: Floats
    bias: Floats
    # For the validation's rows.
    held_out: Floats


def fit_ridge(features: Any, answers: Integers, penalty: float, validation: Validation) -> Ridge:
    """`features` is a float32 array or CSR matrix whose rows have a length of about 1."""
    if not validation.folds:
        return _solve_exactly(features, answers, penalty)
    if not isinstance(features, np.ndarray):
        # Or SciPy would sort the shared rows in place, in every thread at once.
        features.sum_duplicates()
    starts = range(0, answers.shape[1], _CODES_AT_ONCE)
    parts = map_parallel(
        lambda codes: _solve_by_steps(features, codes, penalty, validation.folds),
        [answers[:, start : start + _CODES_AT_ONCE] for start in starts],
    )
    return Ridge(*map(np.hstack, zip(*parts, strict=True)))


def _alike_in_what_is_known(answers: Integers) -> list[tuple[Integers, list[int]]]:
    """Groups of codes that are known in the same examples, as (examples, codes)."""
    groups: dict[bytes, list[int]] = {}
    for code, known in enumerate((answers != UNKNOWN).T):
        groups.setdefault(known.tobytes(), []).append(code)
    return [(np.flatnonzero(answers[:, codes[0]] != UNKNOWN), codes) for codes in groups.values()]


def _solve_exactly(features: Any, answers: Integers, penalty: float) -> Ridge:
    """One inverse gives every code's weights and leave-one-out scores (Rifkin and Lippert)."""
    from scipy.linalg import lapack

    gram = _gram(features) + np.float32(_CONSTANT**2)
    duals, held_out = np.zeros((2, *answers.shape), np.float32)
    for rows, codes in _alike_in_what_is_known(answers):
        stop_if_abandoned()
        system, cells = gram[rows][:, rows], (rows[:, None], codes)
        system[np.diag_indices(len(rows))] += penalty
        factor, _ = lapack.spotrf(system.T, overwrite_a=True)
        triangle, _ = lapack.strtri(factor, overwrite_c=True)
        targets = (answers[cells] == YES).astype(np.float32)
        duals[cells] = triangle @ (triangle.T @ targets)
        diagonal = np.einsum("ij,ij->i", triangle, triangle)
        held_out[cells] = targets - duals[cells] / diagonal[:, None]
    held_out = np.where(answers == UNKNOWN, gram @ duals, held_out)
    return Ridge(features.T @ duals, _CONSTANT**2 * duals.sum(axis=0), held_out)


def _gram(features: Any) -> Floats:
    if isinstance(features, np.ndarray):
        return features @ features.T
    # A few common terms make up most of the products, and BLAS is far faster at those.
    by_term = features.tocsc()
    common = np.diff(by_term.indptr) > features.shape[0] / 30
    dense, rare = by_term[:, common].toarray(), by_term[:, ~common]
    gram: Floats = dense @ dense.T + (rare.tocsr() @ rare.T).toarray()
    return gram


def _solve_by_steps(
    features: Any, answers: Integers, penalty: float, folds: tuple[Integers, ...]
) -> tuple[Floats, Floats, Floats]:
    """Conjugate gradients, in time and memory that follow the size of `features`."""
    from scipy.sparse import diags
    from scipy.sparse.linalg import LinearOperator, cg

    shape = features.shape[1] + 1, answers.shape[1]
    # Common features would otherwise take up most of the steps (Jacobi's preconditioner).
    squares = (features**2 if isinstance(features, np.ndarray) else features.power(2)).sum(axis=0)
    squares = np.append(np.asarray(squares), _CONSTANT**2 * len(answers))
    scaling = diags(np.repeat(1 / (squares + 5 * penalty), shape[1]), dtype=np.float32)

    def scores(rows: Any, weights: Floats) -> Any:
        return rows @ weights[:-1] + _CONSTANT * weights[-1]

    def gradient(residuals: Floats) -> Floats:
        return np.vstack([features.T @ residuals, _CONSTANT * residuals.sum(axis=0)]).ravel()

    def solve(used: Any, start: Floats | None) -> Floats:
        def curvature(weights: Floats) -> Floats:
            stop_if_abandoned()
            return gradient(used * scores(features, weights.reshape(shape))) + penalty * weights

        goal = gradient((used & (answers == YES)).astype(np.float32))
        system = LinearOperator((len(goal), len(goal)), curvature, dtype=np.float32)
        solved = cg(system, goal, start, M=scaling, rtol=_TOLERANCE, maxiter=_MOST_STEPS)
        return np.asarray(solved[0])

    held_out = []
    for fold in folds:
        used = answers != UNKNOWN
        used[fold] = False
        # Starting from another fold's weights would let this fold's answers in.
        weights = solve(used, None)
        held_out.append(scores(features[fold], weights.reshape(shape)))
    weights = solve(answers != UNKNOWN, weights).reshape(shape)
    return weights[:-1], _CONSTANT * weights[-1], np.vstack(held_out)
