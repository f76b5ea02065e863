"""LinearSVC's problem, solved in steps between which a cancelled call can stop.

LinearSVC itself cannot be interrupted, and one of its fits can take a minute.
"""

from typing import Any

import numpy as np

from reviewrank.values.arrays import Flags, Floats
from reviewrank_service.parallel import stop_if_abandoned

# LIBLINEAR's: the gradient that is left, as a share of the first and of the rarer class.
_TOLERANCE = 1e-4
_MOST_STEPS = 1000
# How far features are brought to one scale for the solver (Hsia, Chiang and Lin, 2018).
_PRECONDITIONING = 0.01


def fit_svms(features: Any, labels: Flags, taught: Flags, cost: float) -> Floats:
    """Weights by models, the bias last, under the squared hinge loss and an L2 penalty on both.

    `features` is a float64 array or CSR matrix, and `taught` is examples by models. A model that
    sees one class scores everything 1 or -1.
    """
    from scipy.optimize import minimize  # Slow to import, and only this method needs it.

    positives, negatives = taught[labels].sum(axis=0), taught[~labels].sum(axis=0)
    rarer = np.minimum(positives, negatives)
    signs, costs = np.where(labels, 1.0, -1.0)[:, None], 2 * cost * taught * (rarer > 0)
    if isinstance(features, np.ndarray):
        squares = np.einsum("ij,ij->j", features, features)
    else:
        squares = np.bincount(features.indices, features.data**2, features.shape[1])
    scale = (1 + _PRECONDITIONING * 2 * cost * np.append(squares, len(labels)))[:, None] ** -0.5
    transposed = features.T
    # The point where the curvature was last asked for, and the costs inside the margin there.
    active: dict[str, Floats] = {"point": np.zeros(0)}

    def weights_at(point: Floats) -> Any:
        return point.reshape(len(scale), -1) * scale

    def scores(weights: Floats) -> Any:
        stop_if_abandoned()
        return features @ weights[:-1] + weights[-1]

    def slope(weights: Floats, pulls: Floats) -> Any:
        return ((weights + np.vstack([transposed @ pulls, pulls.sum(axis=0)])) * scale).ravel()

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = weights_at(point)
        slack = np.maximum(1 - signs * scores(weights), 0)
        value = (np.vdot(weights, weights) + np.vdot(costs * slack, slack)) / 2
        return float(value), slope(weights, -signs * costs * slack)

    def curvature(point: Floats, direction: Floats) -> Any:
        if not np.array_equal(point, active["point"]):
            active.update(point=point, costs=costs * (signs * scores(weights_at(point)) < 1))
        weights = weights_at(direction)
        return slope(weights, active["costs"] * scores(weights))

    point = np.zeros(len(scale) * taught.shape[1])
    if first := np.linalg.norm(loss(point)[1]):
        options = {
            "gtol": _TOLERANCE * first * rarer.max() / taught.sum(axis=0).max(),
            "maxiter": _MOST_STEPS,
            "initial_trust_radius": first,
            "max_trust_radius": np.inf,
        }
        point = minimize(loss, point, (), "trust-ncg", True, hessp=curvature, options=options).x
    svms: Floats = weights_at(point)
    svms[-1, rarer == 0] = np.where(negatives[rarer == 0], -1, 1)
    return svms
