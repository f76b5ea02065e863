"""Whether two sets of documents could be random samples of one collection. No label enters."""

from typing import Any

import numpy as np

_SHUFFLES = 99
_MOST_ROWS = 1500
# A rarer feature differs by chance alone.
_LEAST_ROWS_OF_A_FEATURE = 20


def resemble(first: Any, second: Any, by_feature: bool = False) -> bool:
    """Both are CSR matrices of features. Two random samples fail about once in a hundred.

    A permutation test of the distance between their mean rows (Gretton and others, 2012).
    `by_feature` adds a test as strict for a few features that differ much, as a new topic's do.
    """
    from scipy.sparse import vstack

    random = np.random.default_rng(0)
    parts = [part[random.permutation(part.shape[0])[:_MOST_ROWS]] for part in (first, second)]
    sizes = [part.shape[0] for part in parts]
    if not min(sizes):
        return False
    both = vstack(parts, format="csr")
    columns = np.unique(both.indices, return_inverse=True)[1]
    both = type(both)((both.data, columns, both.indptr))
    signs = np.repeat(np.array([1 / sizes[0], -1 / sizes[1]], np.float32), sizes)
    dealt = np.column_stack([signs, *(random.permutation(signs) for _ in range(_SHUFFLES))])
    differences = np.square(both.T @ dealt)
    statistics = [differences.sum(axis=0)]
    if by_feature:
        common = np.bincount(columns) >= _LEAST_ROWS_OF_A_FEATURE
        squares = np.bincount(columns, np.square(both.data, dtype=float))[common, None]
        statistics.append(np.square(differences[common] / (squares + 1e-30)).sum(axis=0))
    return all(statistic[0] <= statistic[1:].max() for statistic in statistics)
