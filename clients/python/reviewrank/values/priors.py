"""Priors: how common each label is in a collection."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Floats
from reviewrank.values.evidence import Evidence


@dataclass(frozen=True)
class PriorEvidence:
    """What training learnt about the calibration's own error."""

    # For each label: the randomly drawn examples behind its training prior. Unset: all examples.
    examples: tuple[int, ...] = ()
    # For a review: evenly spaced quantiles of their held-out posteriors of responsiveness.
    quantiles: tuple[float, ...] = ()


@dataclass(frozen=True)
class PriorOptions:
    # How far decisions follow the collection's priors: as far as the evidence for drift
    # warrants, all the way to EMQ's, or not at all.
    adjustment: Literal["auto", "emq", "none"] = "auto"
    confidence: float = 0.95


@dataclass(frozen=True, eq=False)
class Priors:
    """Each array has one value for each label.

    Where the card says `privilege_given_responsive`, the prior of privilege is its share of the
    responsive documents.
    """

    training: Floats
    # The fixed point of Saerens, Latinne and Decaestecker's EM.
    emq: Floats
    converged: bool
    iterations: int
    # Our best estimate of the collection's share, known answers included, with its interval.
    estimate: Floats
    lower: Floats
    upper: Floats
    # That the collection differs from the examples by more than their sampling error.
    drift_probability: Floats
    # The prior that the posteriors were moved to; equal to `training` where they were left alone.
    applied: Floats
    # Documents by labels. Unset when no label was adjusted.
    adjusted_posteriors: Floats | None = None
    evidence: Evidence = "posteriors"
