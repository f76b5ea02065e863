"""Reads the terms of an answer, or the columns of a sparse row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import UNKNOWN, YES, Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank_service.compiled import Read, Read2, Write2, kernel
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.coding.calibrator import Reading
from reviewrank_service.models.learners.coding.ridge import Validation, fit_ridge
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.stored import stored

_WORDS = Tokenizer(words=(1, 2))
# Parts of words cope with misspellings and endings. Plenty of text has no need of them.
_WORDS_AND_PARTS = Tokenizer(words=(1, 2), characters=(2, 5))
_PLENTY_OF_BYTES = 1 << 24
_IDF_POWER = 0.75
# A word has many parts, which would drown it.
_WORD_WEIGHT = 2.2
# Rows are divided by their length to this power. At 1, a second topic would dilute the first.
_LENGTH_POWER = 0.6
_PENALTY = 0.35
# Terms times codes, at three bytes each; but never fewer terms than the second figure.
_MOST_WEIGHTS, _ENOUGH_TERMS = 2_500_000, 20_000
# A term's share of a code is taken as if the term had this many more examples without it.
_SHARE_DOUBT = 2
_SHARE_STEPS = 255
# Keeps a row that dwarfs every example within float32.
_LARGEST_VALUE = 1e6


@stored("term reader")
@dataclass(frozen=True, eq=False)
class TermReader:
    """Ridge weights and shares, both terms by codes. With a `tfidf` it takes text."""

    weights: NDArray[np.float16]
    bias: NDArray[np.float32]
    # How often an example with the term has the code, in 255ths.
    shares: NDArray[np.uint8]
    usual_length: float
    tfidf: TfIdf | None = None

    def __post_init__(self) -> None:
        if self.shares.dtype != np.uint8 or self.shares.shape != self._linear.weights.shape:
            raise ValueError("each weight needs a share, of one byte")
        if self.tfidf and self.tfidf.width != len(self.weights):
            raise ValueError("each term needs one row of weights")
        if self.usual_length <= 0:
            raise ValueError("the usual length is above 0")

    @classmethod
    def fit(
        cls, examples: Documents, answers: Integers, validation: Validation
    ) -> tuple[Self, Reading]:
        """Also returns a held-out reading of the validation's rows."""
        tfidf = None if examples.texts is None else _vocabulary(examples.texts, answers.shape[1])
        rows = _terms(examples, tfidf)

        # Terms that no other example has would be unknown to a reader that left this one out.
        shared = (np.bincount(rows.columns, minlength=rows.width) > 1)[rows.columns]
        lengths = _lengths(rows, rows.values * shared)
        usual_length = float(np.sqrt(np.mean(_lengths(rows, rows.values) ** 2))) or 1.0
        features = _scaled(rows, lengths, usual_length).to_scipy()
        ridge = fit_ridge(features, answers, _PENALTY, validation)

        features.data[:] = features.data != 0
        holds, known = answers == YES, answers != UNKNOWN
        with_code = features.T @ holds.astype(np.float32)
        with_term = features.T @ (known[:, :1] if known.all() else known).astype(np.float32)
        held = SparseRows.of(features[validation.rows])
        best_term = np.where(
            holds[validation.rows],
            _best_shares(held, _shares(with_code - 1, with_term - 1)),
            _best_shares(held, _shares(with_code, with_term - 1)),
        )
        weights, shares = ridge.weights.astype(np.float16), _shares(with_code, with_term)
        reader = cls(weights, ridge.bias, shares, usual_length, tfidf)
        return reader, reader._reading(ridge.held_out, best_term, lengths[validation.rows])

    def read(self, documents: Documents) -> Reading:
        rows = _terms(documents, self.tfidf)
        lengths = _lengths(rows, rows.values)
        scores = self._linear.scores(Documents(sparse=_scaled(rows, lengths, self.usual_length)))
        return self._reading(scores, _best_shares(rows, self.shares), lengths)

    def _reading(self, scores: Floats, best_term: Floats, lengths: Floats) -> Reading:
        length = np.log(_relative(lengths, self.usual_length)).astype(np.float32)
        return Reading(scores, best_term, length[:, None])

    @cached_property
    def _linear(self) -> Linear:
        return Linear(self.weights.astype(np.float32), self.bias)


def _vocabulary(texts: Strings, codes: int) -> TfIdf:
    terms = _WORDS_AND_PARTS if len(texts.utf8) < _PLENTY_OF_BYTES else _WORDS
    tfidf = TfIdf.fit(texts, terms, max_terms=max(_MOST_WEIGHTS // codes, _ENOUGH_TERMS))
    idf = tfidf.idf**_IDF_POWER
    if terms != _WORDS:
        idf[np.isin(tfidf.keys, TfIdf.fit(texts, _WORDS).keys, assume_unique=True)] *= _WORD_WEIGHT
    return replace(tfidf, idf=idf, unit_length=False)


def _terms(documents: Documents, tfidf: TfIdf | None) -> SparseRows:
    if tfidf and documents.texts is not None:
        return tfidf.transform(documents.texts)
    if documents.sparse is None:
        raise ValueError("the documents do not fit the reader")
    return documents.sparse


def _lengths(rows: SparseRows, values: Floats) -> Floats:
    owners = np.repeat(np.arange(len(rows)), rows.row_lengths)
    return np.sqrt(np.bincount(owners, np.square(values, dtype=float), len(rows)))


def _relative(lengths: Floats, usual_length: float) -> Floats:
    """A row of few known terms, or none, is not blown up."""
    return (lengths / usual_length).clip(0.2)


def _scaled(rows: SparseRows, lengths: Floats, usual_length: float) -> SparseRows:
    divisors = usual_length * _relative(lengths, usual_length) ** _LENGTH_POWER
    values = rows.values / np.repeat(divisors, rows.row_lengths)
    return replace(rows, values=values.clip(-_LARGEST_VALUE, _LARGEST_VALUE).astype(np.float32))


def _shares(with_code: Floats, with_term: Floats) -> NDArray[np.uint8]:
    shares = with_code * (_SHARE_STEPS / (with_term + _SHARE_DOUBT))
    return shares.clip(0, _SHARE_STEPS).astype(np.uint8)


def _best_shares(rows: SparseRows, shares: NDArray[np.uint8]) -> Floats:
    """One telling term settles a code, however much else a long answer says."""
    best = np.zeros((len(rows), shares.shape[1]), np.uint8)
    _raise_to_shares(
        rows.offsets, rows.columns.astype(np.int32, copy=False), rows.values != 0, shares, best
    )
    return best / np.float32(_SHARE_STEPS)


@kernel
def _raise_to_shares(
    offsets: Read[np.int64],
    columns: Read[np.int32],
    present: Read[np.bool_],
    shares: Read2[np.uint8],
    best: Write2[np.uint8],
) -> None:
    for row in range(len(best)):
        for entry in range(offsets[row], offsets[row + 1]):
            column = np.uint32(columns[entry])
            if present[entry]:
                for code in range(best.shape[1]):
                    best[row, code] = max(best[row, code], shares[column, code])
