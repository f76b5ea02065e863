"""Terms to weighted sparse rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import SparseRows, Strings, spans
from reviewrank_service.compiled import Read, Write, inner, kernel
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.stored import stored
from reviewrank_service.parallel import map_parallel

_BLOCK_BYTES = 1 << 18
# A vocabulary is learnt from about this much text, spread evenly over what is given.
_VOCABULARY_BYTES = 1 << 25
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_PROBE = 256
_SUBLINEAR = np.concatenate([[0], 1 + np.log(np.arange(1, 256))])
_FREQUENCIES = ("log", "count", "binary")


@stored("tfidf", tokenizer="terms")
@dataclass(frozen=True, eq=False)
class TfIdf:
    """A vocabulary of hashed terms, one a column, with their inverse document frequencies."""

    tokenizer: Tokenizer
    keys: NDArray[np.uint64]
    idf: NDArray[np.float32]
    frequency: Literal["log", "count", "binary"] = "log"
    unit_length: bool = True

    def __post_init__(self) -> None:
        if self.keys.ndim != 1 or self.keys.shape != self.idf.shape:
            raise ValueError("each term needs one weight")

    @classmethod
    def fit(
        cls,
        texts: Strings,
        tokenizer: Tokenizer,
        *,
        min_documents: int = 1,
        max_terms: int = 1 << 18,
    ) -> Self:
        """Keep the `max_terms` terms that are in most texts."""
        step = len(texts.utf8) * (1 + 3 * tokenizer.characters[1]) // _VOCABULARY_BYTES + 1
        if step > 1:
            texts = texts.take(np.arange(0, len(texts), step))
        hashes, offsets = tokenizer.hashes(texts)
        ordered = np.sort(hashes)
        keys = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        every_term = cls(tokenizer, keys, np.ones(len(keys), np.float32))
        documents = np.bincount(every_term._rows(hashes, offsets).columns, minlength=len(keys))
        kept = np.flatnonzero(documents >= min_documents)
        # Common terms first, so that scoring mostly reads memory that is in the cache.
        kept = kept[np.argsort(-documents[kept], kind="stable")[:max_terms]]
        idf = 1 + np.log((1 + len(texts)) / (1 + documents[kept]))
        return cls(tokenizer, keys[kept], idf.astype(np.float32))

    @property
    def width(self) -> int:
        return len(self.keys)

    def transform(self, texts: Strings) -> SparseRows:
        """A row's columns come in the order in which its terms first occur."""
        pieces = (texts.slice(*span) for span in spans(texts.offsets, _BLOCK_BYTES))
        blocks = map_parallel(lambda piece: self._rows(*self.tokenizer.hashes(piece)), pieces)
        if len(blocks) == 1:
            return blocks[0]
        return SparseRows(
            self.width,
            np.concatenate([block.row_lengths for block in blocks]),
            np.concatenate([block.columns for block in blocks]),
            np.concatenate([block.values for block in blocks]),
        )

    @cached_property
    def _slots(self) -> NDArray[np.int32]:
        """An open-addressing table of columns, at most a quarter full."""
        slots = np.full(4 << self.width.bit_length(), -1, np.int32)
        if not _fill_slots(self.keys, slots):
            raise ValueError("the vocabulary's terms collide")
        return slots

    def _rows(self, hashes: NDArray[np.uint64], offsets: NDArray[np.int64]) -> SparseRows:
        lengths = np.empty(len(offsets) - 1, np.int32)
        # One spare place, since the kernel writes each column before it knows that it is new.
        columns, values = np.empty(len(hashes) + 1, np.int32), np.empty(len(hashes), np.float32)
        filled = _weigh_terms(
            hashes,
            offsets,
            self.keys,
            self._slots,
            self.idf,
            _FREQUENCIES.index(self.frequency),
            self.unit_length,
            np.zeros(self.width, np.int32),
            lengths,
            columns,
            values,
        )
        return SparseRows(self.width, lengths, columns[:filled], values[:filled])


@inner
def _first_slot(key: np.uint64, mask: np.uint64) -> np.uint64:
    return (key * _GOLDEN) >> np.uint64(33) & mask


@kernel
def _fill_slots(keys: Read[np.uint64], slots: Write[np.int32]) -> bool:
    mask = np.uint64(len(slots) - 1)
    for column in range(len(keys)):
        slot, probes = _first_slot(keys[column], mask), 0
        while slots[slot] >= 0:
            slot, probes = (slot + np.uint64(1)) & mask, probes + 1
        if probes > _LONGEST_PROBE:
            return False
        slots[slot] = column
    return True


@kernel
def _weigh_terms(
    hashes: Read[np.uint64],
    offsets: Read[np.int64],
    keys: Read[np.uint64],
    slots: Read[np.int32],
    idf: Read[np.float32],
    frequency: int,
    unit_length: bool,
    counts: Write[np.int32],
    lengths: Write[np.int32],
    columns: Write[np.int32],
    values: Write[np.float32],
) -> int:
    mask = np.uint64(len(slots) - 1)
    filled = 0
    for row in range(len(lengths)):
        start = filled
        for key in hashes[offsets[row] : offsets[row + 1]]:
            slot = _first_slot(key, mask)
            while slots[slot] >= 0 and keys[np.uint32(slots[slot])] != key:
                slot = (slot + np.uint64(1)) & mask
            if slots[slot] >= 0:
                column = np.uint32(slots[slot])
                columns[np.uint64(filled)] = column
                filled += counts[column] == 0
                counts[column] += 1
        squares = 0.0
        for entry in range(np.uint64(start), np.uint64(filled)):
            column = np.uint32(columns[entry])
            count, counts[column] = counts[column], 0
            if frequency == 0:
                weight = _SUBLINEAR[count] if count < len(_SUBLINEAR) else 1 + np.log(count)
            else:
                weight = float(count) if frequency == 1 else 1.0
            weight *= idf[column]
            values[entry] = weight
            squares += weight * weight
        if unit_length and squares > 0:
            scale = np.float32(1 / np.sqrt(squares))
            for entry in range(np.uint64(start), np.uint64(filled)):
                values[entry] *= scale
        lengths[row] = filled - start
    return filled
