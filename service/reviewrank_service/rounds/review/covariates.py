"""What bears on a document's posteriors beside its content: opinions, and its volume."""

import numpy as np
from scipy.special import logit

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.rounds import Opinions
from reviewrank_service.errors import LimitExceeded
from reviewrank_service.models.learners.review.calibration import Covariate
from reviewrank_service.rounds.inputs import checked_opinions
from reviewrank_service.rounds.review.settings import SETTINGS

# A language model's 0 and 1 are no surer than this.
_LEAST_OPINION = 0.02
_MOST_OPINIONS = 200
# Earlier volumes than these share one intercept.
_LATEST_VOLUMES = 8


def opinion_covariates(opinions: Opinions | None, size: int) -> list[list[Covariate]]:
    """For each label. Several sources share the trust that one would have before any judgment."""
    by_label: list[list[Covariate]] = [[] for _ in REVIEW_LABELS]
    if opinions is None:
        return by_label
    if len(opinions.sources) > _MOST_OPINIONS:
        raise LimitExceeded("opinions.sources", f"there are more than {_MOST_OPINIONS}")
    table = checked_opinions(opinions, size, REVIEW_LABELS)
    for column, name in zip(table.T, opinions.labels, strict=True):
        if (absent := np.isnan(column)).all():
            continue
        log_odds = logit(column.clip(_LEAST_OPINION, 1 - _LEAST_OPINION))
        (mean, spread), sources = SETTINGS.opinion, opinions.labels.count(name)
        centred = np.where(absent, 0, log_odds - np.nanmean(log_odds))
        covariates = by_label[REVIEW_LABELS.index(name)]
        covariates.append((centred, (mean / sources, spread / sources**0.25)))
        if absent.any():
            covariates.append((absent - absent.mean(dtype=np.float32), SETTINGS.no_opinion))
    return by_label


def volume_covariates(volumes: list[Integers], size: int) -> list[Covariate]:
    """`volumes` holds each one's rows."""
    covariates: list[Covariate] = []
    for rows in volumes[1:][-_LATEST_VOLUMES:]:
        inside = np.zeros(size, np.float32)
        inside[rows] = 1
        covariates.append((inside, SETTINGS.volume))
    return covariates


def lead(covariates: list[Covariate]) -> Floats | float:
    """What they say of each document before any judgment, in log odds."""
    return sum((values * mean for values, (mean, _) in covariates), 0.0)
