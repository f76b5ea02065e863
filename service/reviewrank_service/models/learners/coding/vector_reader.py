"""Reads sentence vectors or dense rows, by ridge regression on a Gaussian kernel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.coding.calibrator import RidgeScores
from reviewrank_service.models.learners.coding.features import VectorSpace
from reviewrank_service.models.learners.coding.ridge import Validation, fit_ridge
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.stored import stored

# The kernel is measured against this many examples at most (Nystrom's method), and against fewer
# where examples times landmarks would pass the second figure.
_MOST_LANDMARKS, _MOST_SIMILARITIES = 1500, 60_000_000
# Keeps identical landmarks from making the kernel singular.
_JITTER = 0.01
# A value further out than this is as unlike the landmarks as can be.
_FAR = 100


@stored("vector reader")
@dataclass(frozen=True, eq=False)
class VectorReader:
    centre: NDArray[np.float64]
    scale: NDArray[np.float64]
    # Centred and scaled examples.
    landmarks: NDArray[np.float16]
    # From the similarity to each landmark to each code's score.
    linear: Linear

    def __post_init__(self) -> None:
        if self.centre.ndim != 1 or self.scale.shape != self.centre.shape:
            raise ValueError("each feature needs a centre and a scale")
        if self.landmarks.shape != (len(self.linear.weights), len(self.centre)):
            raise ValueError("each landmark needs every feature, and weights")

    @classmethod
    def fit(
        cls, space: VectorSpace, vectors: Floats, labels: Integers, validation: Validation
    ) -> tuple[Self, RidgeScores]:
        """Also returns the held-out scores of the validation's rows."""
        from scipy.linalg import cholesky, solve_triangular

        centre, scale = space.centre, space.scale
        points = _placed(vectors, centre, scale)

        count = min(_MOST_LANDMARKS, _MOST_SIMILARITIES // len(points))
        chosen = np.random.default_rng(0).permutation(len(points))[:count]
        landmarks = points[chosen].astype(np.float16)
        anchors = landmarks.astype(np.float32)
        among = _similarities(anchors @ anchors.T, anchors, anchors)
        factor = cholesky(among + _JITTER * np.eye(len(among), dtype=np.float32))
        similarities = _similarities(points @ anchors.T, points, anchors)
        features = solve_triangular(factor, similarities.T, trans="T", overwrite_b=True).T
        probes, owners = features[validation.rows], np.arange(len(validation.rows))
        ridge = fit_ridge(features, labels, SETTINGS.vector_penalty, validation, probes, owners)
        linear = Linear(solve_triangular(factor, ridge.weights), ridge.bias)
        return cls(centre, scale, landmarks, linear), RidgeScores(ridge.held_out)

    @property
    def space(self) -> VectorSpace:
        return VectorSpace(self.centre, self.scale)

    def read(self, vectors: Floats) -> RidgeScores:
        points = _placed(vectors, self.centre, self.scale)
        products = self._products.scores(Documents(dense=points))
        similarities = _similarities(products, points, self.landmarks.astype(np.float32))
        return RidgeScores(self.linear.scores(Documents(dense=similarities)))

    @cached_property
    def _products(self) -> Linear:
        return Linear(self.landmarks.T.astype(np.float32), np.zeros(len(self.landmarks), "f4"))


def _placed(vectors: Floats, centre: Floats, scale: Floats) -> NDArray[np.float32]:
    return ((vectors - centre) * scale).clip(-_FAR, _FAR).astype(np.float32)


def _similarities(products: Floats, points: Floats, landmarks: Floats) -> Floats:
    """exp(-squared distance), written over `products`."""
    products *= 2
    products -= np.square(points).sum(axis=1, keepdims=True)
    products -= np.square(landmarks).sum(axis=1)
    return np.exp(products, out=products)
