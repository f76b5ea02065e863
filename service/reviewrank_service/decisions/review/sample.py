"""A small part of a large matter, on which searches are cheap."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review.matter import Matter

# Odd, and near 2^32 over the golden ratio: its multiples fall evenly, whatever the rows' order.
_SPREADER = np.uint32(0x9E3779B1)


@dataclass(frozen=True, eq=False)
class Sample:
    """Whole families. A copy keeps its share of a review, but is taken alone."""

    rows: Integers
    matter: Matter
    # Documents of the whole for each one here.
    scale: float

    @classmethod
    def of(cls, matter: Matter, size: int) -> Self | None:
        """About `size` documents. None unless that is a small part of `matter`."""
        if len(matter) < 4 * size:
            return None
        families = matter.families
        keys = families.first if families else np.arange(len(matter), dtype=np.int32)
        rows = np.flatnonzero(keys.view(np.uint32) * _SPREADER < (size << 32) // len(matter))
        if not size // 2 < len(rows) < 2 * size:
            return None
        kept = Groups.of(keys[rows], np.zeros(len(rows), bool)) if families else None
        return cls(rows, replace(matter.take(rows), families=kept), len(matter) / len(rows))
