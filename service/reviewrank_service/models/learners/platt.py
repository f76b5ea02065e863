"""Logistic calibration of scores (Platt, 1999), with a normal prior on its coefficients."""

import numpy as np
from scipy.special import expit

from reviewrank.values.arrays import Flags, Floats


def platt_targets(labels: Flags) -> Floats:
    """Just inside 0 and 1, so that scores which separate the classes get a finite slope."""
    positives, negatives = labels.sum(), (~labels).sum()
    targets: Floats = np.where(labels, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    return targets


def fit_logistic(
    inputs: Floats,
    targets: Floats,
    expected: Floats,
    spread: Floats,
    offsets: Floats | float = 0.0,
    counts: Floats | float = 1.0,
) -> Floats:
    """The likeliest coefficients under the prior N(expected, spread), by damped Newton steps."""

    def loss(coefficients: Floats) -> float:
        log_odds = inputs @ coefficients + offsets
        misfit = (counts * (np.logaddexp(0, log_odds) - targets * log_odds)).sum()
        return float(misfit + np.square((coefficients - expected) / spread).sum() / 2)

    coefficients, least = expected, loss(expected)
    for _ in range(100):
        posteriors = expit(inputs @ coefficients + offsets)
        misfits, variances = posteriors - targets, posteriors * (1 - posteriors)
        gradient = inputs.T @ (counts * misfits) + (coefficients - expected) / spread**2
        hessian = (inputs.T * (counts * variances)) @ inputs + np.diag(spread**-2)
        step = np.linalg.solve(hessian, gradient)
        while step @ gradient > 1e-9 and (trial := loss(coefficients - step)) > least:
            step /= 2
        if not step @ gradient > 1e-9:
            break
        coefficients, least = coefficients - step, trial
    return coefficients
