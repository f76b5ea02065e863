"""Trains the default coding model: ridge regressions under one calibrator."""

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import NO, UNKNOWN, YES, Floats, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import UNIQUE, ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.models.features.documents import fingerprints
from reviewrank_service.models.learners.coding.calibrator import Calibrator
from reviewrank_service.models.learners.coding.ridge import Validation
from reviewrank_service.models.learners.coding.scorer import FrameScorer, vectors_of
from reviewrank_service.models.learners.coding.term_reader import TermReader
from reviewrank_service.models.learners.coding.vector_reader import VectorReader
from reviewrank_service.models.model import Encoder, Model

_HIGHEST_UNSEEN_RATE = 0.01


def train_coding(job: TrainingJob, encoder: Encoder | None) -> Model:
    """With an `encoder`, the model reads each text's sentence vector as well as its terms."""
    answers = job.answers
    picked = np.zeros(len(answers), bool) if job.picked is None else job.picked
    exclusive = bool(job.exclusive)
    if exclusive:
        coded = (answers == YES).any(axis=1, keepdims=True)
        answers = np.where(coded & (answers == UNKNOWN), NO, answers)
    scorer, rows, posteriors = _fit(job.examples, answers, exclusive, encoder)

    # Picked examples teach the model, but only a random sample says how common a code is.
    drawn = ~picked & (answers != UNKNOWN).any(axis=1)
    sample = posteriors[drawn[rows]] if drawn[rows].any() else posteriors
    holds, assigned = answers[rows] == YES, posteriors > 0.5
    cells = assigned & holds, assigned & (answers[rows] == NO), ~assigned & holds
    table = np.rint(np.sum(cells, axis=1) * len(answers) / len(rows)).astype(int).tolist()
    found, spurious, missed = map(tuple, table)
    card = ModelCard(
        exclusive=exclusive,
        training_priors=tuple(sample.mean(axis=0, dtype=float).tolist()),
        prior_evidence=PriorEvidence(tuple((answers[drawn] != UNKNOWN).sum(axis=0).tolist())),
        coding_evidence=CodingEvidence(found, spurious, missed, _repeat_errors(job)),
    )
    return Model(card, scorer)


def _fit(
    examples: Documents, answers: Integers, exclusive: bool, encoder: Encoder | None
) -> tuple[FrameScorer, Integers, Floats]:
    """The scorer, the rows that were held out in turn, and their posteriors when they were."""
    learnt = (answers == YES).any(axis=0) & (answers == NO).any(axis=0)
    taught = answers[:, learnt]
    validation = Validation.of(taught)
    calibrator = terms = vectors = None
    held_out: Floats = np.empty((len(validation.rows), 0))
    readings = []
    if learnt.any() and examples.dense is None:
        terms, reading = TermReader.fit(examples, taught, validation)
        readings.append(reading)
    if learnt.any() and (examples.dense is not None or encoder):
        vectors, reading = VectorReader.fit(vectors_of(examples, encoder), taught, validation)
        readings.append(reading)
    if readings:
        calibrator, held_out = Calibrator.fit(readings, taught, validation.rows)
    scorer = FrameScorer(learnt, _rates(answers), exclusive, calibrator, terms, vectors)
    return scorer, validation.rows, scorer.completed(held_out)


def _rates(answers: Integers) -> NDArray[np.float32]:
    """Posteriors for the codes that no example has, and for those that all have."""
    positives = (answers == YES).sum(axis=0)
    # Codes not yet seen are together about as common as those seen once (Good and Turing).
    each = ((positives == 1).sum() + 0.5) / max((positives == 0).sum(), 1)
    rate = min(min(each, 0.5) / (len(answers) + 1), _HIGHEST_UNSEEN_RATE)
    return np.where(positives > 0, 1 - max(rate, 1e-6), rate).astype(np.float32)


def _repeat_errors(job: TrainingJob) -> float:
    """The mean number of codes on which an example differs from the last one identical to it."""
    answers, identities = job.answers, fingerprints(job.examples, exact=False)
    order = np.argsort(identities, kind="stable")
    repeats = (np.diff(identities[order]) == 0) & (identities[order[1:]] > UNIQUE)
    earlier, later = answers[order[:-1][repeats]], answers[order[1:][repeats]]
    differences = (earlier != later) & (earlier != UNKNOWN) & (later != UNKNOWN)
    # As if ten more repeats had agreed, so that one slip in a few does not set the rate.
    return float(differences.sum() / (len(later) + 10))
