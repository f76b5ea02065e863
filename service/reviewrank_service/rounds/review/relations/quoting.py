"""Which texts quote or contain one of some sources, in one pass over the sketches."""

import secrets

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_service.compiled import Read, Read2, Write, Write2, inner, kernel
from reviewrank_service.parallel import map_blocks
from reviewrank_service.rounds.review.relations.boilerplate import RARE, SHARED, SPREAD, STOCK
from reviewrank_service.rounds.review.relations.shingles import STEP, WORDS, Sketches

# A quotation has this many of a source's rare words, with no longer gap than this between them.
_PASSAGE_WORDS, _GAP_WORDS = 10, 16
# Of a source with no more words than this, any rare shingle is enough.
_SHORT_WORDS = 24
# A source with no rare passage is found only nearly whole.
_WHOLE_SHARE = 0.7
# Keeps chosen hashes from piling up in one slot. It changes no result.
_SALT = secrets.randbits(31) * 2 + 1


def quoted_sources(sketches: Sketches, sources: Integers) -> Integers:
    """For each text: one of the rows in `sources`, other than itself, that it quotes; or -1."""
    hashes, tags, offsets = sketches.hashes, sketches.tags, sketches.offsets
    shingles = int((offsets[sources + 1] - offsets[sources]).sum())
    # Slots of (hash, source, words needed). Most lookups stop at `taken`, which fits a cache.
    table = np.zeros((1 << (3 * shingles // 2 + 1).bit_length(), 3), np.uint32)
    taken = np.zeros(2 * len(table), np.uint8)
    _index(hashes, tags, offsets, sources.astype(np.int64), _SALT, table, taken)
    found = np.full(len(sketches), -1, np.int32)

    def search(rows: slice) -> None:
        bounds = offsets[rows.start : rows.stop + 1]
        _search(hashes, tags, bounds, rows.start, _SALT, table, taken, found[rows])

    map_blocks(search, len(sketches))
    return found


@inner
def _slot(table: Read2[np.uint32], shingle: int, salt: int) -> int:
    """The slot that holds `shingle`, or the free one where it belongs."""
    last_slot = len(table) - 1
    slot = (np.int64(shingle) * salt >> 24) & last_slot
    while table[slot, 2] and table[slot, 0] != shingle:
        slot = (slot + 1) & last_slot
    return int(slot)


@inner
def _covered(tags: Read[np.uint8], start: int, end: int, widest: int) -> int:
    """The words in a text's shingles that are spread no wider than `widest`."""
    words, gap = 0, WORDS
    for at in range(start, end):
        gap += tags[at] & STEP
        if tags[at] & SPREAD <= widest:
            words, gap = words + min(gap, WORDS), 0
    return words


@kernel
def _index(
    hashes: Read[np.uint32],
    tags: Read[np.uint8],
    offsets: Read[np.int64],
    sources: Read[np.int64],
    salt: int,
    table: Write2[np.uint32],
    taken: Write[np.uint8],
) -> None:
    for source in sources:
        start, end = offsets[source], offsets[source + 1]
        rare = _covered(tags, start, end, np.int64(RARE))
        is_short = _covered(tags, start, end, np.int64(SHARED - 1)) <= _SHORT_WORDS
        whole = int(_WHOLE_SHARE * _covered(tags, start, end, np.int64(STOCK - 1)))
        for at in range(start, end):
            if tags[at] & SPREAD == RARE:
                needed = WORDS if is_short else _PASSAGE_WORDS
            elif tags[at] & SPREAD < STOCK and rare < _PASSAGE_WORDS and not (rare and is_short):
                needed = max(whole, _PASSAGE_WORDS + 1)
            else:
                continue
            slot = _slot(table, hashes[at], salt)
            if not 0 < table[slot, 2] <= needed:
                table[slot, 0], table[slot, 1], table[slot, 2] = hashes[at], source, needed
                taken[(hashes[at] >> 3) & (len(taken) - 1)] |= 1 << (hashes[at] & 7)


@kernel
def _search(
    hashes: Read[np.uint32],
    tags: Read[np.uint8],
    offsets: Read[np.int64],
    first_row: int,
    salt: int,
    table: Read2[np.uint32],
    taken: Read[np.uint8],
    found: Write[np.int32],
) -> None:
    last_byte = len(taken) - 1
    for row in range(len(found)):
        # The words matched so far of a rare passage, and of one source that must be found whole.
        place = passage = whole = 0
        passage_place = whole_place = -_GAP_WORDS - 1
        whole_source = -1
        for at in range(offsets[row], offsets[row + 1]):
            shingle = hashes[np.uint64(at)]
            place += tags[np.uint64(at)] & STEP
            if not taken[np.uint64((shingle >> 3) & last_byte)] >> (shingle & 7) & 1:
                continue
            slot = _slot(table, shingle, salt)
            source, needed = np.int64(table[slot, 1]), np.int64(table[slot, 2])
            if not needed or source == first_row + row:
                continue
            if needed <= _PASSAGE_WORDS:
                gap, passage_place = place - passage_place, place
                words = passage = min(gap, WORDS) + passage * (gap <= _GAP_WORDS)
            else:
                gap, whole_place = place - whole_place, place
                words = whole = min(gap, WORDS) + whole * (source == whole_source)
                whole_source = source
            if words >= needed:
                found[row] = source
                break
