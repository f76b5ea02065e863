"""Texts that share about half of their shingles or more, by MinHash (Broder, 1997)."""

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_service.compiled import Read, Read2, Write, Write2, kernel
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.parallel import map_blocks, stop_if_abandoned
from reviewrank_service.rounds.review.relations.boilerplate import SHARED, SPREAD
from reviewrank_service.rounds.review.relations.shingles import Sketches

_HASHES = 32
_LEAST_AGREEING = 16
_FEWEST_SHINGLES = 4
# Each pair of hashes in this many proposes candidates.
_BANDS = 10
_MULTIPLIERS = np.random.default_rng(0).integers(1 << 31, size=_HASHES, dtype=np.uint32) * 2 + 1


def near_duplicates(sketches: Sketches) -> Integers:
    """For each text: the row that leads its group, or -1 if it is alone. Boilerplate is ignored.

    Every member is like its leader, so a chain of small edits does not join unlike texts.
    """
    signatures = np.empty((len(sketches), _HASHES), np.uint16)
    too_short = np.empty(len(sketches), bool)

    def sign(rows: slice) -> None:
        offsets = sketches.offsets[rows.start : rows.stop + 1]
        _sign(
            sketches.hashes, sketches.tags, offsets, _MULTIPLIERS, signatures[rows], too_short[rows]
        )

    map_blocks(sign, len(sketches))
    leaders = np.full(len(sketches), -1, np.int32)
    for band in signatures.view(np.int32).T[:_BANDS]:
        stop_if_abandoned()
        if candidates := Groups.of(band, too_short):
            _follow(signatures, candidates.first, candidates.later, leaders)
    return leaders


@kernel
def _sign(
    hashes: Read[np.uint32],
    tags: Read[np.uint8],
    offsets: Read[np.int64],
    multipliers: Read[np.uint32],
    signatures: Write2[np.uint16],
    too_short: Write[np.bool_],
) -> None:
    least = np.empty(len(multipliers), np.uint32)
    for row in range(len(signatures)):
        least[:], count = 0xFFFFFFFF, 0
        for at in range(offsets[row], offsets[row + 1]):
            if tags[at] & SPREAD < SHARED:
                count, shingle = count + 1, hashes[at]
                for which in range(len(least)):
                    least[which] = min(least[which], np.uint32(shingle * multipliers[which]))
        too_short[row] = count < _FEWEST_SHINGLES
        for which in range(len(least)):
            signatures[row, which] = least[which] & 0xFFFF


@kernel
def _follow(
    signatures: Read2[np.uint16],
    first: Read[np.int32],
    later: Read[np.int64],
    leaders: Write[np.int32],
) -> None:
    for row in later:
        one, other = np.int64(first[row]), row
        if leaders[other] >= 0:
            one, other = other, one
        leader = leaders[one] if leaders[one] >= 0 else one
        agreeing = 0
        for which in range(_HASHES if leaders[other] < 0 else 0):
            agreeing += signatures[leader, which] == signatures[other, which]
        if agreeing >= _LEAST_AGREEING:
            leaders[leader] = leaders[other] = leader
