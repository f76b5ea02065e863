"""What the coding model reads of an answer. None of it depends on any code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings, offsets_of
from reviewrank_service.compiled import Read, Write, kernel
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.model import Encoder

_WORDS = Tokenizer(words=(1, 2))
# Parts of words cope with misspellings and endings. Plenty of text has no need of them.
_WORDS_AND_PARTS = Tokenizer(words=(1, 2), characters=(2, 5))
_PLENTY_OF_BYTES = 1 << 24
# Terms times codes, at three bytes each; but never fewer terms than the second figure.
_MOST_WEIGHTS, _ENOUGH_TERMS = 2_500_000, 20_000
# Where one topic of an answer may end. With the next two, it is part of the model file's format.
_CLAUSE_END = re.compile(r"[,;:/.!?\n\u3001\u3002\uff0c\uff1b]+|\b(?:and|but)\b", re.IGNORECASE)
_MOST_CLAUSES = 16
# A row of few known terms, or none, is not blown up.
_LEAST_RELATIVE_LENGTH = 0.2
# Keeps a row that dwarfs every example within float32.
_LARGEST_VALUE = 1e6


@dataclass(frozen=True, eq=False)
class TermRows:
    """The matrices are SciPy's, and may be shared: nothing may sort them in place."""

    matrix: Any
    # The log of each row's length over the usual one.
    log_lengths: NDArray[np.float32]
    # A row for each clause of the answers that have several, and how many each answer has there.
    clauses: Any
    clause_counts: Integers

    def take(self, rows: Integers) -> "TermRows":
        counts = self.clause_counts[rows]
        starts = offsets_of(self.clause_counts)[rows] - offsets_of(counts)[:-1]
        clauses = self.clauses[np.repeat(starts, counts) + np.arange(counts.sum())]
        return TermRows(self.matrix[rows], self.log_lengths[rows], clauses, counts)


@dataclass(frozen=True, eq=False)
class Features:
    terms: TermRows | None
    vectors: Floats | None
    # In a round: how often each answer has each word, in or out of the vocabulary. A CSR matrix.
    words: Any = None

    def take(self, rows: Integers) -> "Features":
        vectors = None if self.vectors is None else self.vectors[rows]
        words = None if self.words is None else self.words[rows]
        return Features(self.terms and self.terms.take(rows), vectors, words)

    @classmethod
    def stack(cls, parts: Sequence["Features"]) -> "Features":
        from scipy.sparse import vstack

        terms = [part.terms for part in parts if part.terms]
        vectors = [part.vectors for part in parts if part.vectors is not None]
        stacked = None
        if terms:
            stacked = TermRows(
                vstack([part.matrix for part in terms], "csr"),
                np.concatenate([part.log_lengths for part in terms]),
                vstack([part.clauses for part in terms], "csr"),
                np.concatenate([part.clause_counts for part in terms]),
            )
        words = [part.words for part in parts if part.words is not None]
        counts = vstack(words, "csr") if len(words) == len(parts) else None
        return cls(stacked, np.concatenate(vectors) if vectors else None, counts)


@dataclass(frozen=True, eq=False)
class TermSpace:
    """With a `tfidf` it takes text, and otherwise sparse rows."""

    tfidf: TfIdf | None
    usual_length: float
    reads_clauses: bool

    @classmethod
    def fit(
        cls, sample: Documents, codes: int, needed: Sequence[str], least: int
    ) -> tuple[Self, TermRows]:
        """As `FeatureSpace.fit`."""
        tfidf = None if sample.texts is None else _vocabulary(sample.texts, codes, needed, least)
        rows = _weighted(sample, tfidf)
        usual_length = float(np.sqrt(np.mean(_lengths(rows) ** 2))) or 1.0
        space = cls(tfidf, usual_length, tfidf is not None and tfidf.tokenizer != _WORDS)
        # Terms that no other example has would be unknown to a model that left this one out.
        shared = np.bincount(rows.columns, minlength=rows.width) > 1
        matrix, log_lengths = space._scaled(rows, shared)
        return space, TermRows(matrix, log_lengths, matrix[:0], np.zeros(len(rows), np.int32))

    def rows(self, documents: Documents) -> TermRows:
        matrix, log_lengths = self._scaled(_weighted(documents, self.tfidf))
        plain = TermRows(matrix, log_lengths, matrix[:0], np.zeros(len(documents), np.int32))
        return self.with_clauses(plain, documents, np.arange(len(documents)))

    def with_clauses(self, terms: TermRows, documents: Documents, rows: Integers) -> TermRows:
        """`terms`, which are the documents', with the clauses of these rows, which must rise."""
        if not self.reads_clauses or documents.texts is None:
            return terms
        split = [_clauses(text) for text in documents.texts.take(rows)]
        counts = np.zeros(len(documents), np.int32)
        counts[rows] = [len(clauses) for clauses in split]
        texts = Strings.of(clause for clauses in split for clause in clauses)
        clauses, _ = self._scaled(_weighted(Documents(texts=texts), self.tfidf))
        return replace(terms, clauses=clauses, clause_counts=counts)

    def _scaled(self, rows: SparseRows, counted: Any = None) -> tuple[Any, NDArray[np.float32]]:
        relative = (_lengths(rows, counted) / self.usual_length).clip(_LEAST_RELATIVE_LENGTH)
        divisors = self.usual_length * relative**SETTINGS.length_power
        values = np.empty(len(rows.values), np.float32)
        _divide_rows(rows.offsets, rows.values, divisors, values)
        return replace(rows, values=values).to_scipy(), np.log(relative).astype(np.float32)


@dataclass(frozen=True, eq=False)
class VectorSpace:
    centre: NDArray[np.float64]
    scale: NDArray[np.float64]

    @classmethod
    def fit(cls, vectors: Floats) -> Self:
        # By range and not by variance, which would blow up features that are mostly 0.
        ranges = vectors.max(axis=0).astype(float) - vectors.min(axis=0)
        scale = np.divide(1, ranges, out=np.zeros_like(ranges), where=ranges > 0)
        spread = vectors.var(axis=0, dtype=float) @ scale**2 or 1
        centre = vectors.mean(axis=0, dtype=float)
        return cls(centre, scale * np.sqrt(SETTINGS.vector_spread / spread))


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    terms: TermSpace | None
    vectors: VectorSpace | None

    @classmethod
    def fit(
        cls,
        sample: Documents,
        codes: int,
        encoder: Encoder | None,
        needed: Sequence[str] = (),
        least: int = 1,
    ) -> tuple[Self, Features]:
        """Also returns the sample's features, without clauses.

        A term is kept if at least `least` texts of the sample have it, or any `needed` text.
        """
        terms, rows = (
            (None, None) if sample.kind == "dense" else TermSpace.fit(sample, codes, needed, least)
        )
        vectors = _vectors(sample, encoder) if encoder or sample.kind == "dense" else None
        space = cls(terms, None if vectors is None else VectorSpace.fit(vectors))
        return space, Features(rows, vectors)

    def features(self, documents: Documents, encoder: Encoder | None) -> Features:
        vectors = _vectors(documents, encoder) if self.vectors else None
        return Features(self.terms.rows(documents) if self.terms else None, vectors)


def with_values(matrix: Any, values: Floats) -> Any:
    """A CSR matrix with other values in the same places."""
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


def _vectors(documents: Documents, encoder: Encoder | None) -> Floats:
    if documents.dense is not None:
        return documents.dense
    if documents.texts is None or encoder is None:
        raise ValueError("the model needs dense rows, or text and an encoder")
    return encoder.encode(documents.texts)


def _clauses(text: str) -> list[str]:
    """None, for a text of one clause."""
    clauses = [part for part in _CLAUSE_END.split(text, _MOST_CLAUSES - 1) if part.strip()]
    return clauses if len(clauses) > 1 else []


def _vocabulary(texts: Strings, codes: int, needed: Sequence[str], least: int) -> TfIdf:
    tokenizer = _WORDS_AND_PARTS if len(texts.utf8) < _PLENTY_OF_BYTES else _WORDS
    tfidf = TfIdf.fit(
        texts, tokenizer, min_documents=least, max_terms=max(_MOST_WEIGHTS // codes, _ENOUGH_TERMS)
    )
    keys, idf, more = tfidf.keys, tfidf.idf, Strings.of(needed)
    added = np.setdiff1d(tokenizer.hashes(more)[0], keys)
    keys, idf = np.append(keys, added), np.append(idf, np.full(len(added), idf.max(initial=1)))
    idf = idf.astype(np.float32) ** np.float32(SETTINGS.idf_power)
    if tokenizer != _WORDS:
        words = np.append(_WORDS.hashes(texts)[0], _WORDS.hashes(more)[0])
        idf[np.isin(keys, words)] *= SETTINGS.word_weight
    return TfIdf(tokenizer, keys, idf, unit_length=False)


def _weighted(documents: Documents, tfidf: TfIdf | None) -> SparseRows:
    if tfidf and documents.texts is not None:
        return tfidf.transform(documents.texts)
    if documents.sparse is None:
        raise ValueError("the documents do not fit the reader")
    return documents.sparse


def _lengths(rows: SparseRows, counted: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
    squares = np.zeros(len(rows))
    counted = np.ones(rows.width, bool) if counted is None else counted
    _sum_squares(
        rows.offsets, rows.columns.astype(np.int32, copy=False), rows.values, counted, squares
    )
    return np.sqrt(squares)


@kernel
def _sum_squares(
    offsets: Read[np.int64],
    columns: Read[np.int32],
    values: Read[np.float32],
    counted: Read[np.bool_],
    squares: Write[np.float64],
) -> None:
    for row in range(len(squares)):
        for entry in range(offsets[row], offsets[row + 1]):
            squares[row] += np.float64(values[entry]) ** 2 * counted[columns[entry]]


@kernel
def _divide_rows(
    offsets: Read[np.int64],
    values: Read[np.float32],
    divisors: Read[np.float64],
    divided: Write[np.float32],
) -> None:
    for row in range(len(divisors)):
        for entry in range(offsets[row], offsets[row + 1]):
            divided[entry] = min(
                max(values[entry] / divisors[row], -_LARGEST_VALUE), _LARGEST_VALUE
            )
