"""How far a collection's priors are from the training priors, given that calibration errs too.

EMQ's likelihood takes the posteriors as exact, so on a large collection the slightest error of
calibration looks like certain drift. Here it is tempered by the error to expect from the number of
examples (a quasi-likelihood; Wedderburn, 1974), and weighed under two hypotheses about the shift of
a label's log odds: that it is only the examples' sampling error, or that it is drift.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.special import expit, logit

from reviewrank.values.arrays import Doubles, Flags, Floats, Integers
from reviewrank_service.compiled import Read, Read2, Write2, kernel
from reviewrank_service.parallel import map_blocks

# Before the evidence: how likely drift is, and its typical size in log odds.
CHANCE_OF_DRIFT = 0.05
DRIFT_SIZE = 1.5
# A smaller shift of the log odds is not worth a copy of the posteriors.
LEAST_SHIFT = 0.05
# Posteriors are summed in bins, eight for each doubling of the odds from 2^-24 to 2^24.
BINS = 8 * 48
# Shifts to try, in units of their uncertainty: close together near the centre, and reaching far.
_STEPS = np.sinh(np.linspace(-3.5, 3.5, 57))


@dataclass(frozen=True, eq=False)
class Histogram:
    """Labels by bins: the documents in each, and their mean posterior."""

    counts: Doubles
    posteriors: Doubles

    @classmethod
    def of(cls, posteriors: Floats, known: Integers, weights: Doubles) -> "Histogram":
        """A known answer takes its posterior's place. `known` and `weights` may be empty."""

        def count(rows: slice) -> Floats:
            sums = np.zeros((2, posteriors.shape[1], BINS))
            _sum_bins(posteriors[rows], known[rows], weights[rows], sums[0], sums[1])
            return sums

        counts, sums = np.sum(map_blocks(count, len(posteriors)), axis=0)
        return cls(counts, np.minimum(sums / np.where(counts > 0, counts, 1), 1))

    def moments(self, shifts: Floats) -> Floats:
        """The means of q, q^2 and q^3, with q the posterior after each of a label's shifts."""
        sums = np.zeros((3, *shifts.shape))
        _sum_powers(self.counts, self.posteriors, np.exp(shifts), *sums)
        means: Floats = sums / self.sizes
        return means

    def shifted(self, shifts: Floats) -> "Histogram":
        yes = self.posteriors * np.exp(shifts)[:, None]
        return Histogram(self.counts, yes / (yes + (1 - self.posteriors)))

    @property
    def means(self) -> Floats:
        means: Floats = (self.counts * self.posteriors / self.sizes).sum(axis=1)
        return means

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.counts.sum(axis=1, keepdims=True) + 1e-9
        return sizes


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each label: the prior at which it was calibrated, and on how many random examples."""

    priors: Doubles
    # Whether the prior is known. Without it there is nothing to have drifted from.
    stated: Flags
    positives: Floats
    negatives: Floats
    # Whether examples are as a rule drawn from the collection itself, as a survey's are.
    from_collection: bool


@dataclass(frozen=True, eq=False)
class Drift:
    """Each array has one value for each label."""

    probability: Floats
    # The shift of the log odds that the evidence warrants.
    shift: Floats
    # The share of the collection that has the label.
    estimate: Floats
    lower: Floats
    upper: Floats


def weigh_drift(histogram: Histogram, calibration: Calibration, confidence: float) -> Drift:
    sampling_error = np.sqrt(1 / calibration.positives + 1 / calibration.negatives)[:, None]
    drift_size = np.hypot(DRIFT_SIZE, sampling_error)

    # Find the likely shifts on a coarse grid, then look closely around them.
    coarse = _Fit.of(histogram, calibration, np.tile(_STEPS[::2] * 0.6, (len(drift_size), 1)))
    belief, _ = coarse.belief(drift_size)
    centre = _mean(coarse.shifts, belief)[:, None]
    spread = np.sqrt(_mean((coarse.shifts - centre) ** 2, belief))[:, None]
    near = centre + np.maximum(spread, 0.05) * _STEPS / 3
    fit = _Fit.of(histogram, calibration, np.sort(np.hstack([near, sampling_error * _STEPS / 4])))

    if_drift, evidence_for = fit.belief(drift_size)
    _, evidence_against = fit.belief(sampling_error)
    probability = expit(evidence_for - evidence_against + logit(np.array(CHANCE_OF_DRIFT)))
    probability *= calibration.stated

    # The interval allows for drift whatever its probability: some is too slight to detect.
    belief, say = if_drift, probability
    if not calibration.from_collection:
        # Then so does the estimate, as far as the collection has narrowed the shift down.
        belief, _ = fit.belief(2 * drift_size)
        say = np.maximum(probability, calibration.stated * (1 - spread / drift_size)[:, 0])
    tail = (1 - confidence) / 2
    low, middle, high = (_quantile(fit.shares, belief, level) for level in (tail, 0.5, 1 - tail))
    estimate = (say * middle + (1 - say) * histogram.means).clip(0, 1)
    noise = -NormalDist().inv_cdf(tail) * np.sqrt(_mean(fit.variances, belief))
    lower = np.minimum(middle - np.hypot(middle - low, noise), estimate)
    upper = np.maximum(middle + np.hypot(high - middle, noise), estimate)
    shift = probability * _mean(fit.shifts, if_drift)
    shift[abs(shift) < LEAST_SHIFT] = 0
    return Drift(probability, shift, estimate, lower.clip(0, 1), upper.clip(0, 1))


@dataclass(frozen=True, eq=False)
class _Fit:
    """Labels by shifts: how well each shift fits, and the share of the collection it implies."""

    shifts: Floats
    log_likelihoods: Floats
    shares: Floats
    variances: Floats

    @classmethod
    def of(cls, histogram: Histogram, calibration: Calibration, shifts: Floats) -> "_Fit":
        shifts, size = shifts.clip(-15, 15), histogram.sizes
        prior = expit(logit(calibration.priors)[:, None] + shifts)
        mean, square, cube = histogram.moments(shifts)
        # The variance of the mean posterior over repeated draws of the examples of each class.
        calibration_error = (
            mean * (mean - 2 * square + cube) / calibration.positives[:, None]
            + (1 - mean) * (square - cube) / calibration.negatives[:, None]
        ).clip(0)
        information = np.maximum(square - 2 * mean * prior + prior**2, 1e-30)
        trust = information / (information + size * calibration_error)
        # EMQ's log likelihood has the slope size x (mean - prior).
        slopes = trust * size * (mean - prior)
        rises = (slopes[:, 1:] + slopes[:, :-1]) / 2 * np.diff(shifts)
        log_likelihoods = np.hstack([np.zeros_like(size), rises.cumsum(axis=1)])
        variances = (mean - square).clip(0) / size + trust * calibration_error
        return cls(shifts, log_likelihoods, prior + trust * (mean - prior), variances)

    def belief(self, spread: Floats) -> tuple[Floats, Floats]:
        """The posterior of the shifts under a normal prior, and that prior's log evidence."""
        logs = self.log_likelihoods - (self.shifts / spread) ** 2 / 2
        peak = logs.max(axis=1, keepdims=True)
        masses = np.exp(logs - peak) * (np.gradient(self.shifts, axis=1) + 1e-12) / spread
        total = masses.sum(axis=1, keepdims=True)
        return masses / total, (peak + np.log(total))[:, 0]


def _mean(values: Floats, belief: Floats) -> Floats:
    means: Floats = (values * belief).sum(axis=1)
    return means


def _quantile(values: Floats, belief: Floats, level: float) -> Floats:
    levels = belief.cumsum(axis=1) - belief / 2
    return np.array([np.interp(level, *label) for label in zip(levels, values, strict=True)])


@kernel
def _sum_bins(
    posteriors: Read2[np.floating],
    known: Read2[np.int8],
    weights: Read[np.float64],
    counts: Write2[np.float64],
    sums: Write2[np.float64],
) -> None:
    rows, labels = posteriors.shape
    for row in range(rows):
        weight = weights[row] if len(weights) else 1.0
        for label in range(labels):
            posterior = np.float64(posteriors[row, label])
            if len(known) and known[row, label] >= 0:
                posterior = np.float64(known[row, label])
            # A float's exponent and first three bits are a coarse logarithm, at no cost.
            bits = np.float32(posterior / (1 - posterior)).view(np.int32)
            place = min(max(int(bits >> 20) - 8 * 127 + BINS // 2, 0), BINS - 1)
            counts[label, place] += weight
            sums[label, place] += weight * posterior


@kernel
def _sum_powers(
    counts: Read2[np.float64],
    posteriors: Read2[np.float64],
    factors: Read2[np.float64],
    firsts: Write2[np.float64],
    seconds: Write2[np.float64],
    thirds: Write2[np.float64],
) -> None:
    for label in range(len(counts)):
        for place in range(BINS):
            count, posterior = counts[label, place], posteriors[label, place]
            if count > 0:
                for shift in range(factors.shape[1]):
                    yes = posterior * factors[label, shift]
                    moved = yes / (yes + (1 - posterior))
                    firsts[label, shift] += count * moved
                    seconds[label, shift] += count * moved * moved
                    thirds[label, shift] += count * moved * moved * moved
