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
# Words that are not rare count only if they are more than a disclaimer has or, of a source that is
# hardly rare at all, most of it.
_LONG_WORDS, _RARE_SHARE, _WHOLE_SHARE = 100, 0.1, 0.5
_TALLIES = 61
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
def _covered(tags: Read[np.uint8], start: int, end: int, widest: np.int64) -> int:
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
        words, whole = _covered(tags, start, end, np.int64(STOCK - 1)), _LONG_WORDS
        if rare < _RARE_SHARE * words or (rare < _PASSAGE_WORDS and not (rare and is_short)):
            whole = min(max(int(_WHOLE_SHARE * words), _PASSAGE_WORDS + 1), _LONG_WORDS)
        for at in range(start, end):
            if tags[at] & SPREAD == STOCK:
                continue
            needed = (WORDS if is_short else _PASSAGE_WORDS) if tags[at] & SPREAD == RARE else whole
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
    # For some sources: which, where its last match was, and the words matched in a row and in all.
    tallies = np.full((_TALLIES, 4), -1, np.int64)
    for row in range(len(found)):
        place = 0
        for at in range(offsets[row], offsets[row + 1]):
            shingle = hashes[np.uint64(at)]
            place += tags[np.uint64(at)] & STEP
            if not taken[np.uint64((shingle >> 3) & last_byte)] >> (shingle & 7) & 1:
                continue
            slot = _slot(table, shingle, salt)
            source, needed = np.int64(table[slot, 1]), np.int64(table[slot, 2])
            if not needed or source == first_row + row:
                continue
            tally = tallies[source % _TALLIES]
            if tally[0] != row << 32 | source:
                tally[0], tally[1], tally[2], tally[3] = row << 32 | source, place - WORDS, 0, 0
            gap, is_rare = place - tally[1], needed <= _PASSAGE_WORDS
            tally[1], tally[3] = place, tally[3] + min(gap, WORDS)
            tally[2] = tally[2] * (gap <= _GAP_WORDS) + min(gap, WORDS) * is_rare
            if tally[2 if is_rare else 3] >= needed:
                found[row] = source
                break
