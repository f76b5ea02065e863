"""Text to terms, each a 64-bit hash. The hashing is part of the model file's format."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Strings
from reviewrank_service.compiled import Read, Write, inner, kernel
from reviewrank_service.models.features.characters import (
    IGNORED,
    LETTER,
    MARK,
    UNSPACED,
    WordRule,
    character_classes,
    folded,
)
from reviewrank_service.models.stored import stored

LONGEST_NGRAM = 6
# Character n-grams come from this much of a word and of a text, which bounds their memory.
_WORD_LETTERS = 40
_CHARACTER_BYTES = 1 << 16
_SPACE = 32
_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_CHARACTER_BASIS = np.uint64(0x84222325CBF29CE4)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@stored("terms")
@dataclass(frozen=True)
class Tokenizer:
    """Which terms a text yields. Ranges are (shortest, longest); (0, 0) is none."""

    words: tuple[int, int] = (0, 0)
    # Within a word that has a space at either end.
    characters: tuple[int, int] = (0, 0)
    rule: WordRule = "unicode"
    fold_case: bool = True
    shortest_word: int = 1
    # Words that share this many first letters, and their digits, are one term. 0: whole words.
    stem_letters: int = 0

    def __post_init__(self) -> None:
        for shortest, longest in (self.words, self.characters):
            if not (1 <= shortest <= longest <= LONGEST_NGRAM or shortest == longest == 0):
                raise ValueError(f"n-grams run from 1 to {LONGEST_NGRAM}")
        if not 0 <= self.stem_letters <= _WORD_LETTERS:
            raise ValueError(f"a stem has at most {_WORD_LETTERS} letters")

    def hashes(self, texts: Strings) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
        """Every occurrence of a term, text after text, and where each text's start."""
        texts = self._uniform(texts)
        hashes = np.empty(self._most_terms(texts), np.uint64)
        offsets = np.zeros(len(texts) + 1, np.int64)
        _hash_terms(
            np.frombuffer(texts.utf8, np.uint8),
            texts.offsets,
            character_classes(self.rule),
            self.fold_case,
            self.shortest_word,
            self.stem_letters or len(texts.utf8),
            *self.words,
            *self.characters,
            np.empty(_WORD_LETTERS + 2, np.uint64),
            np.empty(LONGEST_NGRAM, np.uint64),
            hashes,
            offsets,
        )
        return hashes[: offsets[-1]], offsets

    def _most_terms(self, texts: Strings) -> int:
        # At worst three bytes hold two words ("a©"), each ending one n-gram of each length.
        terms = (2 * len(texts.utf8) // 3 + len(texts)) * (self.words[1] + 1)
        if self.characters[1]:
            # With its two spaces, a word starts at most three n-grams of each length a byte.
            read = np.minimum(texts.lengths.astype(np.int64), _CHARACTER_BYTES + _WORD_LETTERS)
            terms += 3 * int(read.sum()) * self.characters[1]
        return terms

    def _uniform(self, texts: Strings) -> Strings:
        """The kernel folds ASCII alone, and trusts the rest to be valid UTF-8."""
        if texts.utf8.isascii():
            return texts
        fold = str if not self.fold_case else folded if self.rule == "unicode" else str.lower
        rows = [row if row.isascii() else fold(row.decode()).encode() for row in texts.encoded()]
        return Strings(b"".join(rows), np.fromiter(map(len, rows), np.int64, len(rows)))


@inner
def _decode(utf8: Read[np.uint8], at: int) -> tuple[np.int64, int]:
    """The code point that starts at `at`, and its bytes."""
    lead = int(utf8[at])
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for following in range(1, size):
        point = point << 6 | (int(utf8[at + following]) & 0x3F)
    return np.int64(point), size


@kernel
def _hash_terms(
    utf8: Read[np.uint8],
    text_offsets: Read[np.int64],
    classes: Read[np.uint8],
    fold_case: bool,
    shortest_word: int,
    stem_letters: int,
    fewest_words: int,
    most_words: int,
    fewest_characters: int,
    most_characters: int,
    letters: Write[np.uint64],
    ngrams: Write[np.uint64],
    hashes: Write[np.uint64],
    offsets: Write[np.int64],
) -> None:
    count = 0
    letters[0] = _SPACE
    case_bit = 32 if fold_case else 0
    for row in range(len(text_offsets) - 1):
        at, end = text_offsets[row], text_offsets[row + 1]
        words_seen, unspaced_end, previous = 0, -1, _FNV_BASIS
        while at < end:
            start, word, length, unspaced = at, _FNV_BASIS, 0, False
            while at < end:
                point, size = np.int64(utf8[np.uint64(at)]), 1
                if point >= 0x80:
                    point, size = _decode(utf8, at)
                kind = classes[np.uint64(point)]
                if kind != LETTER or unspaced:
                    if kind == IGNORED:
                        at += size
                        continue
                    if length == 0 and kind != UNSPACED:
                        at += size
                        start = at
                        continue
                    if length > 0 and kind != MARK:
                        break
                    unspaced |= kind == UNSPACED
                point |= case_bit * (np.uint64(point - 65) < np.uint64(26))
                if length < stem_letters or np.uint64(point - 48) < np.uint64(10):
                    word = (word ^ np.uint64(point)) * _FNV_PRIME
                length += 1
                letters[np.uint64(min(length, _WORD_LETTERS))] = point
                at += size
            if length == 0 or length < shortest_word:
                continue

            # ngrams[n] is the run of n + 1 words that ends here.
            words_seen += 1
            for n in range(min(most_words, words_seen) - 1, -1, -1):
                ngrams[n] = _joined(ngrams[n - 1], word) if n else word
                if n + 1 >= fewest_words:
                    hashes[count] = ngrams[n]
                    count += 1
            # Without spaces, a pair of neighbours is the nearest thing to a word.
            if most_words == 1 and unspaced and start == unspaced_end:
                hashes[count] = _joined(previous, word)
                count += 1
            unspaced_end, previous = at if unspaced else -1, word

            if most_characters and start - text_offsets[row] < _CHARACTER_BYTES:
                padded = min(length, _WORD_LETTERS) + 2
                letters[padded - 1] = _SPACE
                for first in range(padded):
                    run = _CHARACTER_BASIS
                    for n in range(min(most_characters, padded - first)):
                        run = (run ^ letters[first + n]) * _FNV_PRIME
                        if n + 1 >= fewest_characters:
                            hashes[count] = run
                            count += 1
        offsets[row + 1] = count


@inner
def _joined(before: np.uint64, word: np.uint64) -> np.uint64:
    return (before ^ (before >> np.uint64(29))) * _GOLDEN + word
