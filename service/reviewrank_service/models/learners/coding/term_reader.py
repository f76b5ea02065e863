"""Reads the terms of an answer, or the columns of a sparse row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, offsets_of
from reviewrank_service.compiled import Read, Read2, Write2, kernel
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.learners.coding.calibrator import RidgeScores, best_rival
from reviewrank_service.models.learners.coding.features import TermRows, TermSpace, with_values
from reviewrank_service.models.learners.coding.ridge import Validation, fit_ridge
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.stored import stored

_SHARE_STEPS = 255
_CODES_AT_ONCE = 64


@stored("term reader")
@dataclass(frozen=True, eq=False)
class TermReader:
    """Ridge weights and shares, both terms by codes. The last three fields are its `space`."""

    weights: NDArray[np.float16]
    bias: NDArray[np.float32]
    # How often an example with the term has the code, in 255ths.
    shares: NDArray[np.uint8]
    usual_length: float
    tfidf: TfIdf | None = None
    reads_clauses: bool = False

    def __post_init__(self) -> None:
        if self.shares.dtype != np.uint8 or self.shares.shape != self._linear.weights.shape:
            raise ValueError("each weight needs a share, of one byte")
        if self.tfidf and self.tfidf.width != len(self.weights):
            raise ValueError("each term needs one row of weights")
        if self.usual_length <= 0:
            raise ValueError("the usual length is above 0")

    @classmethod
    def fit(
        cls, space: TermSpace, examples: TermRows, labels: Integers, validation: Validation
    ) -> tuple[Self, RidgeScores]:
        """Also returns the held-out scores of the validation's rows."""
        from scipy.sparse import vstack

        matrix, held = examples.matrix, examples.take(validation.rows)
        if space.tfidf is None:
            # A caller's row may name a column twice.
            matrix = matrix.copy()
            matrix.sum_duplicates()
        places = np.arange(len(validation.rows))
        probes = vstack([held.matrix, held.clauses], "csr")
        owners = np.append(places, np.repeat(places, held.clause_counts))
        ridge = fit_ridge(matrix, labels, SETTINGS.term_penalty, validation, probes, owners)

        shares, best_term = _fit_shares(matrix, labels, held.matrix, validation.rows)
        weights = ridge.weights.astype(np.float16)
        reader = cls(
            weights, ridge.bias, shares, space.usual_length, space.tfidf, space.reads_clauses
        )
        whole, clauses = np.split(ridge.held_out, [len(places)])
        return reader, reader._scores(held, whole, clauses, best_term)

    @property
    def space(self) -> TermSpace:
        return TermSpace(self.tfidf, self.usual_length, self.reads_clauses)

    def read(self, rows: TermRows) -> RidgeScores:
        whole, clauses = (
            self._linear.scores(Documents(sparse=SparseRows.of(matrix)))
            for matrix in (rows.matrix, rows.clauses)
        )
        return self._scores(rows, whole, clauses, _best_shares(rows.matrix, self.shares))

    def _scores(
        self, rows: TermRows, whole: Floats, clauses: Floats, best_term: Floats
    ) -> RidgeScores:
        scores = RidgeScores(whole, best_term, rows.log_lengths[:, None])
        if not self.reads_clauses:
            return scores
        # A topic that takes up one clause of many stands out only there.
        best_clause, best_lead = whole.copy(), whole - best_rival(whole)
        if len(several := np.flatnonzero(rows.clause_counts)):
            starts = offsets_of(rows.clause_counts)[several]
            best_clause[several] = np.maximum.reduceat(clauses, starts)
            best_lead[several] = np.maximum.reduceat(clauses - best_rival(clauses), starts)
        return replace(scores, best_clause=best_clause, best_lead=best_lead)

    @cached_property
    def _linear(self) -> Linear:
        return Linear(self.weights.astype(np.float32), self.bias)


def _fit_shares(
    matrix: Any, labels: Integers, held: Any, rows: Integers
) -> tuple[NDArray[np.uint8], Floats]:
    """Terms by codes; and the best shares of `rows`, which are `held`, each without itself."""
    from scipy.sparse import csr_matrix

    present = with_values(matrix, (matrix.data != 0).astype(np.float32))

    def examples_by_term(flags: Flags) -> Floats:
        return np.asarray((csr_matrix(flags.T, dtype=np.float32) @ present).T.toarray("C"))

    shares = np.empty((matrix.shape[1], labels.shape[1]), np.uint8)
    best = np.empty((len(rows), labels.shape[1]), np.float32)
    for start in range(0, labels.shape[1], _CODES_AT_ONCE):
        codes = slice(start, start + _CODES_AT_ONCE)
        holds, known = labels[:, codes] == YES, labels[:, codes] != UNKNOWN
        with_code = examples_by_term(holds)
        with_term = examples_by_term(known[:, :1] if (known == known[:, :1]).all() else known)
        shares[:, codes] = _shares(with_code, with_term)
        best[:, codes] = np.where(
            holds[rows],
            _best_shares(held, _shares(with_code - 1, with_term - 1)),
            _best_shares(held, _shares(with_code, with_term - 1)),
        )
    return shares, best


def _shares(with_code: Floats, with_term: Floats) -> NDArray[np.uint8]:
    shares = with_code * (_SHARE_STEPS / (with_term + SETTINGS.share_smoothing))
    return shares.clip(0, _SHARE_STEPS).astype(np.uint8)


def _best_shares(matrix: Any, shares: NDArray[np.uint8]) -> Floats:
    """One telling term settles a code, however much else a long answer says."""
    best = np.zeros((matrix.shape[0], shares.shape[1]), np.uint8)
    offsets, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    _raise_to_shares(offsets, columns, matrix.data != 0, shares, best)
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
