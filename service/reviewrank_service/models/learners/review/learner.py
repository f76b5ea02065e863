"""The default review model: an SVM for each label, and a calibration that relates the two."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.models import ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.cards import quantiles_of
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.review.calibration import (
    has_both_classes,
    privileged_head,
    responsive_head,
)
from reviewrank_service.models.learners.review.scorer import ReviewScorer, calibrated, evidence
from reviewrank_service.models.learners.svm import Svm, train_svm
from reviewrank_service.models.model import Model
from reviewrank_service.parallel import map_parallel

# The spread of scores is measured on at least this many examples, and is at least this.
_FEWEST_NEGATIVES = 10
_LEAST_SPREAD = 0.03
# Parts of words help where there are few words to go on, and there they cost little to read.
_SHORT_TEXT_BYTES = 256
# Weights are divided by their feature's scale, and must stay inside float32.
_LEAST_SCALE = 1e-30


@dataclass(frozen=True, eq=False)
class _Features:
    """The examples as a float32 CSR matrix, and how to apply weights learnt on it to documents."""

    matrix: Any
    tfidf: TfIdf | None = None
    centre: Floats | float = 0.0
    scale: Floats | float = 1.0

    def linear(self, svms: list[Svm]) -> Linear:
        weights = np.array([svm.weights for svm in svms], float) / self.scale
        bias = np.array([svm.bias for svm in svms]) - (weights * self.centre).sum(axis=1)
        return Linear(weights.T.astype(np.float32), bias.astype(np.float32), self.tfidf)


def train_review(job: TrainingJob) -> Model:
    features = _features(job.examples)
    picked = np.zeros(len(job.answers), bool) if job.picked is None else job.picked
    responsive, privileged = job.answers.T
    # Reviewers code privilege only on responsive documents: a "no" on all others says nothing.
    if not (privileged[responsive == NO] == YES).any():
        privileged = np.where(responsive == NO, UNKNOWN, privileged)

    svms = map_parallel(
        lambda label: _standard_svm(features.matrix, *label, picked),
        [(responsive, picked), (privileged, responsive == YES)],
    )
    for_responsive, for_privileged = (evidence(svm.held_out) for svm in svms)
    first = responsive_head(responsive, for_responsive, for_privileged, picked)
    p_responsive = calibrated(first, for_responsive, for_privileged)
    is_responsive = np.where(responsive == UNKNOWN, p_responsive, responsive)
    second = privileged_head(privileged, for_privileged, for_responsive, is_responsive, picked)
    p_privileged = calibrated(second, for_privileged, for_responsive)

    # Only random examples tell at which priors the posteriors were calibrated.
    samples = (
        p_responsive[~picked & (responsive != UNKNOWN)],
        p_privileged[~picked & (responsive == YES)],
    )
    card = ModelCard(
        privilege_given_responsive=True,
        training_priors=tuple(float(sample.mean()) if len(sample) else 0.0 for sample in samples),
        prior_evidence=PriorEvidence(tuple(map(len, samples)), quantiles_of(samples[0])),
    )
    return Model(card, ReviewScorer(features.linear(svms), np.array([first, second], np.float32)))


def _standard_svm(matrix: Any, answers: Integers, groups: Flags, picked: Flags) -> Svm:
    """An SVM whose scores are in standard deviations of the negatives, from their mean.

    On that scale calibration is much the same for common and rare labels, so it can have a prior.
    """
    if not has_both_classes(answers):
        return Svm(np.zeros(matrix.shape[1]), 0.0, np.zeros(len(answers)))
    svm = train_svm(matrix, answers == YES, answers != UNKNOWN, strata=2 * answers + groups)
    choices = (answers == NO) & ~picked, answers == NO, answers != YES
    enough = (svm.held_out[rows] for rows in choices if rows.sum() >= _FEWEST_NEGATIVES)
    usual = next(enough, svm.held_out)
    centre, spread = usual.mean(), np.hypot(usual.std(), _LEAST_SPREAD)
    return Svm(svm.weights / spread, (svm.bias - centre) / spread, (svm.held_out - centre) / spread)


def _features(examples: Documents) -> _Features:
    rows = examples.rows
    if isinstance(rows, Strings):
        return _text_features(rows)
    return _sparse_features(rows) if isinstance(rows, SparseRows) else _dense_features(rows)


def _text_features(texts: Strings) -> _Features:
    short = np.median(texts.lengths) < _SHORT_TEXT_BYTES
    tfidf = TfIdf.fit(texts, Tokenizer(words=(1, 1), characters=(4, 4) if short else (0, 0)))
    # A new document is scaled without its unknown terms. So that held-out scores match that,
    # an example is scaled without the terms that are its alone.
    matrix = tfidf.transform(texts).to_scipy()
    shared = np.bincount(matrix.indices, minlength=tfidf.width) > 1
    lengths = np.sqrt(matrix.power(2) @ shared.astype(np.float32))
    matrix.data /= np.maximum(lengths, 0.5).repeat(np.diff(matrix.indptr))
    return _Features(matrix, tfidf)


def _sparse_features(rows: SparseRows) -> _Features:
    """Weights such as tf-idf keep their proportions. A column in far larger units is scaled."""
    matrix = rows.to_scipy().astype(float)
    matrix.sum_duplicates()
    sizes = abs(matrix.data)
    usual = np.median(sizes[sizes > 0]) if sizes.any() else 1.0
    scale = np.full(rows.width, max(10 * usual, _LEAST_SCALE))
    np.maximum.at(scale, matrix.indices, sizes)
    matrix.data = (matrix.data / scale[matrix.indices]).astype(np.float32)
    return _Features(matrix, scale=scale)


def _dense_features(rows: Floats) -> _Features:
    from scipy.sparse import csr_matrix  # Slow to import, and only training needs it.

    centre, spread = rows.mean(axis=0, dtype=float), rows.std(axis=0, dtype=float)
    scale = np.where(spread > _LEAST_SCALE, spread, np.inf)
    return _Features(csr_matrix(((rows - centre) / scale).astype(np.float32)), None, centre, scale)
