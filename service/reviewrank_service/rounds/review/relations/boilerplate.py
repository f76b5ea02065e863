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
# A text says something of its own if rare passages make up this share of it, or this many words.
_OWN_SHARE, _OWN_WORDS = 0.15, 40


def with_spread(sketches: Sketches, distinct: Flags) -> Sketches:
    """`sketches` with each tag's spread set. Only the `distinct` texts count: not their copies."""
    tags, offsets = sketches.tags.copy(), sketches.offsets
    # Shingles that share a cell add to each other's counts, seldom by more than one.
    cells = 1 << int(np.count_nonzero(tags & OWN) + 4096).bit_length() + 1
    counts = np.zeros(cells, np.uint16)
    _count(sketches.hashes, tags, offsets, distinct, RARE, counts)
    _grade(sketches.hashes, counts, RARE, COMMON, COMMON, tags)
    counts[:], outspoken = 0, distinct.copy()
    _keep_outspoken(tags, offsets, outspoken)
    _count(sketches.hashes, tags, offsets, outspoken, COMMON, counts)
    _grade(sketches.hashes, counts, COMMON, SHARED, STOCK, tags)
    _grade_edges(offsets, tags)
    return replace(sketches, tags=tags)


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
    last_cell = len(counts) - 1
    for row in range(len(counted)):
        stamp = (row % 255 + 1) << 8
        for at in range(offsets[row], offsets[row + 1] if counted[row] else 0):
            if tags[at] & (OWN | SPREAD) == OWN | spread:
                cell = counts[hashes[at] & last_cell]
                count = min((cell & 255) + (cell & ~255 != stamp), 255)
                counts[hashes[at] & last_cell] = stamp | count


@kernel
def _grade(
    hashes: Read[np.uint32],
    counts: Read[np.uint16],
    spread: int,
    if_several: int,
    if_many: int,
    tags: Write[np.uint8],
) -> None:
    last_cell = len(counts) - 1
    for at in range(len(tags)):
        count = counts[hashes[at] & last_cell] & 255 if tags[at] & SPREAD == spread else 0
        if count > _FEW:
            tags[at] = tags[at] & ~SPREAD | (if_many if count > _MANY else if_several)


@inner
def _is_rare(tag: int) -> bool:
    return tag & SPREAD == RARE


@kernel
def _keep_outspoken(tags: Read[np.uint8], offsets: Read[np.int64], kept: Write[np.bool_]) -> None:
    """A word changed here and there makes rare shingles, but no rare passage."""
    for row in range(len(kept)):
        words = rare_words = run = 0
        for at in range(offsets[row] + 1, offsets[row + 1]):
            if tags[at] & OWN:
                step = tags[at] & STEP
                words += step
                before, run = (
                    run,
                    run + step if _is_rare(tags[at]) and _is_rare(tags[at - 1]) else 0,
                )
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
