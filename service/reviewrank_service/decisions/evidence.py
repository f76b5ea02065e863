"""What the figures of a single call rest on, found with no labels from the collection.

A model is calibrated on its examples. If those are a random sample of the collection, their
held-out posteriors are distributed as the collection's are. Search hits and another matter's
documents seldom are, and then nothing says that the model holds.
"""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri, expit, logit, ndtri

from reviewrank.values.arrays import Floats
from reviewrank.values.evidence import Evidence
from reviewrank.values.models import BLANK, ModelCard, Scores
from reviewrank.values.priors import Priors

# With fewer random examples the test could tell nothing apart.
FEWEST_EXAMPLES = 20
# Of the test of means, shared among the labels.
_LEVEL = 0.01
# A model that saw all the examples scores a little otherwise than those that held some out: by this
# share of a mean, by this much in log odds, and by this much in a quantile's level.
_MEAN_SLACK, _LOG_ODDS_SLACK, _LEVEL_SLACK = 0.05, 0.25, 0.03
# In standard errors: Kolmogorov and Smirnov's distance, and that of the means of posteriors.
_FAR_LEVELS, _FAR_MEANS = 1.2, 4.0
# Codes go together, so the sum of their squared distances varies more than a chi-square.
_CODE_SLACK = 1.4
# A share of responsive examples, and the standard errors by which it must stand out from none.
_HIGH_SHARE, _POWER = 1 / 6, 2.0
_MOST_CELLS = 1 << 22
_MOST_ROWS = 1 << 15


def evidence_of(scores: Scores) -> Evidence:
    """`scores` has been checked. Only a model's card names a file or an input."""
    if not (scores.card.sha256 or scores.card.input):
        return "posteriors"
    return "examples" if examples_look_random(scores) else "none"


def examples_look_random(scores: Scores) -> bool:
    """Whether the card's random examples could have been drawn from the scored collection."""
    card, (rows, width) = scores.card, scores.posteriors.shape
    # Of privilege, a review's card speaks only among the responsive examples.
    labels = slice(1 if card.task == "review" else width)
    examples = _random_examples(card)[labels]
    if not card.training_priors or examples.max(initial=0) < FEWEST_EXAMPLES:
        return False
    if card.task == "review" and card.positives and not 0 < card.positives[0] < card.examples[0]:
        return False
    stride = slice(None, None, max(rows // _MOST_ROWS, rows * width // _MOST_CELLS) + 1)
    posteriors = scores.posteriors[stride, labels].astype(float)
    if scores.fingerprints is not None:
        posteriors = posteriors[scores.fingerprints[stride] != BLANK]
    if not len(posteriors):
        return False

    errors = np.sqrt(1 / np.maximum(examples, 1e-9) + 1 / len(posteriors))
    theirs, ours = np.array(card.training_priors[labels]), posteriors.mean(axis=0)
    pooled = (theirs + ours) / 2
    # The most that posteriors with this mean could spread, and how much they do.
    widest = np.sqrt(pooled * (1 - pooled))
    spreads = np.maximum(posteriors.std(axis=0), widest / 10 + 1e-12)
    gaps = np.maximum(abs(theirs - ours) - _MEAN_SLACK * pooled, 0) / errors
    if (gaps > -ndtri(_LEVEL / 2 / len(pooled)) * widest).any():
        return False
    if card.task != "review":
        learnt = np.array(card.positives or [2] * width) >= 2
        squares = np.square((theirs - ours) / errors / spreads)[learnt]
        return not len(squares) or bool(squares.sum() <= _CODE_SLACK * chdtri(len(squares), _LEVEL))

    # A model that tells little apart gives any collection its examples' share. Search hits make
    # one, with a high share. So a high share passes only if the test could have refuted it.
    is_blind = posteriors.std() * pooled[0] < _POWER * errors[0] * widest[0] ** 2
    if gaps[0] > _FAR_MEANS * spreads[0] or (is_blind and theirs[0] > _HIGH_SHARE):
        return False
    quantiles = card.prior_evidence.quantiles if card.prior_evidence else ()
    return bool(_distance(quantiles, posteriors[:, 0]) <= _FAR_LEVELS * errors[0] + _LEVEL_SLACK)


def with_evidence(priors: Priors, evidence: Evidence) -> Priors:
    """With none, the estimate is only the model's guess, and the interval rules nothing out."""
    if evidence != "none":
        return replace(priors, evidence=evidence)
    lower, upper = np.zeros_like(priors.lower), np.ones_like(priors.upper)
    return replace(priors, lower=lower, upper=upper, evidence=evidence)


def _random_examples(card: ModelCard) -> Floats:
    return np.array((card.prior_evidence and card.prior_evidence.examples) or card.examples, float)


def _distance(quantiles: tuple[float, ...], posteriors: Floats) -> float:
    """How far the quantiles' levels are from theirs among `posteriors`. 0 if there are none."""
    levels = np.arange(1, len(quantiles) + 1) / (len(quantiles) + 1)
    ordered, log_odds = np.sort(posteriors), logit(np.array(quantiles, float))
    below = np.searchsorted(ordered, expit(log_odds - _LOG_ODDS_SLACK)) / len(ordered)
    up_to = np.searchsorted(ordered, expit(log_odds + _LOG_ODDS_SLACK), "right") / len(ordered)
    return float(np.maximum(below - levels, levels - up_to).max(initial=0))
