"""The default review model: an SVM for each label, and a calibration that relates the two."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.models import REVIEW_LABELS, ModelCard
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.training import TrainingJob
from reviewrank_service.cards import quantiles_of
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.review.calibration import Origin, fit_head
from reviewrank_service.models.learners.review.features import FeatureSpace
from reviewrank_service.models.learners.review.scorer import calibrated_pair, evidence
from reviewrank_service.models.learners.review.settings import SETTINGS
from reviewrank_service.models.learners.svm import Svm, train_svm
from reviewrank_service.models.model import Model
from reviewrank_service.parallel import map_parallel


@dataclass(frozen=True, eq=False)
class Ranker:
    """Scores for both labels, in standard deviations of the negatives, from their mean.

    On that scale calibration is much the same for common and rare labels, so it can have a prior.
    """

    # It scores the feature space's rows.
    linear: Linear
    # The training rows by labels, each scored by a model that did not see it.
    held_out: Floats


def train_review(job: TrainingJob) -> Model:
    """`job` has been checked. Its examples are taken for a random sample, unless `picked`."""
    space = FeatureSpace.fit(job.examples)
    matrix = space.matrix(space.rows(job.examples))
    if space.tfidf:
        _scale_without_own_terms(matrix)
    picked = np.zeros(len(job.answers), bool) if job.picked is None else job.picked
    labels = telling_labels(job.answers)
    ranker = fit_ranker(space, matrix, labels, (labels != UNKNOWN).astype(float), ~picked)
    held_out = evidence(ranker.held_out)
    origins = np.where(picked, Origin.RANKED, Origin.RANDOM)
    heads = np.array(
        [
            fit_head(label, labels, held_out, origins, int((~picked).sum())).head
            for label in range(2)
        ]
    )
    card = review_card(labels, calibrated_pair(heads, held_out), origins)
    return Model(card, space.scorer(ranker.linear, heads))


def review_card(labels: Integers, held_out: Floats, origins: Integers) -> ModelCard:
    """`labels` and their `held_out` posteriors are rows by (responsive, privileged)."""
    # Only random rows tell at which priors the posteriors were calibrated.
    random = (origins == Origin.RANDOM) & (labels[:, 0] != UNKNOWN)
    samples = held_out[random, 0], held_out[random & (labels[:, 0] == YES), 1]
    return ModelCard(
        task="review",
        labels=REVIEW_LABELS,
        privilege_given_responsive=True,
        training_priors=tuple(float(sample.mean()) if len(sample) else 0.0 for sample in samples),
        examples=tuple((labels != UNKNOWN).sum(axis=0).tolist()),
        positives=tuple((labels == YES).sum(axis=0).tolist()),
        prior_evidence=PriorEvidence(tuple(map(len, samples)), quantiles_of(samples[0])),
    )


def telling_labels(labels: Integers) -> Integers:
    """Where privilege is coded only on responsive documents, a "no" on others says nothing."""
    labels, irrelevant = np.maximum(labels, UNKNOWN), labels[:, 0] == NO
    if not (labels[irrelevant, 1] == YES).any():
        labels[irrelevant, 1] = UNKNOWN
    return labels


def fit_ranker(
    space: FeatureSpace, matrix: Any, labels: Integers, sample_weight: Floats, typical: Flags
) -> Ranker:
    """`labels` and `sample_weight` are the matrix's rows by (responsive, privileged).

    A row that has a weight and is not YES teaches as a negative. `typical` rows are like the
    collection's, and set the scale.
    """
    # The SVM's work grows with the columns, of which a few rows use few.
    used = np.zeros(matrix.shape[1], bool)
    used[matrix.indices] = True
    columns = (used.cumsum(dtype=np.int32) - 1)[matrix.indices]
    narrow = type(matrix)((matrix.data, columns, matrix.indptr), (len(labels), used.sum()))

    def fit(label: int) -> Svm:
        positive, weights = labels[:, label] == YES, sample_weight[:, label]
        if not ((weights[positive] > 0).any() and (weights[~positive] > 0).any()):
            return Svm(np.zeros(narrow.shape[1]), 0.0, np.zeros(len(labels)))
        if label:
            matters = (labels[:, 1] != UNKNOWN) & (labels[:, 0] != NO)
            weights = np.where(matters, SETTINGS.responsive_weight * weights, weights)
        strata = 2 * labels[:, label] + (labels[:, 0] == YES if label else ~typical)
        svm = train_svm(narrow, positive, weights, strata, SETTINGS.svms[label], space.latent_width)
        # Responsive documents may all score high for privilege, or all low.
        usual_rows = labels[:, 0] == YES if label else typical & (weights > 0)
        choices = ~positive & usual_rows, ~positive & typical, ~positive
        enough = (svm.held_out[rows] for rows in choices if rows.sum() >= SETTINGS.fewest_negatives)
        usual = next(enough, svm.held_out)
        centre, spread = usual.mean(), np.hypot(usual.std(), SETTINGS.least_spread)
        return Svm(
            svm.weights / spread, (svm.bias - centre) / spread, (svm.held_out - centre) / spread
        )

    svms = map_parallel(fit, range(2))
    weights = np.zeros((len(used), 2))
    weights[used] = np.column_stack([svm.weights for svm in svms])
    linear = space.linear(weights, np.array([svm.bias for svm in svms]))
    return Ranker(linear, np.column_stack([svm.held_out for svm in svms]))


def _scale_without_own_terms(matrix: Any) -> None:
    """A new document is scaled without its unknown terms, and held-out scores must match that."""
    shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1
    lengths = np.sqrt(matrix.power(2) @ shared.astype(np.float32))
    matrix.data /= np.maximum(lengths, 0.5).repeat(np.diff(matrix.indptr))
