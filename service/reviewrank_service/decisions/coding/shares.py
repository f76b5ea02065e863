"""How many of some respondents truly have each code, with intervals for the model's errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Self

import numpy as np
from scipy.special import expit

from reviewrank.values.arrays import Doubles, Floats, Integers
from reviewrank.values.models import Scores
from reviewrank.values.priors import Priors
from reviewrank_service.decisions.coding.answers import NO_ANSWER, Answers
from reviewrank_service.parallel import map_parallel

# How far a code's log odds are out: before any judgment bears on them, and whatever is judged.
_FIRST_SHIFT_ERROR, _LEAST_SHIFT_ERROR, _MOST_SHIFT_ERROR = 1.3, 0.17, 3.0
# A ranked judgment says this much of the answers that are left, beside a random one.
RANKED_INFORMATION = 0.35
_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Belief:
    """What is believed of each answer's codes, and how firmly."""

    # Answers by codes: the posterior, or 0 or 1 where a coder has said.
    chances: Floats
    answers: Answers
    exclusive: bool
    # For each code: the standard error of a shift common to its log odds. NaN: no evidence.
    shift_errors: Floats
    # For each code: the positives that calibration rests on, if that is known.
    positives: Floats | None = None
    # A random sample: settled answers, and for each code the examples and their positives.
    drawn: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    examples: Floats | float = 0.0
    example_positives: Floats | float = 0.0

    @classmethod
    def of_priors(cls, scores: Scores, answers: Answers, priors: Priors, confidence: float) -> Self:
        """As unsure as the priors' intervals are. The posteriors hold what coders have said."""
        card, chances = scores.card, scores.posteriors
        count = max(int(np.count_nonzero(answers.statuses != NO_ANSWER)), 1)
        variance = chances.sum(axis=0, dtype=float) - np.einsum(
            "ij,ij->j", chances, chances, dtype=float
        )
        variance = (variance / count).clip(1e-12)
        error = (priors.upper - priors.lower) / (2 * _deviate(confidence))
        errors = np.sqrt((error**2 - variance / count).clip(0)) / variance
        errors = errors.clip(max=_MOST_SHIFT_ERROR)
        positives = np.array(card.positives, float) if card.positives else None
        if priors.evidence == "none":
            return cls(chances, answers, card.exclusive, np.full(len(errors), np.nan))
        sampled = card.prior_evidence.examples if card.prior_evidence else card.examples
        if priors.evidence != "examples" or not sampled:
            return cls(chances, answers, card.exclusive, errors, positives)
        examples = np.array(sampled, float)
        errors = np.minimum(errors, shift_errors(examples * variance))
        sample = {"examples": examples, "example_positives": examples * priors.training}
        return cls(chances, answers, card.exclusive, errors, positives, **sample)


@dataclass(frozen=True, eq=False)
class Shares:
    """Each array has a share from 0 to 1 for each code, then for each net; NaN without evidence."""

    # The weight of the respondents who gave an answer.
    base: float
    estimate: Floats
    lower: Floats
    upper: Floats


def shift_errors(information: Floats) -> Floats:
    """`information` is each code's sum of p(1 - p) over judgments that the model did not see."""
    return np.asarray(np.sqrt(1 / (information + _FIRST_SHIFT_ERROR**-2) + _LEAST_SHIFT_ERROR**2))


def estimate_shares(
    belief: Belief, weights: Floats, confidence: float = 0.95, nets: Sequence[Integers] = ()
) -> Shares:
    """`weights` has a value for each answer, 0 outside a subset. A net is some columns of codes.

    The intervals are for these very respondents. They cover the model's errors, but neither the
    coders' nor the sampling of respondents. They hold every code that a coder has confirmed, and
    are never wider than Wilson's on the random sample alone.
    """
    answers, deviate = belief.answers, _deviate(confidence)
    weights = np.where(answers.statuses == NO_ANSWER, 0, weights).astype(float)
    if not (base := float(weights.sum())):
        return Shares(0.0, *np.zeros((3, belief.chances.shape[1] + len(nets))))
    weights /= base
    mean, confirmed, possible, slope, noise = _moments(belief, weights, nets)
    by_net = [
        np.average(belief.shift_errors[members], weights=slope[members] + 1e-12) for members in nets
    ]
    errors = np.where(possible > confirmed, np.append(belief.shift_errors, by_net), 0)
    error, respondent = np.sqrt(noise + (errors * slope) ** 2), float(weights @ weights)

    # Normal in the log odds of the open answers' share, so a rare code's interval reaches upwards.
    below, above = mean - confirmed + respondent, possible - mean + respondent
    spread = (error * (1 / below + 1 / above)).clip(max=_MOST_SHIFT_ERROR)
    # Such a skewed belief has its middle nearer to the end than its mean is.
    middle = np.log(below / above) - spread**2 / 4 * (above - below) / (above + below)
    ends = expit(middle + np.outer([-deviate, deviate], spread))
    lower, upper = np.clip(confirmed - respondent + (below + above) * ends, confirmed, possible)

    least, most = _sample_bounds(belief, weights, nets, deviate)
    narrower = most - least < upper - lower
    start = np.clip(least, confirmed, possible - (most - least))
    lower, upper = np.where(narrower, [start, start + most - least], [lower, upper]).clip(0, 1)
    return Shares(base, np.minimum(np.maximum(mean, lower), upper), lower, upper)


def _deviate(confidence: float) -> float:
    # A confidence near 0 rounds to no deviate at all, and we divide by it.
    return max(-NormalDist().inv_cdf((1 - confidence) / 2), 1e-9)


def _with_nets(belief: Belief, rows: Integers, nets: Sequence[Integers]) -> Doubles:
    chances = belief.chances[rows].astype(float)
    if belief.exclusive:
        by_net = [chances[:, members].sum(axis=1).clip(0, 1) for members in nets]
    else:
        by_net = [1 - (1 - chances[:, members]).prod(axis=1) for members in nets]
    return np.column_stack([chances, *by_net]) if nets else chances


def _moments(belief: Belief, weights: Floats, nets: Sequence[Integers]) -> Doubles:
    """The mean, its least and most, its slope in a shift of the log odds, and its variance."""
    # Identical answers are right or wrong together.
    pooled = np.bincount(belief.answers.representatives, weights, len(weights))
    counted, step = np.flatnonzero(pooled), 1 + _CELLS_AT_ONCE // belief.chances.shape[1]

    def sums(rows: Integers) -> Doubles:
        chances, weight = _with_nets(belief, rows, nets), pooled[rows]
        variances = chances * (1 - chances)
        tables = chances, chances == 1, chances > 0, variances
        return np.array([*(weight @ table for table in tables), weight**2 @ variances])

    blocks = [counted[start : start + step] for start in range(0, len(counted), step)]
    return np.asarray(np.sum(map_parallel(sums, blocks), axis=0))


def _sample_bounds(
    belief: Belief, weights: Floats, nets: Sequence[Integers], deviate: float
) -> Doubles:
    """Wilson's interval from the random sample alone, at Kish's effective size."""
    drawn = weights[belief.drawn]
    if drawn.any():
        drawn *= drawn.sum() / (drawn @ drawn)
    positives = drawn @ _with_nets(belief, belief.drawn, nets)
    sizes, codes = np.full(len(positives), drawn.sum() + 1e-9), belief.chances.shape[1]
    # Examples stand for all respondents alike, who are themselves only a sample of their kind.
    answered = weights[belief.answers.statuses != NO_ANSWER]
    if answered.min() == answered.max():
        worth = len(answered) / (len(answered) + belief.examples)
        positives[:codes] += worth * belief.example_positives
        sizes[:codes] += worth * belief.examples
    spread = deviate * np.sqrt((positives * (1 - positives / sizes)).clip(0) + deviate**2 / 4)
    return np.asarray(
        (positives + deviate**2 / 2 + np.outer([-1, 1], spread)) / (sizes + deviate**2)
    )
