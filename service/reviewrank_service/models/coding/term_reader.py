"""Reads the terms of an answer, or the columns of a sparse row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import UNKNOWN, YES, Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank_service.compiled import Read, Read2, Write2, kernel
from reviewrank_service.models.coding.calibrator import Reading, X
from reviewrank_service.models.coding.ridge import Validation, fit_ridge
from reviewrank_service.models.linear import Linear
from reviewrank_service.models.stored import stored
from reviewrank_service.models.terms import Terms
from reviewrank_service.models.tfidf import TfIdf

_WORDS = Terms(words=(1, 2))
# Parts of words cope with misspellings and endings. Plenty of text has no need of them.
_WORDS_AND_PARTS = Terms(words=(1, 2), characters=(2, 5))
_PLENTY_OF_BYTES = 1 << 24
_IDF_POWER = X.get('idf',0.75)
# A word has many parts, which would drown it.
_WORD_WEIGHT = X.get('ww',1.7)
# Rows are divided by their length to this power. At 1, a second topic would dilute the first.
_LENGTH_POWER = X.get('lp',0.6)
_PENALTY = X.get('lam',0.4)
# Terms times codes, at three bytes each; but never fewer terms than the second figure.
_MOST_WEIGHTS, _ENOUGH_TERMS = 2_500_000, 20_000
# A term's share of a code is taken as if the term had this many more examples without it.
_SHARE_DOUBT = 2
_SHARE_STEPS = 255


@stored("term reader")
@dataclass(frozen=True, eq=False)
class TermReader:
    """Ridge weights and shares, both terms by codes. Text has a `tfidf`; rows have `columns`."""

    weights: NDArray[np.float16]
    bias: NDArray[np.float32]
    # How often an example with the term has the code, in 255ths.
    shares: NDArray[np.uint8]
    usual_length: float
    tfidf: TfIdf | None = None
    columns: NDArray[np.int32] | None = None

    def __post_init__(self) -> None:
        terms = self.tfidf.keys if self.tfidf else self.columns
        if terms is None or terms.ndim != 1 or self.bias.ndim != 1 or self.usual_length <= 0:
            raise ValueError("a reader needs its terms, a bias for each code and a length")
        if not self.weights.shape == self.shares.shape == (len(terms), len(self.bias)):
            raise ValueError("each term needs a weight and a share for each code")
        if self.shares.dtype != np.uint8:
            raise ValueError("shares are bytes")

    @classmethod
    def fit(
        cls, examples: Documents, answers: Integers, validation: Validation
    ) -> tuple[Self, Reading]:
        """Also returns a held-out reading of the validation's rows."""
        most_terms = max(_MOST_WEIGHTS // answers.shape[1], _ENOUGH_TERMS)
        tfidf = columns = None
        if examples.texts is not None:
            tfidf = _vocabulary(examples.texts, most_terms)
        elif examples.sparse is not None:
            used, uses = np.unique(examples.sparse.columns, return_counts=True)
            columns = np.sort(used[np.argsort(-uses, kind="stable")[:most_terms]]).astype(np.int32)
        rows = _terms(examples, tfidf, columns)

        # Terms that no other example has would be unknown to a reader that left this one out.
        shared = (np.bincount(rows.columns, minlength=rows.width) > 1)[rows.columns]
        lengths = _lengths(rows, rows.values * shared)
        usual_length = float(np.sqrt(np.mean(_lengths(rows, rows.values) ** 2))) or 1.0
        features = _scaled(rows, lengths, usual_length).to_scipy()
        ridge = fit_ridge(features, answers, _PENALTY, validation)

        features.data[:] = 1
        holds, known = answers == YES, answers != UNKNOWN
        with_code = features.T @ holds.astype(np.float32)
        with_term = features.T @ (known[:, :1] if known.all() else known).astype(np.float32)
        held = SparseRows.of(features[validation.rows])
        best_term = np.where(
            holds[validation.rows],
            _best_shares(held, _shares(with_code - 1, with_term - 1)),
            _best_shares(held, _shares(with_code, with_term - 1)),
        )
        reader = cls(
            ridge.weights.astype(np.float16),
            ridge.bias,
            _shares(with_code, with_term),
            usual_length,
            tfidf,
            columns,
        )
        return reader, reader._reading(ridge.held_out, best_term, lengths[validation.rows])

    def read(self, documents: Documents) -> Reading:
        rows = _terms(documents, self.tfidf, self.columns)
        lengths = _lengths(rows, rows.values)
        scores = self._linear.scores(Documents(sparse=_scaled(rows, lengths, self.usual_length)))
        return self._reading(scores, _best_shares(rows, self.shares), lengths)

    def _reading(self, scores: Floats, best_term: Floats, lengths: Floats) -> Reading:
        length = np.log(_relative(lengths, self.usual_length)).astype(np.float32)
        return Reading(scores, best_term, 2 * length[:, None])

    @cached_property
    def _linear(self) -> Linear:
        return Linear(self.weights.astype(np.float32), self.bias)


def _vocabulary(texts: Strings, most_terms: int) -> TfIdf:
    terms = _WORDS_AND_PARTS if len(texts.utf8) < _PLENTY_OF_BYTES else _WORDS
    tfidf = TfIdf.fit(texts, terms, max_terms=most_terms)
    idf = tfidf.idf**_IDF_POWER
    if terms != _WORDS:
        idf[np.isin(tfidf.keys, TfIdf.fit(texts, _WORDS).keys, assume_unique=True)] *= _WORD_WEIGHT
    return replace(tfidf, idf=idf, unit_length=False, frequency=X.get('fq','binary'))


def _terms(documents: Documents, tfidf: TfIdf | None, columns: Any) -> SparseRows:
    if tfidf and documents.texts is not None:
        return tfidf.transform(documents.texts)
    if columns is None or documents.sparse is None:
        raise ValueError("the documents do not fit the reader")
    rows = documents.sparse
    kept = np.isin(rows.columns, columns) & (rows.values != 0)
    lengths = np.diff(np.append(0, kept.cumsum())[rows.offsets])
    places = np.searchsorted(columns, rows.columns[kept]).clip(max=len(columns) - 1)
    return SparseRows(len(columns), lengths, places.astype(np.int32), rows.values[kept])


def _lengths(rows: SparseRows, values: Floats) -> Floats:
    owners = np.repeat(np.arange(len(rows)), rows.row_lengths)
    return np.sqrt(np.bincount(owners, np.square(values, dtype=float), len(rows)))


def _relative(lengths: Floats, usual_length: float) -> Floats:
    return np.maximum(lengths / usual_length, 0.2)


def _scaled(rows: SparseRows, lengths: Floats, usual_length: float) -> SparseRows:
    divisors = usual_length * _relative(lengths, usual_length) ** _LENGTH_POWER
    values = rows.values / np.repeat(divisors, rows.row_lengths)
    return replace(rows, values=values.astype(np.float32))


def _shares(with_code: Floats, with_term: Floats) -> NDArray[np.uint8]:
    shares = with_code * (_SHARE_STEPS / (with_term + _SHARE_DOUBT))
    return shares.clip(0, _SHARE_STEPS).astype(np.uint8)


def _best_shares(rows: SparseRows, shares: NDArray[np.uint8]) -> Floats:
    """One telling term settles a code, however much else a long answer says."""
    best = np.zeros((len(rows), shares.shape[1]), np.uint8)
    _raise_to_shares(rows.offsets, rows.columns.astype(np.int32, copy=False), shares, best)
    return best / np.float32(_SHARE_STEPS)


@kernel
def _raise_to_shares(
    offsets: Read[np.int64], columns: Read[np.int32], shares: Read2[np.uint8], best: Write2[np.uint8]
) -> None:
    for row in range(len(best)):
        for entry in range(offsets[row], offsets[row + 1]):
            column = np.uint32(columns[entry])
            for code in range(best.shape[1]):
                best[row, code] = max(best[row, code], shares[column, code])
