"""The baseline classifier: a linear SVM for each label, calibrated alone on held-out scores.

It is MINECORE's. For coding it is our stand-in: Berardi and others (2014) name no learner.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.cards import quantiles_of
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.exact_svm import fit_svms
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.logistic import Logistic
from reviewrank_service.models.learners.platt import fit_logistic, platt_targets
from reviewrank_service.models.learners.svm import deal_folds
from reviewrank_service.models.model import Model


@dataclass(frozen=True)
class PaperSettings:
    folds: int = 10
    # What an error costs: LinearSVC's C.
    cost: float = 1.0
    # Of the normal priors on Platt's slope and intercept, which are none to speak of, and on the
    # intercept that picked examples have to themselves.
    spreads: tuple[float, float, float] = (1e3, 1e3, 3.0)


SETTINGS = PaperSettings()


def train_paper(job: TrainingJob) -> Model:
    """`job` has been checked: its answers are examples by labels, and `picked` is set."""
    assert job.picked is not None
    texts, sparse = job.examples.texts, job.examples.sparse
    tfidf = None
    if texts is not None:
        tfidf = TfIdf.fit(texts, Tokenizer(words=(1, 1)))
        sparse = tfidf.transform(texts)
    features: Any = job.examples.dense if sparse is None else sparse.to_scipy()
    features, answers = features.astype(float), job.answers
    if job.exclusive:
        coded = (answers == YES).any(axis=1, keepdims=True)
        answers = np.where(coded & (answers == UNKNOWN), NO, answers)

    fitted = [_calibrated_svm(features, column, job.picked) for column in answers.T]
    weights, posteriors = (np.column_stack(part) for part in zip(*fitted, strict=True))
    known = answers != UNKNOWN
    # Only random examples tell how common a label is. Where none has it known, all of them do.
    drawn = ~job.picked & known.any(axis=1)
    sample = drawn[:, None] & known
    if job.exclusive:
        posteriors /= posteriors.sum(axis=1, keepdims=True)
    sample[:, bool(job.exclusive) | ~sample.any(axis=0)] = drawn[:, None]
    priors = (posteriors * sample).sum(axis=0) / np.maximum(sample.sum(axis=0), 1)

    assigned, holds = posteriors > 0.5, answers == YES
    cells = assigned & holds, assigned & (answers == NO), ~assigned & holds
    tp, fp, fn = (tuple(cell.sum(axis=0).tolist()) for cell in cells)
    quantiles = quantiles_of(posteriors[sample[:, 0], 0]) if job.task == "review" else ()
    card = ModelCard(
        exclusive=bool(job.exclusive),
        training_priors=tuple(priors.tolist()),
        prior_evidence=PriorEvidence(tuple(sample.sum(axis=0).tolist()), quantiles),
        coding_evidence=CodingEvidence(tp, fp, fn) if job.task == "coding" else None,
    )
    linear = Linear(weights[:-1].astype(np.float32), weights[-1].astype(np.float32), tfidf)
    return Model(card, Logistic(linear, "normalised" if job.exclusive else "sigmoid"))


def _calibrated_svm(features: Any, answers: Integers, picked: Flags) -> tuple[Floats, Floats]:
    """Weights that give log odds, the bias last; and each example's held-out posterior."""
    known = answers != UNKNOWN
    labels = answers[known] == YES
    # The last model has no fold: it learns from all examples, and scores those not known.
    folds = np.full(len(answers), SETTINGS.folds)
    folds[known] = deal_folds(labels, SETTINGS.folds)
    taught = known[:, None] & (folds[:, None] != np.arange(SETTINGS.folds + 1))
    svms = fit_svms(features, answers == YES, taught, SETTINGS.cost)
    scores = (features @ svms[:-1] + svms[-1])[np.arange(len(answers)), folds]

    apart = picked & (known & ~picked).any()
    inputs = np.column_stack([scores, np.ones(len(scores)), apart])[known]
    spreads = np.array(SETTINGS.spreads)
    slope, intercept, _ = fit_logistic(inputs, platt_targets(labels), np.zeros(3), spreads)
    weights = slope * svms[:, -1]
    weights[-1] += intercept
    return weights, np.maximum(expit(slope * scores + intercept), np.finfo(np.float32).tiny)
