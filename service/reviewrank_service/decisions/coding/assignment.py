"""The codes that make the expected F as high as it can be."""

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Floats
from reviewrank.values.inspection import Average
from reviewrank_service.compiled import Read, Read2, Write2, kernel
from reviewrank_service.decisions.coding.answers import Answers
from reviewrank_service.parallel import map_blocks

_BINS = 128
# Thresholds are set as if F were at least this. Below it a code is no better than a guess.
_LEAST_F = 0.2
# The one code of a single-code answer is at least this likely, beside the likeliest.
_PLAUSIBLE = 0.25


def best_thresholds(
    posteriors: Floats, answers: Answers, average: Average, beta: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each code: the posterior above which to assign it, and what a unit above that is worth.

    Assigning a code raises F when its posterior is above F / (1 + beta^2) (Lipton, Elkan and
    Naryanaswamy, 2014), so the best F over all cut-offs gives the threshold.
    """
    codes = posteriors.shape[1]

    def sum_bins(rows: slice) -> Floats:
        bins = np.zeros((codes * _BINS, 2))
        _sum_bins(posteriors[rows], answers.copies[rows], bins)
        return bins

    bins = np.sum(map_blocks(sum_bins, len(posteriors)), axis=0).reshape(codes, _BINS, 2)
    settled = answers.settled_codes.sum(axis=0)
    if average == "micro":
        bins, settled = bins.sum(axis=0, keepdims=True), settled.sum(keepdims=True)
    # Column k is for assigning the k highest bins.
    above = np.concatenate([np.zeros_like(bins[:, :1]), bins[:, ::-1].cumsum(axis=1)], axis=1)
    assigned, tp = above.transpose(2, 0, 1) + settled[:, None]
    positives = tp[:, -1:]
    totals = np.maximum(assigned + beta**2 * positives, 1e-9)
    f = (1 + beta**2) * tp / totals
    cuts = np.arange(len(f)), f.argmax(axis=1)
    thresholds = np.maximum(f[cuts], _LEAST_F) / (1 + beta**2)
    # F is 1 for a code that nobody has and nobody is given.
    thresholds[(settled == 0) & (np.exp(-positives[:, 0]) > f[cuts])] = 1
    return np.resize(thresholds, codes), np.resize(1 / np.maximum(totals[cuts], 1), codes)


def assign(
    posteriors: Floats,
    answers: Answers,
    thresholds: NDArray[np.float64],
    worth: NDArray[np.float64],
    alone: Flags,
    exactly_one: bool,
) -> Flags:
    """A code marked `alone` excludes all others. Open answers follow their representatives."""
    codes, rivals = np.empty(posteriors.shape, bool), np.flatnonzero(alone | exactly_one)
    map_blocks(
        lambda rows: _assign(
            posteriors,
            answers.representatives[rows],
            thresholds,
            worth,
            rivals,
            exactly_one,
            codes[rows],
        ),
        len(codes),
    )
    return codes


@kernel
def _sum_bins(
    posteriors: Read2[np.floating], copies: Read[np.int32], bins: Write2[np.float64]
) -> None:
    for row in range(len(posteriors)):
        for code in range(posteriors.shape[1]):
            chance = posteriors[row, code]
            place = np.uint64(code * _BINS + min(int(chance * _BINS), _BINS - 1))
            bins[place, 0] += copies[row]
            bins[place, 1] += copies[row] * np.float64(chance)


@kernel
def _assign(
    posteriors: Read2[np.floating],
    representatives: Read[np.int32],
    thresholds: Read[np.float64],
    worth: Read[np.float64],
    alone: Read[np.int64],
    exactly_one: bool,
    codes: Write2[np.bool_],
) -> None:
    for row in range(len(codes)):
        source = np.uint32(representatives[row])
        for code in range(codes.shape[1]):
            codes[row, code] = posteriors[source, code] > thresholds[code]
        if not len(alone):
            continue
        best, best_value, others_value, likeliest = alone[0], -np.inf, 0.0, 0.0
        for code in alone:
            likeliest = max(likeliest, posteriors[source, code])
        for code in alone:
            codes[row, code] = False
            value = worth[code] * (posteriors[source, code] - thresholds[code])
            if value > best_value and posteriors[source, code] >= _PLAUSIBLE * likeliest:
                best, best_value = code, value
        for code in range(codes.shape[1]):
            if codes[row, code]:
                others_value += worth[code] * (posteriors[source, code] - thresholds[code])
        if exactly_one or best_value > others_value:
            for code in range(codes.shape[1]):
                codes[row, code] = code == best
