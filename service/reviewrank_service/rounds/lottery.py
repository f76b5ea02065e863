"""Random draws that can be found again from the seed and the answers alone.

A lottery puts the whole collection in a seeded random order. However far along that order every
document has been judged, and for whatever reasons, those documents are a random sample.
"""

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Integers


def mix(*parts: Integers | NDArray[np.uint64] | int) -> NDArray[np.uint64]:
    """A well-spread hash of whole numbers, which broadcast (SplitMix64's finaliser)."""
    state = np.zeros(1, np.uint64)
    for part in parts:
        state = (state ^ np.asarray(part).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state


def lottery_order(fingerprints: Integers, seed: int) -> Integers:
    """Every row, in random order. Texts keep their order if rows are sorted, added or removed."""
    order = np.argsort(fingerprints, kind="stable")
    ordered, places = fingerprints[order], np.arange(len(order))
    starts = np.where(np.diff(ordered, prepend=ordered[:1]) != 0, places, 0)
    copy_numbers = places - np.maximum.accumulate(starts)
    return order[np.argsort(mix(seed, ordered, copy_numbers))]


def answered_prefix(order: Integers, answered: Flags) -> Integers:
    """The rows of `order` before the first that is not answered: a random sample."""
    in_order = answered[order]
    return order if in_order.all() else order[: in_order.argmin()]


def next_draws(order: Integers, answered: Flags, count: int) -> Integers:
    """The rows whose answers lengthen the sample."""
    head = order[: count + np.count_nonzero(answered)]
    return head[~answered[head]][:count]
