"""The one way in which rows are put in order."""

import numpy as np

from reviewrank.values.arrays import Floats, Integers


def best_first(merits: Floats, limit: int | None = None) -> Integers:
    """Positions by falling merit, compared as float32, with ties going to the earlier one."""
    # One sort of packed (merit, position) keys is several times faster than a stable argsort.
    # Adding zero makes a copy and turns -0.0 into 0.0.
    bits = np.add(merits, 0, dtype=np.float32).view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF
    keys = np.empty(len(bits), "<i8")
    halves = keys.view("<i4").reshape(-1, 2)
    halves[:, 0] = np.arange(len(bits), dtype=np.int32)
    np.invert(bits, out=halves[:, 1])
    if limit is not None and limit < len(keys):
        keys.partition(limit)
        keys = keys[:limit]
    keys.sort()
    return keys.astype(np.int32)
