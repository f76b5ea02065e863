"""Trains the default coding model: ridge regressions under one calibrator.

`labels` is examples by codes: YES, NO or UNKNOWN.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import UNIQUE, ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.models.features.documents import fingerprints
from reviewrank_service.models.learners.coding.calibrator import Calibrator
from reviewrank_service.models.learners.coding.descriptions import DescribedFrame
from reviewrank_service.models.learners.coding.features import Features, FeatureSpace
from reviewrank_service.models.learners.coding.ridge import Validation
from reviewrank_service.models.learners.coding.scorer import FrameScorer
from reviewrank_service.models.learners.coding.term_reader import TermReader
from reviewrank_service.models.learners.coding.vector_reader import VectorReader
from reviewrank_service.models.model import Encoder, Model

HIGHEST_UNSEEN_RATE = 0.01
# The share of a single-code question's answers that coders may give several codes.
_STRAY_SHARE = 0.03


@dataclass(frozen=True, eq=False)
class FittedFrame:
    scorer: FrameScorer
    # The examples that were held out in turn, and their posteriors when they were.
    rows: Integers
    held_out: Floats


def train_coding(job: TrainingJob, encoder: Encoder | None) -> Model:
    """With an `encoder`, the model reads each text's sentence vector as well as its terms."""
    labels, exclusive = job.answers, bool(job.exclusive)
    if exclusive:
        coded = (labels == YES).any(axis=1, keepdims=True)
        labels = np.where(coded & (labels == UNKNOWN), NO, labels)
    space, features = FeatureSpace.fit(job.examples, max(_learnable(labels).sum(), 1), encoder)
    fitted = fit_frame(space, features, labels, exclusive, documents=job.examples)
    sampled = np.ones(len(labels), bool) if job.picked is None else ~job.picked
    identities = fingerprints(job.examples, exact=False)
    return Model(frame_card(fitted, labels, sampled, identities), fitted.scorer)


def fit_frame(
    space: FeatureSpace,
    features: Features,
    labels: Integers,
    exclusive: bool,
    *,
    frame: DescribedFrame | None = None,
    sample_weight: Floats | None = None,
    documents: Documents | None = None,
) -> FittedFrame:
    """`sample_weight` is each example's weight in calibration. The heaviest are held out first.

    Give the `documents` where their `features` lack clauses: only held-out examples need those.
    """
    # A new code may be known only where it holds. Until it has more, the others stand against it.
    lone = (labels == YES).any(axis=0) & ~(labels == NO).any(axis=0)
    presumed = (labels == UNKNOWN) & lone & (labels != UNKNOWN).any(axis=1, keepdims=True)
    labels = np.where(presumed, np.int8(NO), labels)
    described, taught = np.zeros(labels.shape[1], bool), labels
    if frame:
        described[frame.codes] = True
        features = Features.stack([features, frame.examples])
        taught = np.vstack([labels, np.eye(len(described), dtype=np.int8)[frame.codes]])
    learnt = _learnable(labels) | described
    taught, scorer = taught[:, learnt], FrameScorer(learnt, _rates(labels), exclusive)
    weights = np.ones(len(labels)) if sample_weight is None else sample_weight
    validation = Validation.of(taught, len(labels), weights == weights.max(initial=0))
    rows = validation.rows
    if not learnt.any():
        return FittedFrame(scorer, rows, scorer.completed(np.empty((len(rows), 0))))

    readers, matches = [], []
    if space.terms and (terms := features.terms):
        if documents:
            terms = space.terms.with_clauses(terms, documents, rows)
        term_reader, scores = TermReader.fit(space.terms, terms, taught, validation)
        scorer = replace(scorer, terms=term_reader)
        readers.append(scores)
    if space.vectors and features.vectors is not None:
        vector_reader, scores = VectorReader.fit(
            space.vectors, features.vectors, taught, validation
        )
        scorer = replace(scorer, vectors=vector_reader)
        readers.append(scores)
    if frame:
        descriptions = frame.reader_for(np.flatnonzero(learnt))
        scorer = replace(scorer, descriptions=descriptions)
        matches = descriptions.read(features.take(rows), space, taught.shape[1])
    calibrator, held_out = Calibrator.fit(
        readers, matches, labels[:, learnt], rows, described[learnt], weights[rows]
    )
    return FittedFrame(replace(scorer, calibrator=calibrator), rows, scorer.completed(held_out))


def frame_card(
    fitted: FittedFrame, labels: Integers, sampled: Flags, identities: Integers
) -> ModelCard:
    """What validation showed. `identities` are the examples' fingerprints.

    All examples teach the model, but only the randomly `sampled` say how common a code is.
    """
    rows, posteriors = fitted.rows, fitted.held_out
    sampled = sampled & (labels != UNKNOWN).any(axis=1)
    sample = posteriors[sampled[rows]] if sampled[rows].any() else posteriors
    holds, assigned = labels[rows] == YES, posteriors > 0.5
    cells = assigned & holds, assigned & (labels[rows] == NO), ~assigned & holds
    table = np.rint(np.sum(cells, axis=1) * len(labels) / max(len(rows), 1)).astype(int).tolist()
    tp, fp, fn = map(tuple, table)
    return ModelCard(
        exclusive=fitted.scorer.exclusive,
        training_priors=tuple(sample.mean(axis=0, dtype=float).tolist()) if sampled.any() else (),
        prior_evidence=PriorEvidence(tuple((labels[sampled] != UNKNOWN).sum(axis=0).tolist())),
        coding_evidence=CodingEvidence(tp, fp, fn, _repeat_errors(labels, identities)),
    )


def is_single_code(labels: Integers, sampled: Flags) -> bool:
    """Whether the question takes exactly one code an answer, to judge by the `sampled` examples."""
    codes = (labels == YES).sum(axis=1)
    complete = (labels != UNKNOWN).all(axis=1) & sampled
    if labels.shape[1] < 2 or not complete.any():
        return False
    # A coder who gives an answer no code, or now and then two, has not changed the question.
    return bool((codes[complete] == 1).all() and (codes > 1).mean() <= _STRAY_SHARE)


def _learnable(labels: Integers) -> Flags:
    return np.asarray((labels == YES).any(axis=0) & (labels == NO).any(axis=0))


def _rates(labels: Integers) -> NDArray[np.float32]:
    """Posteriors for the codes that no example has, and for those that all have."""
    positives, known = (labels == YES).sum(axis=0), (labels != UNKNOWN).sum(axis=0)
    # Codes not yet seen are together about as common as those seen once (Good and Turing).
    # On public sets that finds half of their answers.
    each = ((positives == 1).sum() + 0.5) / max((positives == 0).sum(), 1)
    rates = np.minimum(2 * min(each, 0.5) / (known + 1), HIGHEST_UNSEEN_RATE)
    return np.asarray(np.where(positives > 0, 1 - rates.clip(1e-6), rates).astype(np.float32))


def _repeat_errors(labels: Integers, identities: Integers) -> float:
    """The mean number of codes on which an example differs from the last one identical to it."""
    order = np.argsort(identities, kind="stable")
    repeats = (np.diff(identities[order]) == 0) & (identities[order[1:]] > UNIQUE)
    earlier, later = labels[order[:-1][repeats]], labels[order[1:][repeats]]
    differences = (earlier != later) & (earlier != UNKNOWN) & (later != UNKNOWN)
    # As if ten more repeats had agreed, so that one slip in a few does not set the rate.
    return float(differences.sum() / (len(later) + 10))
