"""From held-out evidence to P(responsive) and P(privileged | responsive).

A few dozen responsive examples say little about how privilege behaves among responsive documents.
So each coefficient has a prior, and the examples move it as far as they can. The priors are round
figures for what held across the topic pairs of several public sets.

Picked examples were chosen by their scores, never by their labels, so they are fair evidence of a
label's chance at a given score. They come from the collection, though, which may have drifted from
the random examples, so they get an intercept of their own. The model keeps the random examples':
following drift is the priors' job.
"""

from typing import NamedTuple

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.learners.platt import fit_logistic, platt_targets
from reviewrank_service.models.learners.review.scorer import CLEAR

# More evidence never lowers a posterior, however noisy the examples.
_LEAST_SLOPE = 0.01


class _Term(NamedTuple):
    """An input of the log odds, and the prior of its coefficient."""

    values: Floats | Flags
    expected: float
    spread: float


def responsive_head(answers: Integers, own: Floats, other: Floats, picked: Flags) -> Floats:
    if not has_both_classes(answers):
        return _flat_head(answers)
    intercept, slope, bend, cross, *_ = _fit(
        answers,
        _Term(np.ones(len(own)), -0.5, 3),
        _Term(own - CLEAR, 1.7, 0.5),
        _Term(np.maximum(own - CLEAR, 0), -0.4, 0.5),
        _Term(other, 0, 0.1),
        _Term(picked, 0, 0.3),
        # A picked example with a low score had a high one once, unlike the documents that are left.
        _Term(picked * np.minimum(own - CLEAR, 0), 0, 0.25),
    )
    return _head(intercept, slope, slope + bend, cross)


def privileged_head(
    answers: Integers, own: Floats, other: Floats, responsive: Floats, picked: Flags
) -> Floats:
    """Fitted to all examples, with the responsive ones free to differ a little from the rest.

    `responsive` is each example's chance of being so. The result holds for responsive documents.
    """
    if not has_both_classes(answers):
        return _flat_head(answers)
    intercept, slope, bend, shift, tilt, cross, *_ = _fit(
        answers,
        _Term(np.ones(len(own)), -0.5, 2),
        _Term(own - CLEAR, 1.6, 0.3),
        _Term(np.maximum(own - CLEAR, 0), -0.3, 0.3),
        _Term(responsive, -0.2, 0.6),
        _Term(responsive * (own - CLEAR), -0.2, 0.25),
        # A document that is responsive but does not look it is likelier to be about both things.
        _Term(responsive * (other - CLEAR), -0.15, 0.15),
        _Term((1 - responsive) * other, 0.2, 0.15),
        _Term(picked, 0, 0.3),
    )
    intercept += shift - cross * CLEAR
    return _head(intercept, slope + tilt, slope + tilt + bend, cross)


def has_both_classes(answers: Integers) -> bool:
    return bool((answers == YES).any() and (answers == NO).any())


def _flat_head(answers: Integers) -> Floats:
    """With nothing to tell documents apart, Laplace's rule of succession. No answers give 1/2."""
    yes, no = (answers == YES).sum(), (answers == NO).sum()
    return np.array([np.log((yes + 1) / (no + 1)), 0, 0, 0])


def _fit(answers: Integers, *terms: _Term) -> Floats:
    known = answers != UNKNOWN
    inputs, expected, spread = (np.array(part, float) for part in zip(*terms, strict=True))
    labels = answers[known] == YES
    # Platt's doubt, for a class with few examples. It fades as they come.
    doubt = (platt_targets(labels) - labels) / (1 + np.where(labels, (~labels).sum(), labels.sum()))
    return fit_logistic(inputs.T[known], labels + doubt, expected, spread)


def _head(intercept: float, slope: float, slope_when_clear: float, cross: float) -> Floats:
    slopes = max(slope, _LEAST_SLOPE), max(slope_when_clear, _LEAST_SLOPE)
    return np.array([intercept, *slopes, cross])
