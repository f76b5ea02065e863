"""From the judgments so far to every document's posteriors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.models.learners.review.calibration import (
    Covariate,
    Origin,
    fit_covariates,
    fit_head,
)
from reviewrank_service.models.learners.review.learner import Ranker, fit_ranker, telling_labels
from reviewrank_service.models.learners.review.scorer import calibrated, evidence
from reviewrank_service.models.learners.review.settings import SETTINGS as LEARNER
from reviewrank_service.models.learners.review.settings import Prior
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.settings import SETTINGS

# Posteriors from elsewhere are taken to be no surer than this.
_LEAST_GIVEN = 1e-6


@dataclass(frozen=True, eq=False)
class Judged:
    """The documents and examples that have content and an answer, in rising order."""

    rows: Integers
    # Those rows by (responsive, privileged): YES, NO or UNKNOWN.
    labels: Integers
    origins: Integers
    # Examples that a test cannot tell from a random sample.
    random_examples: int

    def where(self, chosen: Flags) -> "Judged":
        return Judged(
            self.rows[chosen], self.labels[chosen], self.origins[chosen], self.random_examples
        )

    def values_of(self, column: Floats | Flags) -> Floats:
        """From a column of the documents. An example's value is 0."""
        return np.where(self.rows < len(column), column.take(self.rows, mode="clip"), 0)


@dataclass(frozen=True, eq=False)
class Ranking:
    features: ReviewFeatures
    ranker: Ranker
    # Documents by labels, and the same for the judged rows. No row's own label enters its evidence.
    evidence: Floats
    judged_evidence: Floats
    # For each judged row.
    taught: Flags

    @classmethod
    def of(cls, features: ReviewFeatures, judged: Judged, taught: Flags, privilege: bool) -> Self:
        """It learns from those `judged` rows that are `taught`, and scores the others."""
        from scipy.sparse import vstack

        teaching, documents = judged.where(taught), features.shuffled
        # Other documents each round, lest a responsive one be held down for good.
        presumed = np.roll(documents, -len(teaching.rows) * LEARNER.presumed_negatives)
        presumed = presumed[: LEARNER.presumed_negatives]
        rows = np.union1d(teaching.rows, presumed)
        labels = np.full((len(rows), 2), UNKNOWN, np.int8)
        labels[np.searchsorted(rows, teaching.rows)] = teaching.labels
        typical, matrix = np.isin(rows, presumed), features.matrix(rows)
        weights = np.where(labels != UNKNOWN, 1.0, LEARNER.presumed_weight * typical[:, None])
        weights[:, 1] *= privilege
        if features.request is not None:
            matrix = vstack([matrix, features.request], format="csr")
            labels, typical = np.vstack([labels, [YES, UNKNOWN]]), np.append(typical, False)
            weights = np.vstack([weights, [1, 0]])
        ranker = fit_ranker(features.space, matrix, labels, weights, typical)

        scores = features.scores(ranker.linear)
        held_out, inside = ranker.held_out[: len(rows)], rows < len(scores)
        scores[rows[inside]] = held_out[inside]
        of_judged = scores.take(judged.rows, axis=0, mode="clip")
        of_judged[taught] = held_out[np.searchsorted(rows, teaching.rows)]
        return cls(features, ranker, evidence(scores), evidence(of_judged), taught)

    def heads(self, judged: Judged) -> Floats:
        """The calibration of the scores alone by the rows that were taught, for a model file."""
        taught, both = judged.where(self.taught), self.judged_evidence[self.taught]
        return np.array(
            [
                fit_head(n, taught.labels, both, taught.origins, judged.random_examples).head
                for n in range(2)
            ]
        )

    def posteriors(self, judged: Judged, covariates: list[list[Covariate]]) -> Floats:
        """Documents by labels. Each label's covariates have a value for every document."""
        table = np.empty(self.evidence.shape, np.float32)
        for label, more in enumerate(covariates):
            of_judged = [(judged.values_of(values), prior) for values, prior in more]
            own, other = self.evidence[:, label].copy(), self.evidence[:, 1 - label].copy()
            # Most documents lie far below those that were ranked, where only draws are evidence.
            depth = np.minimum(self.judged_evidence[:, label] - SETTINGS.tail_evidence, 0)
            chosen = judged.origins != Origin.RANDOM
            tail = SETTINGS.privileged_tail if label else self._responsive_tail(judged)
            of_judged += [(depth, tail), (depth * chosen, SETTINGS.chosen_tail)]
            more = [*more, (np.minimum(own - SETTINGS.tail_evidence, 0), tail)]
            fit = fit_head(
                label,
                judged.labels,
                self.judged_evidence,
                judged.origins,
                judged.random_examples,
                of_judged,
            )
            head = fit.head.astype(np.float32)
            table[:, label] = calibrated(head, own, other, _weighed(more, fit.coefficients[:-1]))
        table[:, 1] += np.float32(_novel_privilege(judged.labels)) * (1 - table[:, 1])
        return table

    def _responsive_tail(self, judged: Judged) -> Prior:
        """The further the known positives stand from the rest, the fewer lie deep among it."""
        positives = self.judged_evidence[judged.labels[:, 0] == YES, 0]
        distance = positives.mean() if len(positives) else 0.0
        mean = np.interp(distance, SETTINGS.tail_distances, SETTINGS.tail_slopes)
        return float(mean), SETTINGS.tail_spread


def judged_rows(labels: Integers, size: int, random: Flags, random_examples: int) -> Judged:
    """`labels` has the `size` documents and then the examples, as does `random`."""
    rows = np.flatnonzero((labels[:, 0] > UNKNOWN) | (labels[:, 1] > UNKNOWN))
    origins = np.select([random[rows], rows < size], [Origin.RANDOM, Origin.RANKED], Origin.FOREIGN)
    return Judged(rows, telling_labels(labels[rows]), origins, random_examples)


def corrected(
    given: Floats, judged: Judged, covariates: list[list[Covariate]], ranking: Ranking | None
) -> Floats:
    """Posteriors from elsewhere, moved as far as the collection's judgments warrant."""
    table, inside = given.copy(), judged.where(judged.rows < len(given))
    for label, more in enumerate(covariates):
        log_odds = logit(given[:, label].astype(float).clip(_LEAST_GIVEN, 1 - _LEAST_GIVEN))
        more = [
            (np.ones(len(given)), SETTINGS.given_shift),
            (log_odds, SETTINGS.given_tilt),
            *([(ranking.evidence[:, label], SETTINGS.own_evidence)] if ranking else []),
            *more,
        ]
        of_judged = [(inside.values_of(values), prior) for values, prior in more]
        coefficients = fit_covariates(inside.labels[:, label], of_judged, log_odds[inside.rows])
        if coefficients.any():
            table[:, label] = expit(log_odds + _weighed(more, coefficients))
    return table


def _novel_privilege(labels: Integers) -> float:
    """The chance that a responsive document is privileged and like none that is known to be."""
    responsive, privileged = (labels == YES).T
    share = np.count_nonzero(privileged & responsive) / (responsive.sum() + 1)
    return float(share * SETTINGS.novel_privilege / (privileged.sum() + 1))


def _weighed(covariates: list[Covariate], coefficients: Floats) -> Floats | float:
    pairs = zip(covariates, coefficients, strict=True)
    return sum((weight * values for (values, _), weight in pairs), 0.0)
