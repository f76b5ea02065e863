"""Telling signatures, disclaimers and stock phrases from what a document has to say.

A passage is not boilerplate for being frequent: advice may be forwarded a hundred times, or sent to
each of a hundred people. Boilerplate stands unquoted in many texts that each say more besides.
"""

from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import Flags
from reviewrank_service.compiled import Read, Write, inner, kernel
from reviewrank_service.rounds.review.relations.shingles import OWN, STEP, WORDS, Sketches

# How widespread a shingle is, in the high bits of its tag. Rare: few texts have it unquoted.
# Common: more do. Shared and stock: several, or very many, that also say something of their own.
RARE, COMMON, SHARED, STOCK = 0, 32, 64, 96
SPREAD = 96

_FEW, _MANY = 5, 100
_FEWEST_CELLS = 1 << 19
# A text says something of its own if rare passages make up this share of it, or this many words.
_OWN_SHARE, _OWN_WORDS = 0.15, 40


def with_spread(sketches: Sketches, distinct: Flags) -> Sketches:
    """`sketches` with each tag's spread set. Only the `distinct` texts count: not their copies."""
    tags, offsets = sketches.tags.copy(), sketches.offsets
    cells = max(_FEWEST_CELLS, 2 << int(np.count_nonzero(tags & OWN)).bit_length())
    counts = np.zeros(cells, np.uint16)
    _count(sketches.hashes, tags, offsets, distinct, RARE, counts)
    _grade(sketches.hashes, counts, RARE, COMMON, COMMON, tags)
    counts[:], outspoken = 0, distinct.copy()
    _keep_outspoken(tags, offsets, outspoken)
    _count(sketches.hashes, tags, offsets, outspoken, COMMON, counts)
    _grade(sketches.hashes, counts, COMMON, SHARED, STOCK, tags)
    _grade_edges(offsets, tags)
    return replace(sketches, tags=tags)


@inner
def _cell(shingle: int, spread: int, counts: Read[np.uint16]) -> np.uint64:
    """Shingles that share a cell add to each other's counts. They seldom do so in both counts."""
    mixed = np.int64(shingle) * 0x4F6CDD1D >> 20 if spread else np.int64(shingle)
    return np.uint64(mixed & (len(counts) - 1))


@kernel
def _count(
    hashes: Read[np.uint32],
    tags: Read[np.uint8],
    offsets: Read[np.int64],
    counted: Read[np.bool_],
    spread: int,
    counts: Write[np.uint16],
) -> None:
    """A cell's low byte counts texts, and its high byte tells which added to it last."""
    for row in range(len(counted)):
        stamp = (row % 255 + 1) << 8
        for at in range(offsets[row], offsets[row + 1] if counted[row] else 0):
            if tags[at] & (OWN | SPREAD) == OWN | spread:
                cell = _cell(hashes[at], spread, counts)
                is_new = counts[cell] & ~255 != stamp
                counts[cell] = stamp | min((counts[cell] & 255) + is_new, 255)


@kernel
def _grade(
    hashes: Read[np.uint32],
    counts: Read[np.uint16],
    spread: int,
    if_several: int,
    if_many: int,
    tags: Write[np.uint8],
) -> None:
    for at in range(len(tags)):
        count = (
            counts[_cell(hashes[at], spread, counts)] & 255 if tags[at] & SPREAD == spread else 0
        )
        if count > _FEW:
            tags[at] = tags[at] & ~SPREAD | (if_many if count > _MANY else if_several)


@kernel
def _keep_outspoken(tags: Read[np.uint8], offsets: Read[np.int64], kept: Write[np.bool_]) -> None:
    """A word changed here and there makes rare shingles, but no rare passage."""
    for row in range(len(kept)):
        words = rare_words = run = 0
        for at in range(offsets[row] + 1, offsets[row + 1]):
            if tags[at] & OWN:
                step = tags[at] & STEP
                words += step
                goes_on = (tags[at] | tags[at - 1]) & SPREAD == RARE
                before, run = run, (run + step) * goes_on
                if run >= WORDS:
                    rare_words += step if before >= WORDS else run + WORDS
        kept[row] &= rare_words > 0 and rare_words >= min(_OWN_SHARE * words, _OWN_WORDS)


@kernel
def _grade_edges(offsets: Read[np.int64], tags: Write[np.uint8]) -> None:
    """A shingle that runs into boilerplate is rare only by its first words."""
    for row in range(len(offsets) - 1):
        distance = WORDS
        for at in range(offsets[row + 1] - 1, offsets[row] - 1, -1):
            if tags[at] & SPREAD >= SHARED:
                distance = 0
            elif distance < WORDS:
                tags[at] |= COMMON
            distance += tags[at] & STEP
