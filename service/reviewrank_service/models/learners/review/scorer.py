"""The default review model's scorer: two linear scores, and a small head that calibrates both."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.stored import stored

# The evidence of a typical positive. Log odds may have another slope above it.
CLEAR = 3.0
# Scores are in standard deviations of the negatives. Past about this many, more says little more.
_KNEE = 4.0
# Log odds past this grow only slowly, so that posteriors stay apart and off 0 and 1 in float32.
_SURE = 9.0


def evidence(scores: Floats) -> Floats:
    """Scores on the scale on which log odds are close to linear."""
    bent: Floats = _KNEE * np.arcsinh(scores / _KNEE)
    return bent


def calibrated(head: Floats, own: Floats, other: Floats, shift: Floats | float = 0.0) -> Floats:
    """A label's posteriors, from the evidence for it and for the other label."""
    intercept, slope, slope_when_clear, cross = head
    beyond_clear = own - CLEAR
    log_odds = np.where(beyond_clear > 0, slope_when_clear, slope) * beyond_clear
    log_odds += intercept + cross * other + shift
    within = log_odds.clip(-_SURE, _SURE)
    log_odds = within + np.copysign(np.log(1 + abs(log_odds - within)), within)
    posteriors: Floats = 1 / (1 + np.exp(-log_odds))
    return posteriors


def calibrated_pair(heads: Floats, both: Floats) -> NDArray[np.float32]:
    """Rows by (responsive, privileged), from the evidence for each."""
    responsive, privileged = both.T.copy()
    table = np.empty((len(both), 2), np.float32)
    table[:, 0] = calibrated(heads[0], responsive, privileged)
    table[:, 1] = calibrated(heads[1], privileged, responsive)
    return table


@stored("review")
@dataclass(frozen=True, eq=False)
class ReviewScorer:
    """Gives P(responsive) and P(privileged | responsive). `heads` has a row for each."""

    linear: Linear
    heads: NDArray[np.float32]

    def __post_init__(self) -> None:
        if self.heads.shape != (2, 4) or len(self.linear.bias) != 2:
            raise ValueError("a review model has two scores and two labels")
        if abs(self.heads.astype(float)).max() > 1e6:
            raise ValueError("the calibration would overflow")

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        return calibrated_pair(self.heads, evidence(self.linear.scores(documents)))
