"""Intervals for shares, from simple random samples. All lean towards covering too often."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.sampling import Estimate

_DRAWS = 20_000


class Stratum(NamedTuple):
    population: int
    sampled: int
    positives: int


def clopper_pearson(positives: float, sampled: float, confidence: float) -> Estimate:
    from scipy.special import betaincinv  # Slow to import.

    if not sampled:
        return Estimate(1.0, 0.0, 1.0)
    negatives, tail = sampled - positives, (1 - confidence) / 2
    lower = betaincinv(positives, negatives + 1, tail) if positives > 0 else 0
    upper = betaincinv(positives + 1, negatives, 1 - tail) if negatives > 0 else 1
    return Estimate(positives / sampled, float(lower), float(upper))


def exactly(share: float) -> Estimate:
    return Estimate(share, share, share)


def share_of(strata: Sequence[Stratum], confidence: float) -> Estimate:
    """The positive share of some strata together. Each must have been sampled."""
    population = sum(stratum.population for stratum in strata)
    value = _positives(strata) / population
    if all(stratum.sampled == stratum.population for stratum in strata):
        return exactly(value)
    if len(strata) == 1:
        return clopper_pearson(strata[0].positives, strata[0].sampled, confidence)
    few, many = _plausible_positives(strata, _frozen_generator())
    return _between(value, few / population, many / population, confidence)


def recall_of(
    found: Sequence[Stratum] | int, missed: Sequence[Stratum], confidence: float
) -> Estimate | None:
    """Found positives as a share of all. `found` is their number where that is known."""
    count = found if isinstance(found, int) else _positives(found)
    if not count + _positives(missed):
        return None
    value = count / (count + _positives(missed))
    if isinstance(found, int):
        if not missed or not found:
            return exactly(value)
        rate, population = share_of(missed, confidence), sum(each.population for each in missed)
        lower, upper = (found / (found + population * bound) for bound in (rate.upper, rate.lower))
        return Estimate(value, lower, upper)
    generator = _frozen_generator()
    few_found, many_found = _plausible_positives(found, generator)
    few_missed, many_missed = _plausible_positives(missed, generator)
    # With nothing missed, recall is 1 even if nothing was found.
    lows = 1 - many_missed / np.maximum(few_found + many_missed, 1)
    highs = 1 - few_missed / np.maximum(many_found + few_missed, 1)
    return _between(value, lows, highs, confidence)


def ratio_of(parts: Integers, wholes: Integers, confidence: float) -> Estimate:
    """sum(parts) / sum(wholes), where each sampled answer adds several codes to both.

    An answer's codes tend to be right or wrong together, so they count as fewer trials: as many as
    would give the ratio's own variance (Korn and Graubard's effective sample size).
    """
    total = int(wholes.sum())
    ratio = int(parts.sum()) / total
    variance = float(np.square(parts - ratio * wholes).sum()) / total**2
    # A sample with few errors says little of how they cluster, so assume that they do.
    clustered = total**2 / int(np.square(wholes).sum())
    trials = min(clustered, ratio * (1 - ratio) / variance) if variance else clustered
    bounds = clopper_pearson(ratio * trials, trials, confidence)
    return Estimate(ratio, bounds.lower, bounds.upper)


def _positives(strata: Sequence[Stratum]) -> float:
    return sum(each.population * each.positives / each.sampled for each in strata)


def _frozen_generator() -> np.random.RandomState:
    """NumPy promises never to change this generator's streams, unlike its newer ones'."""
    return np.random.RandomState(0)


def _plausible_positives(
    strata: Sequence[Stratum], generator: np.random.RandomState
) -> tuple[Floats, Floats]:
    """Beta-binomial draws of the strata's positives, leaning low and leaning high.

    The two betas are Clopper and Pearson's. One beta between them covers well on average, but too
    seldom where a large stratum's sample holds few positives, as an elusion sample does.
    """
    totals = np.zeros((2, _DRAWS))
    for population, sampled, positives in strata:
        for lean in (0, 1):
            yes, no = positives + lean, sampled - positives + 1 - lean
            rates = generator.beta(yes, no, _DRAWS) if yes and no else float(yes > 0)
            totals[lean] += positives + generator.binomial(population - sampled, rates, _DRAWS)
    return totals[0], totals[1]


def _between(value: float, lows: Floats, highs: Floats, confidence: float) -> Estimate:
    tail = (1 - confidence) / 2
    lower, upper = float(np.quantile(lows, tail)), float(np.quantile(highs, 1 - tail))
    return Estimate(value, min(lower, value), max(upper, value))
