"""Whether examples can be told from a random sample of the collection, without any labels."""

import numpy as np

from reviewrank.values.arrays import Flags, Floats
from reviewrank_service.models.learners.coding.features import Features, with_values

# A random sample fails each of the two tests one time in this many.
_SHUFFLES = 200


def are_alike(features: Features, is_example: Flags) -> bool:
    """By two permutation tests: of the mean direction of the rows, and of their mean length.

    The first is the maximum mean discrepancy with a linear kernel (Gretton et al., 2012).
    """
    if features.terms:
        rows = features.terms.matrix
        squares = with_values(rows, np.square(rows.data)) @ np.ones(rows.shape[1], np.float32)
    else:
        assert features.vectors is not None
        centred = features.vectors - features.vectors.mean(axis=0, dtype=float)
        rows = centred / (abs(centred).max(axis=0) + 1e-300)
        squares = np.square(rows).sum(axis=1)
    random, contrast = np.random.default_rng(0), is_example - is_example.mean()
    shuffled = [contrast, *(random.permutation(contrast) for _ in range(_SHUFFLES - 1))]
    contrasts = np.column_stack(shuffled).astype(np.float32)
    lengths = np.sqrt(squares).clip(1e-6)
    directions = [
        np.square(rows.T @ part).sum(axis=0)
        for part in np.array_split(contrasts / lengths[:, None], 10, axis=1)
    ]
    sizes = abs(np.log(lengths.clip(0.1)) @ contrasts)
    return not (_stands_out(np.concatenate(directions)) or _stands_out(sizes))


def _stands_out(statistics: Floats) -> bool:
    """Whether the first is above all the others, by more than rounding."""
    return bool(statistics[0] > statistics[1:].max() + 1e-3)
