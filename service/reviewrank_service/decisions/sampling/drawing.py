"""A seeded sample that can be drawn again years later, in any language.

Row i gets the (i + 1)th output of SplitMix64 as its lot, and a stratum's lowest lots are drawn.
NumPy's generators are not used, as their streams may change between versions.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import offsets_of
from reviewrank.values.sampling import Sample, SampleDesign
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput

LEFT_OUT = -1
_LAST_STRATUM = 255


def draw_sample(design: SampleDesign) -> Sample:
    population = count_strata("design.strata", design.strata)
    if not 0 <= design.seed < 2**64:
        raise InvalidInput("design.seed", "must be from 0 to 2^64 - 1")
    sizes = design.sizes or (design.size,) * len(population)
    if min(sizes) < 0 or max(sizes) == 0:
        field = "design.sizes" if design.sizes else "design.size"
        raise InvalidInput(field, "must ask for at least one document, and never for less than 0")

    # A stable sort of short integers takes linear time. Rows that are left out come first.
    by_stratum = np.argsort(design.strata.astype(np.int16), kind="stable")
    bounds = offsets_of(population) + (len(by_stratum) - population.sum())
    drawn = []
    for stratum, (start, end) in enumerate(pairwise(bounds)):
        rows, size = by_stratum[start:end], sizes[stratum] if stratum < len(sizes) else 0
        if size < len(rows):
            rows = rows[np.argpartition(_lots(rows, design.seed), size)[:size]]
        drawn.append(rows)
    rows = np.concatenate(drawn)
    # In order of their lots, a large stratum's rows would come before a small one's.
    rows = rows[np.argsort(_mix(_lots(rows, design.seed)))]
    return Sample(rows.astype(np.int32), tuple(population.tolist()), tuple(map(len, drawn)))


def count_strata(field: str, strata: Integers) -> Integers:
    """The documents in each stratum."""
    check_column(field, strata, len(strata), LEFT_OUT, _LAST_STRATUM)
    population = np.bincount(strata[strata != LEFT_OUT])
    if not len(population):
        raise InvalidInput(field, "no document is in a stratum")
    return population


def _lots(rows: Integers, seed: int) -> NDArray[np.uint64]:
    return _mix((rows.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15 + np.uint64(seed))


def _mix(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's output function. It is one to one, so lots never tie."""
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB
    state ^= state >> 31
    return state
