"""Trains the default coding model: ridge regressions under one calibrator."""

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.models.coding.calibrator import Calibrator
from reviewrank_service.models.coding.ridge import Validation
from reviewrank_service.models.coding.scorer import FrameScorer, vectors_of
from reviewrank_service.models.coding.term_reader import TermReader
from reviewrank_service.models.coding.vector_reader import VectorReader
from reviewrank_service.models.model import Encoder, Model

# A code that no example has is given half an example, but never more than this share.
_HIGHEST_UNSEEN_RATE = 0.01


def train_coding(job: TrainingJob, encoder: Encoder | None) -> Model:
    """With an `encoder`, the model reads each text's sentence vector as well as its terms."""
    answers = job.answers
    picked = np.zeros(len(answers), bool) if job.picked is None else job.picked
    exclusive = bool(job.exclusive)
    held, lacked = (answers == YES).any(axis=0), (answers == NO).any(axis=0)
    unseen = min(0.5 / (len(answers) + 1), _HIGHEST_UNSEEN_RATE)
    rates = np.where(held, 1 - unseen, unseen).astype(np.float32)
    learnt = held & lacked

    taught = np.ascontiguousarray(answers[:, learnt])
    validation = Validation.of(taught)
    calibrator = terms = vectors = None
    held_out: Floats = np.empty((len(validation.rows), 0))
    if learnt.any():
        readings = []
        if job.examples.dense is None:
            terms, reading = TermReader.fit(job.examples, taught, validation)
            readings.append(reading)
        if job.examples.dense is not None or encoder:
            vectors, reading = VectorReader.fit(vectors_of(job.examples, encoder), taught, validation)
            readings.append(reading)
        calibrator, held_out = Calibrator.fit(readings, taught, validation.rows, picked)

    scorer = FrameScorer(learnt, rates, exclusive, calibrator, terms, vectors)
    posteriors = scorer.completed(held_out)
    # Picked examples teach the model, but only a random sample says how common a code is.
    drawn = ~picked if not picked[validation.rows].all() else picked
    card = ModelCard(
        exclusive=exclusive,
        training_priors=tuple(posteriors[drawn[validation.rows]].mean(axis=0, dtype=float).tolist()),
        prior_evidence=PriorEvidence(tuple((answers[drawn] != UNKNOWN).sum(axis=0).tolist())),
        coding_evidence=_evidence(posteriors > 0.5, answers[validation.rows], len(answers)),
        encoder=encoder.name if encoder and vectors else "",
    )
    return Model(card, scorer)


def _evidence(assigned: Flags, answers: Integers, examples: int) -> CodingEvidence:
    """The held-out table, scaled to all the examples."""
    holds = answers == YES
    cells = assigned & holds, assigned & (answers == NO), ~assigned & holds
    counts = np.rint(np.sum(cells, axis=1) * examples / len(answers)).astype(int)
    return CodingEvidence(*map(tuple, counts.tolist()))
