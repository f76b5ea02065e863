"""Documents on which an imported model is compared with its original.

Two models that differ still agree where both are sure, so the documents must reach every score.
"""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank_service.models.learners.linear import Linear

_SCORES = np.array([-12, -6, -3, -1.5, -0.9, -0.3, 0.1, 0.6, 1.1, 2, 4, 8, 12])
_MOST_OUTPUTS = 32
_RANDOM_ROWS = 512
_MOST_TERMS = 20


def reaching_rows(linear: Linear) -> Documents:
    """For each output, rows whose one feature brings its score to each of a range of values."""
    outputs = np.unique(np.linspace(0, len(linear.bias) - 1, _MOST_OUTPUTS).astype(int))
    strongest = np.abs(linear.weights[:, outputs]).argmax(axis=0)
    weights = linear.weights[strongest, outputs]
    values = (_SCORES[:, None] - linear.bias[outputs]) / np.where(weights, weights, np.inf)
    columns = np.broadcast_to(strongest, values.shape)
    return _rows(len(linear.weights), columns.reshape(-1, 1), values.reshape(-1, 1))


def random_rows(width: int) -> Documents:
    random, shape = np.random.default_rng(0), (_RANDOM_ROWS, min(width, _MOST_TERMS))
    columns = [random.choice(width, shape[1], replace=False) for _ in range(_RANDOM_ROWS)]
    return _rows(width, np.sort(columns), random.random(shape))


def random_texts(terms: Sequence[str]) -> Documents:
    """Of one term and of many, each with a term that is repeated."""
    random = np.random.default_rng(0)
    lengths = 1 + np.arange(_RANDOM_ROWS) % _MOST_TERMS
    chosen = ([terms[term] for term in random.integers(len(terms), size=n)] for n in lengths)
    return Documents(texts=Strings.of(", ".join([*row, row[0]]).capitalize() for row in chosen))


def _rows(width: int, columns: np.ndarray, values: np.ndarray) -> Documents:
    lengths = np.full(len(columns), columns.shape[1], np.int32)
    entries = columns.ravel().astype(np.int32), values.ravel().astype(np.float32)
    return Documents(sparse=SparseRows(width, lengths, *entries))
