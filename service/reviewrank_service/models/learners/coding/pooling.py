"""Logistic regression over a whole frame: weights that all codes share, then each code's own.

Tables are answers by codes. `holds` is the truth. An unknown cell's `sample_weight` is 0.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from reviewrank.values.arrays import Flags, Floats
from reviewrank_service.models.learners.platt import fit_logistic

# Values that broadcast to a table, with the mean and the spread of their weight's prior.
Predictor = tuple[Floats, float, float]

# The log odds about which a code's slope turns.
PIVOT = -2
# Of the many negatives that score low, one in this many is fitted on, and counts for all.
_THINNING, _FEW_CELLS, _MANY_CELLS = 6, 5000, 120_000
_NEWTON_STEPS = 8


def weighted_sum(predictors: Iterable[Predictor], weights: Floats) -> Floats:
    pairs = zip(predictors, weights, strict=True)
    return np.asarray(sum(weight * values for (values, _, _), weight in pairs))


def fit_shared(
    predictors: Sequence[Predictor], holds: Flags, sample_weight: Floats | Flags, scores: Floats
) -> NDArray[np.float32]:
    """A weight for each predictor. `scores` only say which negatives are easy."""
    thinning = _THINNING * -(-holds.size // _MANY_CELLS) or 1
    thinned = np.zeros_like(holds)
    if holds.size > _FEW_CELLS:
        thinned = ~holds & (scores <= np.quantile(scores, 1 - 0.6 / thinning))
    drawn = np.random.default_rng(0).integers(thinning, size=holds.shape) == 0
    cells = np.nonzero((sample_weight > 0) & (drawn | ~thinned))
    inputs = np.array([np.broadcast_to(each[0], holds.shape)[cells] for each in predictors], float)
    expected, spread = np.array([prior for _, *prior in predictors], float).T
    counts = np.where(thinned[cells], thinning, 1) * sample_weight[cells].astype(float)
    weights = fit_logistic(inputs.T, holds[cells].astype(float), expected, spread, counts=counts)
    return weights.astype(np.float32)


def fit_departures(
    log_odds: Floats,
    predictors: Sequence[tuple[Floats, float]],
    holds: Flags,
    sample_weight: Floats | Flags,
) -> NDArray[np.float32]:
    """Predictors by codes: what each code adds to `log_odds`, shrunk to none by each spread."""
    inputs = np.stack([np.broadcast_to(values, holds.shape).T for values, _ in predictors], axis=1)
    inputs, precisions = inputs.astype(np.float32), np.array([s**-2.0 for _, s in predictors])
    start, truth, counted = (
        np.ascontiguousarray(t.T, np.float32) for t in (log_odds, holds, sample_weight)
    )
    departures = np.zeros(inputs.shape[:2], np.float32)
    for _ in range(_NEWTON_STEPS):
        chances = expit(start + (departures[:, None] @ inputs)[:, 0])
        gradient = (inputs @ (counted * (chances - truth))[..., None])[..., 0]
        curved = inputs * (counted * chances * (1 - chances))[:, None]
        hessian = curved @ inputs.transpose(0, 2, 1) + np.diag(precisions)
        steps = np.linalg.solve(hessian, (gradient + precisions * departures)[..., None])[..., 0]
        # Far from the optimum, a whole step can overshoot.
        departures -= steps / abs(steps).max(axis=1, keepdims=True).clip(1)
    return np.ascontiguousarray(departures.T)
