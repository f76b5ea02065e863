"""From held-out evidence to P(responsive) and P(privileged | responsive).

A few dozen positives say little, so each coefficient has a prior, and the judgments move it as far
as they can. The posteriors are for the documents that nobody has judged yet.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.learners.platt import fit_logistic
from reviewrank_service.models.learners.review.scorer import CLEAR
from reviewrank_service.models.learners.review.settings import SETTINGS, Prior

# An input of the log odds for each row, and the prior of its coefficient.
Covariate = tuple[Floats | Flags, Prior]


class Origin(IntEnum):
    """How a judged row stands to the collection."""

    RANDOM = 0
    # Chosen by a score, which makes it fair evidence of a label's chance at about that score.
    RANKED = 1
    # An example that is not known to be like the collection's documents.
    FOREIGN = 2


@dataclass(frozen=True, eq=False)
class Calibration:
    # What `calibrated` takes: intercept, slope, slope when clear, and the other label's weight.
    head: Floats
    # For each of the further covariates.
    coefficients: Floats


def fit_head(
    label: int,
    labels: Integers,
    both: Floats,
    origins: Integers,
    random_examples: int,
    more: Sequence[Covariate] = (),
) -> Calibration:
    """`labels` and `both`, their held-out evidence, are rows by (responsive, privileged)."""
    own, other, holds = both[:, label] - CLEAR, both[:, 1 - label], labels[:, label]
    priors = SETTINGS.privileged if label else SETTINGS.responsive
    ranked, foreign, usual = origins == Origin.RANKED, origins == Origin.FOREIGN, 0.0
    if label:
        if random_examples >= SETTINGS.large_sample:
            priors = SETTINGS.privileged_after_large_sample
        foreign = labels[:, 0] == NO
        ranked = (origins != Origin.RANDOM) & ~foreign
        # A document that is responsive but does not look it is likelier to be about both things.
        usual = other[labels[:, 0] == YES].mean() if YES in labels[:, 0] else 0.0
        other = (other - usual) * ~foreign
    if not both[:, label].any():
        # With nothing to tell documents apart, Laplace's rule of succession.
        odds = ((holds == YES).sum() + 1) / ((holds == NO).sum() + 1)
        coefficients = fit_covariates(
            holds, [(np.ones(len(holds)), (0, 1e-3)), *more], np.log(odds)
        )
        return Calibration(np.array([np.log(odds), 0, 0, 0]), coefficients[1:])
    growth = priors.slope_growth * np.log1p(np.count_nonzero(holds == YES) / 10)
    terms = [
        (np.ones(len(own)), priors.intercept),
        (own, (priors.slope[0] + growth, priors.slope[1])),
        (np.maximum(own, 0), priors.bend),
        (other, priors.cross),
        (ranked, priors.ranked),
        (ranked * np.maximum(own, 0), priors.ranked_bend),
        (foreign, priors.foreign),
        (foreign * own, priors.foreign_slope),
    ]
    coefficients = fit_covariates(holds, [*terms, *more])
    intercept, slope, bend, cross = coefficients[:4]
    slopes = np.maximum([slope, slope + bend], SETTINGS.least_slope)
    head = np.array([intercept - cross * usual, *slopes, cross])
    return Calibration(head, coefficients[len(terms) :])


def fit_covariates(
    holds: Integers, covariates: Sequence[Covariate], offsets: Floats | float = 0.0
) -> Floats:
    """The likeliest coefficients, given the rows whose label is known."""
    known = holds != UNKNOWN
    inputs = np.array([values[known] for values, _ in covariates], float).T
    expected, spread = np.array([prior for _, prior in covariates], float).T
    offsets = np.broadcast_to(offsets, len(holds))[known]
    return fit_logistic(inputs, (holds[known] == YES).astype(float), expected, spread, offsets)
