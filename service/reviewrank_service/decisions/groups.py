"""Documents that share a key: families, and exact duplicates."""

import secrets
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank_service.compiled import Read, Write, kernel

# Keeps chosen keys from piling up in one slot. It changes no result.
_SALT = secrets.randbits(62)


@dataclass(frozen=True, eq=False)
class Groups:
    # For each document, the first row of its group.
    first: Integers
    # The rows that are not first in their group.
    later: Integers

    @classmethod
    def of(cls, keys: Integers, alone: Flags) -> Self | None:
        """None if no two documents are together."""
        if alone.all():
            return None
        first = np.arange(len(keys), dtype=np.int32)
        slots = np.full(1 << (3 * len(keys) // 2).bit_length(), -1, np.int32)
        later = np.zeros(len(keys), bool)
        _find_first_rows(keys.astype(np.int64, copy=False), alone, _SALT, slots, first, later)
        return cls(first, np.flatnonzero(later)) if later.any() else None

    def any(self, flags: Flags) -> Flags:
        """For each document: whether a member of its group is flagged."""
        flagged = np.zeros(len(flags), bool)
        flagged[self.first[flags]] = True
        return flagged[self.first]

    def combine(self, how: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """For each document: its group's values, reduced by `how`."""
        combined, firsts = values.copy(), self.first[self.later]
        how.at(combined, firsts, values[self.later])
        combined[self.later] = combined[firsts]
        return combined

    def sizes(self) -> Floats:
        return self.combine(np.add, np.ones(len(self.first)))


def first_of(flags: Flags, groups: Groups | None) -> Integers:
    """For each document: the first flagged row of its group, or -1."""
    rows, holders = np.flatnonzero(flags)[::-1], np.full(len(flags), -1, np.int32)
    holders[groups.first[rows] if groups else rows] = rows
    return holders[groups.first] if groups else holders


@kernel
def _find_first_rows(
    keys: Read[np.int64],
    alone: Read[np.bool_],
    salt: int,
    slots: Write[np.int32],
    first: Write[np.int32],
    later: Write[np.bool_],
) -> None:
    """An open-addressed hash table, several times faster than sorting the keys."""
    last_slot = len(slots) - 1
    for row in range(len(keys)):
        if alone[row]:
            continue
        mixed = (keys[row] ^ salt) * 0x2545F4914F6CDD1D
        slot = ((mixed ^ (mixed >> 32)) * 0x2545F4914F6CDD1D >> 32) & last_slot
        while slots[slot] >= 0 and keys[slots[slot]] != keys[row]:
            slot = (slot + 1) & last_slot
        if slots[slot] < 0:
            slots[slot] = row
        else:
            first[row], later[row] = slots[slot], True
