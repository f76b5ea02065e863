"""A sketch of each text: hashes of some of its runs of five words, in order.

Two texts that share a passage pick the same runs from it, wherever it stands and however its lines
are broken. They pick the least hash in every window (winnowing: Schleimer, Wilkerson and Aiken,
2003), and the first two runs of each sentence. A short text keeps them all.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Strings, offsets_of
from reviewrank_service.compiled import Read, Write, Write2, inner, kernel
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.rounds.review.relations.segments import (
    HEADER,
    OPENS_SENTENCE,
    QUOTED,
    segments,
)

WORDS = 5
# Of a shingle's tag: the words since the one before it, and whether its author wrote it.
STEP, OWN = 15, 16

_WINDOW = 8
_SHORT_WORDS = 40
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_WORDS_ALONE = Tokenizer(words=(1, 1))
# A disclaimer may be too rare in a collection to be told by its frequency. A sentence is taken for
# part of one if it has three of these words, and they are an eighth of it.
_DISCLAIMER = """intended recipient recipients addressee addressed sender notify notified delete
    destroy copies copying prohibited unauthorized unauthorised dissemination distribution
    disclosure error confidential privileged privilege attachments message transmission hereby
    strictly solely sole virus viruses liability"""
_DISCLAIMER_WORDS, _DISCLAIMER_SHARE = 3, 1 / 8


@dataclass(frozen=True, eq=False)
class Sketches:
    """Five bytes for about every third word. Each text's part depends on that text alone."""

    hashes: NDArray[np.uint32]
    tags: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    # Texts by (own text, first quoted text): a hash of its first words, or 0.
    openings: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Strings) -> Self:
        pieces, kinds, piece_offsets = segments(texts)
        words, word_offsets = _WORDS_ALONE.hashes(pieces)
        hashes, tags = np.empty(len(words), np.uint32), np.empty(len(words), np.uint8)
        offsets, openings = np.zeros(len(texts) + 1, np.int64), np.zeros((len(texts), 2), np.int64)
        _sketch(
            words,
            word_offsets,
            kinds,
            piece_offsets,
            _disclaimer_words(),
            hashes,
            tags,
            offsets,
            openings,
        )
        return cls(hashes[: offsets[-1]].copy(), tags[: offsets[-1]].copy(), offsets, openings)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.hashes for part in parts]),
            np.concatenate([part.tags for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.openings for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.openings)


@functools.cache
def _disclaimer_words() -> NDArray[np.uint64]:
    """Their hashes, each at its own remainder."""
    words = _WORDS_ALONE.hashes(Strings.of([_DISCLAIMER]))[0]
    size = next(1 << bits for bits in range(8, 20) if len({*words % (1 << bits)}) == len(words))
    table = np.zeros(size, np.uint64)
    table[words % size] = words
    return table


@inner
def _less_disclaimer(words: Read[np.uint64], start: int, end: int, table: Read[np.uint64]) -> int:
    """The end of a sentence, less any disclaimer. What came well before that is kept."""
    found, first, last_slot = 0, end, np.uint64(len(table) - 1)
    for at in range(start, end):
        if table[words[np.uint64(at)] & last_slot] == words[np.uint64(at)]:
            found, first = found + 1, min(first, at)
    if found < max(_DISCLAIMER_WORDS, _DISCLAIMER_SHARE * (end - first)):
        return end
    return start if first - start < 2 * WORDS else first


@inner
def _hash(words: Read[np.uint64], start: int, end: int) -> np.uint64:
    mixed = np.uint64(0)
    for at in range(start, end):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ words[np.uint64(at)]) * _GOLDEN
    return mixed


@inner
def _opening(
    words: Read[np.uint64], kinds: Read[np.uint8], count: int, quoted: np.int64
) -> np.int64:
    """The first ten words of this kind, or fewer if a header or the other kind cuts them short."""
    start = 0
    while start < count and kinds[start] & QUOTED != quoted:
        start += 1
    end = min(start + 1, count)
    while end < min(count, start + 2 * WORDS) and kinds[end] & QUOTED == quoted:
        end += 1
    return np.int64(_hash(words, start, end) if end - start >= WORDS else np.uint64(0))


@kernel
def _sketch(
    all_words: Read[np.uint64],
    word_offsets: Read[np.int64],
    piece_kinds: Read[np.uint8],
    piece_offsets: Read[np.int64],
    disclaimer_words: Read[np.uint64],
    hashes: Write[np.uint32],
    tags: Write[np.uint8],
    offsets: Write[np.int64],
    openings: Write2[np.int64],
) -> None:
    longest = 0
    for row in range(len(piece_offsets) - 1):
        longest = max(
            longest, word_offsets[piece_offsets[row + 1]] - word_offsets[piece_offsets[row]]
        )
    words, kinds = np.empty(longest, np.uint64), np.empty(longest, np.uint8)
    runs, picked = np.empty(longest, np.uint32), np.empty(longest + WORDS, np.uint8)
    total = 0
    for row in range(len(piece_offsets) - 1):
        count = opens = sentence = 0
        for piece in range(piece_offsets[row], piece_offsets[row + 1]):
            if piece_kinds[piece] & HEADER:
                continue
            if piece_kinds[piece] & OPENS_SENTENCE:
                count = sentence = _less_disclaimer(words, sentence, count, disclaimer_words)
                opens = OPENS_SENTENCE
            for at in range(word_offsets[piece], word_offsets[piece + 1]):
                words[count], kinds[count] = all_words[at], piece_kinds[piece] & QUOTED | opens
                count, opens = count + 1, 0
        count = _less_disclaimer(words, sentence, count, disclaimer_words)
        openings[row, 0] = _opening(words, kinds, count, np.int64(0))
        openings[row, 1] = _opening(words, kinds, count, np.int64(QUOTED))

        starts, least = max(0, count - WORDS + 1), 0
        picked[:starts] = count <= _SHORT_WORDS
        for at in range(starts):
            runs[at] = _hash(words, at, at + WORDS) >> np.uint64(32)
            if kinds[at] & OPENS_SENTENCE:
                picked[at] = picked[at + WORDS] = 1
            if least <= at - _WINDOW:
                least += 1
                for other in range(least + 1, at):
                    least = other if runs[other] <= runs[least] else least
            least = at if runs[at] <= runs[least] else least
            picked[least] |= at >= _WINDOW - 1
        previous = 0
        for at in range(starts):
            # Always written, and kept only if picked: a branch here could not be predicted.
            hashes[total], tags[total] = runs[at], at - previous | OWN * (kinds[at] & QUOTED == 0)
            total += picked[at]
            previous = at if picked[at] else previous
        offsets[row + 1] = total
