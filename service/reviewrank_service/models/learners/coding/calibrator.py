"""One logistic calibrator for the whole frame, so that rare codes borrow from common ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.learners.coding.pooling import (
    PIVOT,
    Predictor,
    fit_departures,
    fit_shared,
    weighted_sum,
)
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.stored import stored


@dataclass(frozen=True, eq=False)
class RidgeScores:
    """What one reader made of some answers. Each array is answers by codes, or one column."""

    scores: Floats
    # For terms: the best share of any of the answer's terms, and the log of its length.
    best_term: Floats | None = None
    length: Floats | None = None
    # For text: the best score of any of its clauses, and the best lead over the clause's rivals.
    best_clause: Floats | None = None
    best_lead: Floats | None = None


@stored("frame calibrator")
@dataclass(frozen=True, eq=False)
class Calibrator:
    # One for each predictor.
    weights: NDArray[np.float32]
    # One of each for each code.
    support: NDArray[np.float32]
    offsets: NDArray[np.float32]
    slopes: NDArray[np.float32]
    # With descriptions: 1 for a code without examples, falling as it gets them.
    scarcity: NDArray[np.float32] | None = None

    def __post_init__(self) -> None:
        if self.weights.ndim != 1 or self.support.ndim != 1:
            raise ValueError("a calibrator's arrays have one dimension")
        by_code = self.offsets, self.slopes, self.scarcity
        if any(array is not None and array.shape != self.support.shape for array in by_code):
            raise ValueError("each code needs its support, offset and slope")

    @classmethod
    def fit(
        cls,
        readers: Sequence[RidgeScores],
        matches: Sequence[Floats],
        labels: Integers,
        rows: Integers,
        described: Flags,
        sample_weight: Floats,
    ) -> tuple[Self, Floats]:
        """From the held-out scores of `rows` of `labels`. Also returns their posteriors.

        `matches` say how well those rows match the descriptions of the `described` codes.
        """
        positives = (labels == YES).sum(axis=0)
        # With no examples at all, a described code is taken to be about as common as any other.
        known = (labels != UNKNOWN).sum(axis=0) + described.sum() / 3
        holds = labels[rows] == YES
        # An example must not count towards its own support. A code's only example then has
        # none, which says nothing about codes that have some.
        others = positives - holds
        used = ((labels[rows] != UNKNOWN) & ((others > 0) | described)) * sample_weight[:, None]
        predictors = list(_predictors(readers, matches, _support(others, known), _scarcity(others)))
        weights = fit_shared(predictors, holds, used, readers[0].scores)
        log_odds = weighted_sum(predictors, weights)
        own = [(np.ones(1), SETTINGS.offset_spread), (log_odds - PIVOT, SETTINGS.slope_spread)]
        offsets, slopes = fit_departures(log_odds, own, holds, used)
        scarcity = _scarcity(positives) if matches else None
        # However noisy a code, a higher score never means a lower chance.
        calibrator = cls(weights, _support(positives, known), offsets, slopes.clip(-0.95), scarcity)
        return calibrator, calibrator._posteriors(log_odds)

    def posteriors(self, readers: Sequence[RidgeScores], matches: Sequence[Floats]) -> Floats:
        predictors = _predictors(readers, matches, self.support, self.scarcity)
        return self._posteriors(weighted_sum(predictors, self.weights))

    def _posteriors(self, log_odds: Floats) -> Floats:
        return np.asarray(expit(log_odds + self.offsets + self.slopes * (log_odds - PIVOT)))


def best_rival(scores: Floats) -> Floats:
    """For each code, the highest score of the others, or 0."""
    highest = scores.max(axis=1, keepdims=True)
    best = scores == highest
    return np.asarray(np.where(best, np.where(best, 0, scores).max(axis=1, keepdims=True), highest))


def _predictors(
    readers: Sequence[RidgeScores],
    matches: Sequence[Floats],
    support: Floats,
    scarcity: Floats | None,
) -> Iterator[Predictor]:
    """The order is part of the model file's format. With few examples, the priors decide."""
    yield np.ones(1, np.float32), -5.5, 2
    yield support, 0, 0.5
    part = 1 / len(readers)
    for reader in readers:
        scores, rooted, rival = reader.scores, _rooted(reader.scores), best_rival(reader.scores)
        yield scores, 4 * part, 2
        yield rooted, 8 * part, 2
        yield rooted * support, -part, 0.5
        yield rival, -1.5 * part, 1
        if reader.best_term is not None and reader.length is not None:
            yield reader.best_term, 2.5, 2
            yield reader.length, 0, 1
            yield reader.length * scores, -1, 2
        if reader.best_clause is not None and reader.best_lead is not None:
            yield _rooted(reader.best_clause) - rooted, 3.5, 2
            yield reader.best_lead - (scores - rival), 1.5, 2
    if scarcity is not None and matches:
        yield scarcity, 0, 1
        for match in matches:
            yield match, 1, 2
            yield match * scarcity, 1.5, 2


def _rooted(scores: Floats) -> Floats:
    """Ridge scores near 0 differ more in log odds than those near 1."""
    return np.asarray(np.sign(scores) * (np.sqrt(abs(scores) + 0.01) - 0.1))


def _support(positives: Integers, known: Floats) -> NDArray[np.float32]:
    """The log of a code's share of the examples, in per cent."""
    return np.asarray(np.log(100 * (positives + 0.5) / (known + 1)), np.float32)


def _scarcity(positives: Integers) -> NDArray[np.float32]:
    return np.asarray(1 / np.sqrt(1 + positives), np.float32)
