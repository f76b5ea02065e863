"""Both papers' classifier: a linear SVM for each label, calibrated alone on held-out scores."""

import warnings
from typing import Any

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import ModelCard
from reviewrank.values.training import TrainingJob
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.logistic import Logistic
from reviewrank_service.models.learners.platt import fit_logistic, platt_targets
from reviewrank_service.models.learners.svm import deal_folds
from reviewrank_service.models.model import Model
from reviewrank_service.parallel import stop_if_abandoned

FOLDS = 10
# Platt's sigmoid has no prior to speak of.
_NO_PRIOR = np.zeros(2), np.full(2, 1e3)


def train_paper(job: TrainingJob) -> Model:
    texts, sparse = job.examples.texts, job.examples.sparse
    tfidf = None
    if texts is not None:
        tfidf = TfIdf.fit(texts, Tokenizer(words=(1, 1)))
        sparse = tfidf.transform(texts)
    features: Any = job.examples.dense if sparse is None else sparse.to_scipy()

    weights, priors, tables = [], [], []
    for answers in job.answers.T:
        known = np.flatnonzero(answers != UNKNOWN)
        labels = answers[known] == YES
        calibrated, held_out = _calibrated_svm(features[known], labels)
        weights.append(calibrated)
        # The mean held-out posterior: the label's share, but never quite 0 or 1.
        priors.append(float(platt_targets(labels).mean()) if len(labels) else 0.5)
        cells = held_out & labels, held_out & ~labels, ~held_out & labels
        tables.append([int(cell.sum()) for cell in cells])
    true_positives, false_positives, false_negatives = zip(*tables, strict=True)
    validated = CodingEvidence(true_positives, false_positives, false_negatives)
    card = ModelCard(
        training_priors=tuple(priors), coding_evidence=validated if job.task == "coding" else None
    )
    table = np.column_stack(weights).astype(np.float32)
    return Model(card, Logistic(Linear(table[:-1], table[-1], tfidf)))


def _calibrated_svm(features: Any, labels: Flags) -> tuple[Floats, Flags]:
    """Weights that give log odds, the bias last; and each example's cross-validated decision."""
    folds = deal_folds(labels, FOLDS)
    scores = np.zeros(len(labels))
    for held in (folds == fold for fold in np.unique(folds)):
        weights = _svm(features[~held], labels[~held])
        scores[held] = features[held] @ weights[:-1] + weights[-1]
    inputs = np.column_stack([scores, np.ones(len(scores))])
    slope, intercept = fit_logistic(inputs, platt_targets(labels), *_NO_PRIOR)
    weights = slope * _svm(features, labels)
    weights[-1] += intercept
    return weights, slope * scores + intercept > 0


def _svm(features: Any, labels: Flags) -> Floats:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    stop_if_abandoned()
    if labels.all() or not labels.any() or not features.shape[1]:
        return np.append(np.zeros(features.shape[1]), 1.0 if labels.all() else -1.0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(random_state=0).fit(features, labels)
    return np.append(svm.coef_, svm.intercept_)
