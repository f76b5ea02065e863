"""Sampling error on top of coding error, and which groups' shares differ after both."""

import numpy as np
from scipy.special import ndtr, ndtri

from reviewrank.values.arrays import Floats, Integers


def effective_size(weights: Floats) -> float:
    """Kish's: how many equally weighted respondents would be as precise."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def with_sampling_error(
    estimate: Floats, lower: Floats, upper: Floats, sizes: Floats, confidence: float
) -> tuple[Floats, Floats]:
    """Shares as groups by codes, and each group's effective size.

    The distances to the ends of Wilson's interval and of the coding's add as independent errors do
    (Zou and Donner, 2008). With no coding error, that is Wilson's interval.
    """
    pull = ndtri((1 + confidence) / 2) ** 2 / np.maximum(sizes, 1e-9)[:, None]
    centre = (estimate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * estimate * (1 - estimate) + pull**2 / 4) / (1 + pull)
    below = np.hypot(estimate - lower, estimate - (centre - reach))
    above = np.hypot(upper - estimate, centre + reach - estimate)
    return (estimate - below).clip(0, 1), (estimate + above).clip(0, 1)


def differences(estimate: Floats, lower: Floats, upper: Floats, confidence: float) -> Integers:
    """Rows of a code, a higher group and a lower one, from intervals as groups by codes.

    The groups must share no respondent. Each pair is tested by Newcombe's (1998) method. Benjamini
    and Hochberg's rule over the whole table keeps the expected share of false marks within
    1 - confidence, which is also the chance of any mark in a table with no true difference.
    """
    first, second = np.triu_indices(len(estimate), 1)
    rises = estimate[first] > estimate[second]
    high = np.where(rises, first[:, None], second[:, None])
    low = np.where(rises, second[:, None], first[:, None])
    codes = np.broadcast_to(np.arange(estimate.shape[1]), high.shape)
    margins = np.hypot((estimate - lower)[high, codes], (upper - estimate)[low, codes])
    gaps = estimate[high, codes] - estimate[low, codes]
    p_values = 2 * ndtr(-ndtri((1 + confidence) / 2) * gaps / np.maximum(margins, 1e-12))

    ordered = np.sort(p_values, axis=None)
    passing = ordered <= (1 - confidence) * np.arange(1, ordered.size + 1) / max(ordered.size, 1)
    marked = p_values <= ordered[passing].max(initial=-1)
    return np.column_stack([codes[marked], high[marked], low[marked]])
