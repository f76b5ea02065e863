"""One logistic calibrator for the whole frame, so that rare codes borrow from common ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.stored import stored

# How far a code's own offset and slope are expected to stray from the frame's.
_OFFSET_SPREAD, _SLOPE_SPREAD = 0.5, 0.2
# The log odds about which a code's slope turns.
_PIVOT = -2
# Of the many negatives that score low, one in this many is fitted on, and counts for all.
_THINNING = 8
_LARGEST_LOG_ODDS = 30
X: dict[str, float] = {}


@dataclass(frozen=True, eq=False)
class Reading:
    """What one reader made of some answers. Each array is answers by codes, or one column."""

    scores: Floats
    # For terms: the best share of any of the answer's terms, and the log of how many it has.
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
        cls, readings: Sequence[Reading], answers: Integers, rows: Integers, picked: Flags
    ) -> tuple[Self, Floats]:
        """From held-out readings of `rows`. Also returns their posteriors."""
        positives, known = (answers == YES).sum(axis=0), (answers != UNKNOWN).sum(axis=0)
        holds = answers[rows] == YES
        # An example must not count towards its own support. A code's only example then has
        # none, which says nothing about codes that have some.
        used = (answers[rows] != UNKNOWN) & (positives > holds)
        cues = list(_cues(readings, _support(positives - holds, known)))
        pk = picked[rows, None].astype(np.float32)
        extra = [(pk,0,1)]*X.get('pk',0)+[(pk*cues[3][0],0,1)]*X.get('pks',0)
        weights = _shared_weights(cues+extra, holds, used, readings[0].scores)
        log_odds = _weighed(cues+extra, weights)
        weights=weights[:len(cues)]
        offsets, slopes = _departures(log_odds, holds, used)
        calibrator = cls(weights, _support(positives, known), offsets, slopes)
        return calibrator, calibrator._posteriors(log_odds)

    def posteriors(self, readings: Sequence[Reading]) -> Floats:
        return self._posteriors(_weighed(list(_cues(readings, self.support)), self.weights))

    def _posteriors(self, log_odds: Floats) -> Floats:
        return _expit(log_odds + self.offsets + self.slopes * (log_odds - _PIVOT))


# A cue, the weight that it gets when there are too few examples to tell, and how firmly.
_Cue = tuple[Floats, float, float]


def _cues(readings: Sequence[Reading], support: Floats) -> Iterator[_Cue]:
    """The order is part of the model file's format."""
    yield np.ones(1, np.float32), -5, 0.1
    yield support, 0.5, 3
    for reading in readings:
        scores = reading.scores
        # Ridge scores near 0 differ more in log odds than those near 1.
        rooted = np.sign(scores) * (np.sqrt(abs(scores) + np.float32(0.01)) - np.float32(0.1))
        yield scores, 2 / len(readings), 0.3
        yield rooted, 5 / len(readings), 0.3
        yield rooted * support, 0, 3
        yield _best_rival(scores), 0, 0.3
        if reading.best_term is not None and reading.length is not None:
            yield reading.best_term, 2, 0.3
            yield reading.length, 0, 1
            yield reading.length * scores, 0, 1


def _support(positives: Integers, known: Integers) -> NDArray[np.float32]:
    """The log of a code's share of the examples, in per cent."""
    return np.log(100 * (positives + 0.5) / (known + 1)).astype(np.float32)


def _best_rival(scores: Floats) -> Floats:
    best = scores == scores.max(axis=1, keepdims=True)
    second = np.where(best, 0, scores).max(axis=1, keepdims=True)
    return np.where(best, second, scores.max(axis=1, keepdims=True))


def _weighed(cues: Sequence[_Cue], weights: Floats) -> Floats:
    return np.asarray(sum(weight * cue for (cue, _, _), weight in zip(cues, weights, strict=True)))


def _expit(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds.clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)))


def _shared_weights(
    cues: Sequence[_Cue], holds: Flags, used: Flags, scores: Floats
) -> NDArray[np.float32]:
    """Penalised logistic regression by Newton's method."""
    thinned = ~holds & (scores < np.quantile(scores, 0.9)) & (holds.size > 5000)
    drawn = np.random.default_rng(0).integers(_THINNING, size=holds.shape) == 0
    cells = np.nonzero(used & (drawn | ~thinned))
    design = np.array([np.broadcast_to(cue, holds.shape)[cells] for cue, _, _ in cues], float)
    targets, counts = holds[cells], np.where(thinned[cells], _THINNING, 1)
    usual, firmness = np.array([prior for _, *prior in cues], float).T

    def loss(weights: Floats) -> float:
        log_odds = weights @ design
        misfit = counts @ (np.logaddexp(0, log_odds) - targets * log_odds)
        return float(misfit + firmness @ (weights - usual) ** 2 / 2)

    weights, least = usual, loss(usual)
    for _ in range(50):
        chances = _expit(weights @ design)
        slope = design @ (counts * (chances - targets)) + firmness * (weights - usual)
        curvature = (design * (counts * chances * (1 - chances))) @ design.T + np.diag(firmness)
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 1e-3:
            break
        while (reached := loss(weights - step)) > least:
            step /= 2
        weights, least = weights - step, reached
    return np.asarray(weights, np.float32)


def _departures(log_odds: Floats, holds: Flags, used: Flags) -> NDArray[np.float32]:
    """Each code's own offset and slope, shrunk towards none."""
    design = np.stack([np.ones_like(log_odds.T), log_odds.T - _PIVOT], axis=1)
    firmness = np.array([_OFFSET_SPREAD, _SLOPE_SPREAD]) ** -2
    departures = np.zeros((holds.shape[1], 2))
    for _ in range(6):
        chances = _expit(log_odds.T + departures[:, :1] + departures[:, 1:] * design[:, 1])
        slope = design @ (used.T * (chances - holds.T))[..., None]
        slope += (firmness * departures)[..., None]
        curvature = (design * (used.T * chances * (1 - chances))[:, None]) @ design.mT
        step = np.linalg.solve(curvature + np.diag(firmness), slope)[..., 0]
        # Short steps, since a full one can overshoot where the frame's fit is far off.
        departures -= step / np.maximum(abs(step) @ [1, 3], 1)[:, None]
    # However noisy a code, a higher score never means a lower chance.
    departures[:, 1] = departures[:, 1].clip(-0.9)
    return np.ascontiguousarray(departures.T, np.float32)
