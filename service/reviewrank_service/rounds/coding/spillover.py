"""Ranking for a model that learns: a judgment also mends the answers that are like it."""

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank_service.decisions.coding.ranking import CodedAnswers
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.models.learners.coding.ridge import products, squared_lengths
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.rounds.coding.prepared import CollectionFeatures

# The first places are chosen among the best candidates, by what they teach of a pool.
_PLACES, _CANDIDATES, _POOL = 150, 300, 1500
# Past this many examples, one more teaches little.
_MOST_TAUGHT = 1500
# What an error that the model may learn to mend counts for, beside one that a coder mends.
_SPILLOVER = 0.5


def first_places(coded: CodedAnswers, features: CollectionFeatures, taught: Integers) -> Integers:
    """Rows to rank before all others. `taught` are the model's examples, in rising order.

    Each place goes to the answer with most utility of its own and of others that it would teach.
    Those others then count for less, so a batch does not ask one thing twice.
    """
    pool = best_first(coded.utilities, min(_POOL, int(np.count_nonzero(coded.answers.copies))))
    if len(pool) < 2 or not 0 < len(taught) <= _MOST_TAUGHT or not features.prepared.space.terms:
        return pool[:0]
    shared = _explained_variance(features, pool, taught) * _same_doubts(coded, pool)
    np.fill_diagonal(shared, 0)
    left = coded.utilities[pool].astype(np.float32)
    chosen: list[int] = []
    for _ in range(min(_PLACES, len(shared))):
        merits = left[: len(shared)] + _SPILLOVER * (shared @ left)
        merits[chosen] = -1
        chosen.append(best := int(merits.argmax()))
        left *= 1 - shared[best]
        left[best] = 0
    return pool[chosen]


def _explained_variance(features: CollectionFeatures, pool: Integers, taught: Integers) -> Floats:
    """Candidates by pool: squared correlations, reading the ridge as a Gaussian process."""
    from scipy.linalg import cholesky, solve_triangular

    rows = np.union1d(pool, taught)
    terms = features.take(rows).terms
    assert terms
    open_rows, examples = (terms.matrix[np.searchsorted(rows, part)] for part in (pool, taught))
    noise = np.float32(SETTINGS.term_penalty)
    factor = cholesky(products(examples, examples) + noise * np.eye(len(taught), dtype=np.float32))
    known = solve_triangular(factor, products(open_rows, examples).T, trans="T")
    candidates = slice(_CANDIDATES)
    covariances = products(open_rows[candidates], open_rows) - known[:, candidates].T @ known
    variances = squared_lengths(open_rows) - np.square(known).sum(axis=0) + noise
    return np.asarray((covariances**2 / np.outer(variances[candidates], variances)).clip(0, 1))


def _same_doubts(coded: CodedAnswers, pool: Integers) -> Floats:
    """Candidates by pool: how far their utilities come from the same codes, from 0 to 1."""
    chances, (removing, adding) = coded.scores.posteriors[pool], coded.gains
    gains = np.where(coded.codes[pool], (1 - chances) * removing, chances * adding)
    profiles = np.sqrt(gains / gains.sum(axis=1, keepdims=True).clip(1e-30), dtype=np.float32)
    return np.asarray(profiles[:_CANDIDATES] @ profiles.T)
