"""Latent semantic features: the main directions of a collection's terms."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank_service.parallel import stop_if_abandoned

# Rarer columns add little to the main directions.
_MOST_COLUMNS = 1 << 15
_SPARE_DIRECTIONS, _POWER_STEPS = 10, 2


@dataclass(frozen=True, eq=False)
class Latent:
    """A linear map, so that weights learnt on its outputs fold back into the terms'."""

    columns: Integers
    # Those columns by directions, scaled so that a row's features have a length of about 1.
    basis: Floats
    centre: Floats

    @classmethod
    def fit(cls, matrix: Any, directions: int) -> Self | None:
        """By randomised SVD (Halko, Martinsson and Tropp, 2011). None if too few terms recur."""
        from scipy.linalg import eigh, qr

        counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
        columns = np.flatnonzero(counts > 1)
        columns = np.sort(columns[np.argsort(-counts[columns], kind="stable")[:_MOST_COLUMNS]])
        size = directions + 1 + _SPARE_DIRECTIONS
        if min(matrix.shape[0], len(columns)) < 2 * size:
            return None
        matrix = matrix[:, columns]
        span = np.random.default_rng(0).standard_normal((len(columns), size), np.float32)
        for _ in range(_POWER_STEPS + 1):
            stop_if_abandoned()
            span = matrix.T @ qr(matrix @ span, mode="economic", check_finite=False)[0]
        squares, rotation = eigh((span.T @ span).astype(float))
        # The first direction is little more than the mean document.
        kept = np.arange(size - 2, size - 2 - directions, -1)
        kept = kept[squares[kept] > 1e-6 * squares[-1]]
        basis = span @ (rotation[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
        features = matrix @ basis
        if not (length := np.sqrt(features.var(axis=0).sum())) > 0:
            return None
        return cls(columns, basis / length, features.mean(axis=0) / length)

    def transform(self, matrix: Any) -> Floats:
        return np.asarray(matrix[:, self.columns] @ self.basis - self.centre)
