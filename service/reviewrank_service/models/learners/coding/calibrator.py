"""One logistic calibrator for the whole frame, so that rare codes borrow from common ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.learners.platt import fit_logistic
from reviewrank_service.models.stored import stored

# How far a code's own offset and slope are expected to stray from the frame's.
_OFFSET_SPREAD, _SLOPE_SPREAD = 0.6, 0.25
# The log odds about which a code's slope turns.
_PIVOT = -2
# Of the many negatives that score low, one in this many is fitted on, and counts for all.
_THINNING, _FEW_DECISIONS = 6, 5000


@dataclass(frozen=True, eq=False)
class Reading:
    """What one reader made of some answers. Each array is answers by codes, or one column."""

    scores: Floats
    # For terms: the best share of any of the answer's terms, and the log of its length.
    best_term: Floats | None = None
    length: Floats | None = None


@stored("frame calibrator")
@dataclass(frozen=True, eq=False)
class Calibrator:
    # One for each cue.
    weights: NDArray[np.float32]
    # One of each for each code.
    support: NDArray[np.float32]
    offsets: NDArray[np.float32]
    slopes: NDArray[np.float32]

    def __post_init__(self) -> None:
        if self.weights.ndim != 1 or self.support.ndim != 1:
            raise ValueError("a calibrator's arrays have one dimension")
        if not self.support.shape == self.offsets.shape == self.slopes.shape:
            raise ValueError("each code needs its support, offset and slope")

    @classmethod
    def fit(
        cls, readings: Sequence[Reading], answers: Integers, rows: Integers
    ) -> tuple[Self, Floats]:
        """From held-out readings of `rows`. Also returns their posteriors."""
        positives, known = (answers == YES).sum(axis=0), (answers != UNKNOWN).sum(axis=0)
        holds = answers[rows] == YES
        # An example must not count towards its own support. A code's only example then has
        # none, which says nothing about codes that have some.
        used = (answers[rows] != UNKNOWN) & (positives > holds)
        cues = list(_cues(readings, _support(positives - holds, known)))
        weights = _shared_weights(cues, holds, used, readings[0].scores)
        log_odds = _weighed(cues, weights)
        by_code = zip(log_odds.T, holds.T, used.T, strict=True)
        offsets, slopes = np.transpose([_departures(z[kept], y[kept]) for z, y, kept in by_code])
        calibrator = cls(weights, _support(positives, known), offsets, slopes)
        return calibrator, calibrator._posteriors(log_odds)

    def posteriors(self, readings: Sequence[Reading]) -> Floats:
        return self._posteriors(_weighed(list(_cues(readings, self.support)), self.weights))

    def _posteriors(self, log_odds: Floats) -> Floats:
        return np.asarray(expit(log_odds + self.offsets + self.slopes * (log_odds - _PIVOT)))


# A cue, with the mean and the spread of its weight's prior. A small frame leans on the prior.
_Cue = tuple[Floats, float, float]


def _cues(readings: Sequence[Reading], support: Floats) -> Iterator[_Cue]:
    """The order is part of the model file's format."""
    yield np.ones(1, np.float32), -5, 2
    yield support, 0, 0.5
    part = 1 / len(readings)
    for reading in readings:
        scores = reading.scores
        # Ridge scores near 0 differ more in log odds than those near 1.
        rooted = np.sign(scores) * (np.sqrt(abs(scores) + 0.01) - 0.1)
        yield scores, 4 * part, 2
        yield rooted, 8 * part, 2
        yield rooted * support, -part, 0.5
        yield _best_rival(scores), -part, 1
        if reading.best_term is not None and reading.length is not None:
            yield reading.best_term, 2, 2
            yield reading.length, 0, 1
            yield reading.length * scores, -1, 2


def _support(positives: Integers, known: Integers) -> NDArray[np.float32]:
    """The log of a code's share of the examples, in per cent."""
    return np.asarray(np.log(100 * (positives + 0.5) / (known + 1)), np.float32)


def _best_rival(scores: Floats) -> Floats:
    best = scores == scores.max(axis=1, keepdims=True)
    second = np.where(best, 0, scores).max(axis=1, keepdims=True)
    return np.asarray(np.where(best, second, scores.max(axis=1, keepdims=True)))


def _weighed(cues: Sequence[_Cue], weights: Floats) -> Floats:
    return np.asarray(sum(weight * cue for (cue, _, _), weight in zip(cues, weights, strict=True)))


def _shared_weights(
    cues: Sequence[_Cue], holds: Flags, used: Flags, scores: Floats
) -> NDArray[np.float32]:
    thinned = ~holds & (scores < np.quantile(scores, 0.9)) & (holds.size > _FEW_DECISIONS)
    drawn = np.random.default_rng(0).integers(_THINNING, size=holds.shape) == 0
    cells = np.nonzero(used & (drawn | ~thinned))
    inputs = np.array([np.broadcast_to(cue, holds.shape)[cells] for cue, _, _ in cues], float).T
    expected, spread = np.array([prior for _, *prior in cues], float).T
    counts = np.where(thinned[cells], _THINNING, 1.0)
    weights = fit_logistic(inputs, holds[cells].astype(float), expected, spread, counts=counts)
    return weights.astype(np.float32)


def _departures(log_odds: Floats, holds: Flags) -> Floats:
    """One code's own offset and slope, shrunk towards none."""
    inputs = np.column_stack([np.ones(len(log_odds)), log_odds - _PIVOT])
    spread = np.array([_OFFSET_SPREAD, _SLOPE_SPREAD])
    offset, slope = fit_logistic(inputs, holds.astype(float), np.zeros(2), spread, log_odds)
    # However noisy a code, a higher score never means a lower chance.
    return np.array([offset, max(slope, -0.95)], np.float32)
