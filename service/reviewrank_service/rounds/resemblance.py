"""Whether two sets of documents could be random samples of one collection. No label enters."""

from typing import Any

import numpy as np

_SHUFFLES = 99
_MOST_ROWS = 1500


def resemble(first: Any, second: Any) -> bool:
    """Both are CSR matrices of features. Two random samples fail about once in a hundred.

    A permutation test of the distance between their mean rows (Gretton and others, 2012).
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
    distances = np.square(both.T @ dealt).sum(axis=0)
    return bool(distances[0] <= distances[1:].max())
