"""How common each label is in a collection, and the posteriors that follow from that."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from reviewrank.values.arrays import UNKNOWN, Doubles, Floats, Integers
from reviewrank.values.models import BLANK, ModelCard, Scores
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank_service.cards import with_task
from reviewrank_service.decisions.drift import (
    Calibration,
    Drift,
    Histogram,
    weigh_drift,
)
from reviewrank_service.decisions.emq import binary_emq, exclusive_emq, move_posteriors
from reviewrank_service.errors import InvalidInput

# What calibration is taken to rest on when the card does not say.
ASSUMED_EXAMPLES = 1000
# The nearest that a training prior comes to 0 or 1.
LEAST_PRIOR = 1e-9


@dataclass(frozen=True, eq=False)
class _Collection:
    """`known` is empty if nothing is, and `weights` if all documents count alike."""

    posteriors: Floats
    known: Integers
    weights: Doubles

    def column(self, label: int) -> "_Collection":
        posteriors, known = self.posteriors[:, label, None], self.known[:, label, None]
        return _Collection(posteriors.copy(), known.copy(), self.weights)


def estimate_priors(
    scores: Scores,
    options: PriorOptions,
    *,
    known: Integers | None = None,
) -> Priors:
    """`known` (documents by labels) holds what people have found. Blanks stay out."""
    if not 0 < options.confidence < 1:
        raise InvalidInput("priors.confidence", "must be above 0 and below 1")
    card, labels = scores.card, scores.posteriors.shape[1]
    collection = _Collection(
        np.ascontiguousarray(scores.posteriors),
        np.empty((0, labels), np.int8) if known is None else np.ascontiguousarray(known, np.int8),
        _document_weights(scores),
    )
    if card.privilege_given_responsive and with_task(card).task == "review":
        return _review_priors(collection, card, options)
    return _priors(collection, card, slice(None), options)


def _priors(
    collection: _Collection, card: ModelCard, labels: slice, options: PriorOptions
) -> Priors:
    posteriors, known, weights = collection.posteriors, collection.known, collection.weights
    calibration = _calibration(collection, card, labels)
    training = np.array(card.training_priors[labels] or calibration.priors, float)
    drift = weigh_drift(Histogram.of(posteriors, known, weights), calibration, options.confidence)
    if card.exclusive:
        drift = _with_rivals_moved(drift, collection, calibration, options.confidence)
        emq = exclusive_emq(posteriors, weights, calibration.priors)
    else:
        emq = binary_emq(posteriors, weights, calibration.priors, start=drift.estimate)

    applied, adjusted = training, None
    if options.adjustment == "emq" and card.training_priors:
        applied = emq.priors
        adjusted = move_posteriors(posteriors, calibration.priors, applied, card.exclusive)
    elif options.adjustment == "auto" and drift.shift.any():
        warranted = _warranted(drift, calibration, card.exclusive)
        applied = warranted if card.exclusive else np.where(drift.shift, warranted, training)
        adjusted = move_posteriors(posteriors, calibration.priors, warranted, card.exclusive)
    estimate = drift.estimate
    if card.exclusive and estimate.any():
        estimate = estimate / estimate.sum()
    return Priors(
        training=training,
        emq=emq.priors,
        converged=emq.converged,
        iterations=emq.iterations,
        estimate=estimate,
        lower=np.minimum(drift.lower, estimate),
        upper=np.maximum(drift.upper, estimate),
        drift_probability=drift.probability,
        applied=applied,
        adjusted_posteriors=adjusted,
    )


def _warranted(drift: Drift, calibration: Calibration, exclusive: bool) -> Floats:
    priors: Floats = expit(logit(calibration.priors) + drift.shift)
    return priors / priors.sum() if exclusive else priors


def _with_rivals_moved(
    drift: Drift, collection: _Collection, calibration: Calibration, confidence: float
) -> Drift:
    """Weigh each exclusive class again, lest it seem to drift because a class like it does."""
    for _ in range(3 if drift.shift.any() else 0):
        priors = _warranted(drift, calibration, exclusive=True)
        moved = move_posteriors(collection.posteriors, calibration.priors, priors, exclusive=True)
        histogram = Histogram.of(moved, collection.known, collection.weights)
        own_shifts = logit(priors.clip(LEAST_PRIOR, 1 - LEAST_PRIOR)) - logit(calibration.priors)
        drift = weigh_drift(histogram.shifted(-own_shifts), calibration, confidence)
    return drift


def _review_priors(collection: _Collection, card: ModelCard, options: PriorOptions) -> Priors:
    """Privilege is counted among responsive documents, so each weighs as it is likely to be one."""
    responsive, privileged = collection.column(0), collection.column(1)
    first = _priors(responsive, card, slice(0, 1), options)
    weights = _in_force(first, responsive)[:, 0].astype(float)
    if len(responsive.known):
        np.copyto(weights, responsive.known[:, 0], where=responsive.known[:, 0] != UNKNOWN)
    if len(collection.weights):
        weights *= collection.weights
    second = _priors(replace(privileged, weights=weights), card, slice(1, 2), options)

    by_label = (field.name for field in fields(Priors) if field.type is Floats)
    moved = first.adjusted_posteriors is not None or second.adjusted_posteriors is not None
    both: dict[str, Any] = {
        name: np.append(getattr(first, name), getattr(second, name)) for name in by_label
    }
    return Priors(
        **both,
        converged=first.converged and second.converged,
        iterations=max(first.iterations, second.iterations),
        adjusted_posteriors=np.hstack([_in_force(first, responsive), _in_force(second, privileged)])
        if moved
        else None,
    )


def _in_force(priors: Priors, collection: _Collection) -> Floats:
    adjusted = priors.adjusted_posteriors
    return collection.posteriors if adjusted is None else adjusted


def _calibration(collection: _Collection, card: ModelCard, labels: slice) -> Calibration:
    posteriors = collection.posteriors
    priors = np.array(card.training_priors[labels] or np.zeros(posteriors.shape[1]), float)
    # No ratio can be taken to a prior of 0 or 1. The mean posterior stands in, as for none at all.
    stated = (priors > 0) & (priors < 1)
    if not stated.all():
        means = Histogram.of(posteriors, collection.known[:0], collection.weights).means
        priors = np.where(stated, priors, means)
    priors = priors.clip(LEAST_PRIOR, 1 - LEAST_PRIOR)
    counts = card.prior_evidence and card.prior_evidence.examples
    examples = np.array((counts or card.examples)[labels] or ASSUMED_EXAMPLES, float)
    # Half an example of each class keeps the errors finite.
    positives, negatives = examples * priors + 0.5, examples * (1 - priors) + 0.5
    return Calibration(priors, stated, positives, negatives, with_task(card).task != "review")


def _document_weights(scores: Scores) -> Doubles:
    """0 for a blank and 1 for the others; empty if there is no blank."""
    counted = None if scores.fingerprints is None else scores.fingerprints != BLANK
    return np.empty(0) if counted is None or counted.all() else counted.astype(float)
