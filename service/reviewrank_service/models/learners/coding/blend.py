"""Posteriors corrected by a collection's own judgments, with whatever other sources say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from reviewrank.values.arrays import NO, YES, Floats, Integers
from reviewrank.values.documents import Documents, InputKind
from reviewrank_service.models.features.rows import in_form
from reviewrank_service.models.learners.coding.learner import HIGHEST_UNSEEN_RATE
from reviewrank_service.models.learners.coding.pooling import (
    PIVOT,
    Predictor,
    fit_departures,
    fit_shared,
    weighted_sum,
)
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.model import Encoder, Scorer
from reviewrank_service.models.stored import stored

_SUREST = 1e-6


@stored("blend")
@dataclass(frozen=True, eq=False)
class Blend:
    # Terms by codes: an offset, a slope on the log odds, and a weight for each source.
    weights: NDArray[np.float32]

    @classmethod
    def fit(cls, posteriors: Floats, sources: Sequence[Predictor], labels: Integers) -> Self:
        """All are judged answers by codes, and none may have seen its own labels."""
        start, holds, used = log_odds(posteriors), labels == YES, labels >= NO
        predictors: list[Predictor] = [(np.ones(1), PIVOT, 1), (start - PIVOT, 1, 0.25), *sources]
        shared = fit_shared(predictors, holds, used, start)
        # A source strays in proportion to its weight, so one that is useless adds no noise.
        spreads = [SETTINGS.blend_offset_spread, SETTINGS.blend_slope_spread]
        spreads += [SETTINGS.source_spread * abs(float(weight)) + 1e-6 for weight in shared[2:]]
        own = [(values, spread) for (values, _, _), spread in zip(predictors, spreads, strict=True)]
        departures = fit_departures(weighted_sum(predictors, shared), own, holds, used)
        return cls(shared[:, None] + departures)

    def posteriors(
        self, posteriors: Floats, sources: Sequence[Floats], exclusive: bool
    ) -> NDArray[np.float32]:
        offsets, slopes, *weights = self.weights
        blended = offsets + slopes * (log_odds(posteriors) - PIVOT)
        for weight, source in zip(weights, sources, strict=True):
            blended += weight * source
        return as_posteriors(blended, exclusive)


@stored("wave")
@dataclass(frozen=True, eq=False)
class WaveScorer:
    """What a wave's judgments taught, blended with the model that the wave started from."""

    own: Scorer
    earlier: Scorer
    earlier_input: InputKind
    # The earlier model's codes by today's: which count for which.
    successors: NDArray[np.bool_]
    blend: Blend
    exclusive: bool

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        own = self.own.posteriors(documents, encoder)
        earlier = self.earlier.posteriors(in_form(documents, self.earlier_input), encoder)
        return self.blend.posteriors(own, [gap(own, earlier, self.successors)], self.exclusive)


def in_frame(posteriors: Floats, successors: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Posteriors of other codes, as today's. A code that none counts for is taken to be rare."""
    framed = np.full((len(posteriors), successors.shape[1]), HIGHEST_UNSEEN_RATE, np.float32)
    for code, sources in enumerate(map(np.flatnonzero, successors.T)):
        if len(sources) == 1:
            framed[:, code] = posteriors[:, sources[0]]
        elif len(sources):
            framed[:, code] = 1 - (1 - posteriors[:, sources]).prod(axis=1)
    return framed


def gap(own: Floats, earlier: Floats, successors: NDArray[np.bool_]) -> Floats:
    """How much higher the earlier model's log odds are; 0 for a code that it lacks."""
    difference = log_odds(in_frame(earlier, successors)) - log_odds(own)
    return np.asarray(difference * successors.any(axis=0))


def log_odds(posteriors: Floats) -> NDArray[np.float32]:
    return np.asarray(logit(posteriors.clip(_SUREST, 1 - _SUREST)), np.float32)


def as_posteriors(odds: Floats, exclusive: bool) -> NDArray[np.float32]:
    """From log odds. They are never quite 0 or 1, which only a coder's word is."""
    posteriors = expit(odds.clip(-30), dtype=np.float32)
    if exclusive:
        posteriors /= posteriors.sum(axis=1, keepdims=True)
    return np.asarray(posteriors.clip(max=1 - _SUREST))
