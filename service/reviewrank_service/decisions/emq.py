"""The EM of Saerens, Latinne and Decaestecker (2002), solved to convergence.

Its fixed point maximises a concave likelihood, which plain EM approaches very slowly for rare
classes. These solvers reach the same point in few passes over the posteriors.
"""

from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import Doubles, Floats
from reviewrank_service.compiled import Read, Read2, Write, Write2, kernel, summing_kernel
from reviewrank_service.parallel import map_blocks

TOLERANCE = 1e-10
MAX_ITERATIONS = 1000
# The nearest that a prior comes to 0 or 1, where likelihood ratios are infinite.
EDGE = 1e-12


@dataclass(frozen=True, eq=False)
class FixedPoint:
    priors: Floats
    converged: bool
    iterations: int


def binary_emq(
    posteriors: Floats, weights: Doubles, training: Doubles, start: Floats
) -> FixedPoint:
    """Each column's prior: the root of the likelihood's slope, by Newton's method in a bracket.

    Here and below, `weights` has one value a row, or none if all rows count alike.
    """

    def derivatives(rows: slice) -> Floats:
        sums = np.zeros((2, len(prior)))
        _sum_derivatives(posteriors[rows], weights[rows], training, prior, settled, sums)
        return sums

    prior = start.clip(EDGE, 1 - EDGE)
    low, high = np.zeros(len(prior)), np.ones(len(prior))
    settled = np.zeros(len(prior), bool)
    informed = np.zeros(len(prior), bool)
    iterations = 0
    while not settled.all() and iterations < MAX_ITERATIONS:
        slope, curvature = np.sum(map_blocks(derivatives, len(posteriors)), axis=0)
        informed = np.where(settled, informed, curvature > EDGE)
        low, high = np.where(slope > 0, prior, low), np.where(slope < 0, prior, high)
        newton = (prior + slope / (curvature + EDGE)).clip(EDGE, 1 - EDGE)
        # Next to an edge Newton's steps are tiny however far off the root is, so halve instead.
        room = np.minimum(prior, 1 - prior)
        crawling = np.where(slope > 0, prior < 0.5, prior > 0.5) & (abs(newton - prior) > room / 2)
        settled |= abs(newton - prior) <= TOLERANCE * room + np.spacing(prior)
        inside = (low < newton) & (newton < high) & ~crawling
        prior = np.where(settled, prior, np.where(inside, newton, (low + high) / 2))
        iterations += 1
    # Posteriors that all equal the training prior fit any prior, and EM stays where it began.
    prior = np.where(informed, prior, training)
    prior = np.where(prior <= EDGE, 0, np.where(prior >= 1 - EDGE, 1, prior))
    return FixedPoint(prior, bool(settled.all()), iterations)


def exclusive_emq(posteriors: Floats, weights: Doubles, training: Floats) -> FixedPoint:
    """The priors of exclusive classes, by EM with Varadhan and Roland's (2008) extrapolation."""

    def step(prior: Floats) -> tuple[Floats, float]:
        """The next prior, and the log likelihood of this one."""

        def expect(rows: slice) -> Floats:
            sums = np.zeros(len(prior) + 1)
            _sum_memberships(posteriors[rows], weights[rows], prior / training, sums)
            return sums

        sums = np.sum(map_blocks(expect, len(posteriors)), axis=0)
        return (sums[:-1] + EDGE) / (sums[:-1] + EDGE).sum(), sums[-1]

    prior = training / training.sum()
    for iteration in range(1, MAX_ITERATIONS + 1):
        once, _ = step(prior)
        twice, likelihood = step(once)
        change, bend = once - prior, twice - 2 * once + prior
        if abs(change).max() < TOLERANCE:
            return FixedPoint(twice, True, iteration)
        stride = np.sqrt(change @ change / max(bend @ bend, EDGE**3))
        leap = np.maximum(prior + 2 * stride * change + stride**2 * bend, twice / 10)
        landed, leap_likelihood = step(leap / leap.sum())
        prior = landed if leap_likelihood >= likelihood else twice
    return FixedPoint(prior, False, MAX_ITERATIONS)


def move_posteriors(posteriors: Floats, training: Floats, prior: Floats, exclusive: bool) -> Floats:
    """Multiply each posterior by new prior over training prior, and renormalise."""
    prior = prior.clip(EDGE, 1 - EDGE)
    factors = prior / training if exclusive else prior / training * (1 - training) / (1 - prior)
    moved = np.empty_like(posteriors)
    map_blocks(lambda rows: _move(posteriors[rows], factors, exclusive, moved[rows]), len(moved))
    return moved


@kernel
def _sum_derivatives(
    posteriors: Read2[np.floating],
    weights: Read[np.float64],
    training: Read[np.float64],
    prior: Read[np.float64],
    settled: Read[np.bool_],
    sums: Write2[np.float64],
) -> None:
    rows, labels = posteriors.shape
    # A few rows at a time, so that each label's sums stay in registers and the rows in the cache.
    for first in range(0, rows, 256):
        for label in range(labels):
            if settled[label]:
                continue
            before, now = training[label], prior[label]
            slope = curvature = 0.0
            for row in range(first, min(first + 256, rows)):
                yes = posteriors[row, label] * (1 - before)
                no = (1.0 - posteriors[row, label]) * before
                term = (yes - no) / (now * yes + (1 - now) * no)
                weighted = term * weights[row] if len(weights) else term
                slope += weighted
                curvature += weighted * term
            sums[0, label] += slope
            sums[1, label] += curvature


@summing_kernel
def _sum_memberships(
    posteriors: Read2[np.floating],
    weights: Read[np.float64],
    factors: Read[np.float64],
    sums: Write[np.float64],
) -> None:
    rows, labels = posteriors.shape
    for row in range(rows):
        total = 0.0
        for label in range(labels):
            total += posteriors[row, label] * factors[label]
        if total > 0:
            weight = weights[row] if len(weights) else 1.0
            share = weight / total
            for label in range(labels):
                sums[label] += posteriors[row, label] * factors[label] * share
            sums[labels] += weight * np.log(total)


@kernel
def _move(
    posteriors: Read2[np.floating],
    factors: Read[np.float64],
    exclusive: bool,
    moved: Write2[np.floating],
) -> None:
    rows, labels = posteriors.shape
    for row in range(rows):
        total = 0.0
        if exclusive:
            for label in range(labels):
                total += posteriors[row, label] * factors[label]
        for label in range(labels):
            yes = posteriors[row, label] * factors[label]
            both = total if exclusive else yes + (1.0 - posteriors[row, label])
            moved[row, label] = yes / both if yes > 0 else 0.0
