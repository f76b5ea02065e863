"""Linear scores, summed row by row so that a row's result never depends on its batch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents, SparseRows
from reviewrank_service.compiled import Read, Read2, Write, Write2, inner, kernel, summing_kernel
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.stored import stored

# Scores stay this far inside float32, so that a calibrator can square them.
_LARGEST_SCORE = 1e18
# Up to this many outputs, sums are kept in registers, two at a time.
_FEW_OUTPUTS = 6
_MOST_OUTPUTS = 1 << 14


@stored("linear")
@dataclass(frozen=True, eq=False)
class Linear:
    """`weights` is features by outputs. With a `tfidf` it takes text."""

    weights: NDArray[np.float32]
    bias: NDArray[np.float32]
    tfidf: TfIdf | None = None

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.bias.shape != self.weights.shape[1:]:
            raise ValueError("each output needs one bias")
        if len(self.bias) > _MOST_OUTPUTS:
            raise ValueError("there are too many outputs")
        if self.tfidf and self.tfidf.width != len(self.weights):
            raise ValueError("each term needs one row of weights")
        for name in ("weights", "bias"):
            object.__setattr__(self, name, np.ascontiguousarray(getattr(self, name), np.float32))

    def scores(self, documents: Documents) -> NDArray[np.float32]:
        """Documents by outputs."""
        if self.tfidf and documents.texts is not None:
            return self._sparse_scores(self.tfidf.transform(documents.texts))
        if documents.width == len(self.weights):
            if documents.sparse is not None:
                return self._sparse_scores(documents.sparse)
            if documents.dense is not None:
                return self._dense_scores(documents.dense)
        raise ValueError("the documents do not fit the weights")

    def _sparse_scores(self, rows: SparseRows) -> NDArray[np.float32]:
        scores = np.empty((len(rows), len(self.bias)), np.float32)
        _sparse_products(
            rows.offsets,
            np.ascontiguousarray(rows.columns, np.int32),
            np.ascontiguousarray(rows.values, np.float32),
            self.weights,
            self.bias,
            np.empty(len(self.bias)),
            scores,
        )
        return scores

    def _dense_scores(self, rows: Floats) -> NDArray[np.float32]:
        scores = np.empty((len(rows), len(self.bias)), np.float32)
        _dense_products(np.ascontiguousarray(rows, np.float32), self._by_output, self.bias, scores)
        return scores

    @cached_property
    def _by_output(self) -> NDArray[np.float64]:
        return np.ascontiguousarray(self.weights.T, np.float64)


@inner
def _bounded(score: float) -> float:
    return max(-_LARGEST_SCORE, min(_LARGEST_SCORE, score))


@kernel
def _sparse_products(
    offsets: Read[np.int64],
    columns: Read[np.int32],
    values: Read[np.float32],
    weights: Read2[np.float32],
    bias: Read[np.float32],
    sums: Write[np.float64],
    scores: Write2[np.float32],
) -> None:
    # Unsigned indices spare numba its test for negative ones.
    outputs = len(bias)
    for row in range(len(scores)):
        start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        if outputs <= _FEW_OUTPUTS:
            for pair in range(0, outputs, 2):
                left, right = np.uint64(pair), np.uint64(min(pair + 1, outputs - 1))
                left_sum = right_sum = np.float64(0)
                for entry in range(start, end):
                    column, value = np.uint32(columns[entry]), np.float64(values[entry])
                    left_sum += value * weights[column, left]
                    right_sum += value * weights[column, right]
                sums[left], sums[right] = left_sum, right_sum
        else:
            for output in range(outputs):
                sums[output] = 0.0
            for entry in range(start, end):
                column, value = np.uint32(columns[entry]), np.float64(values[entry])
                for output in range(outputs):
                    sums[output] += value * weights[column, output]
        for output in range(outputs):
            scores[row, output] = _bounded(sums[output] + bias[output])


@summing_kernel
def _dense_products(
    rows: Read2[np.float32],
    by_output: Read2[np.float64],
    bias: Read[np.float32],
    scores: Write2[np.float32],
) -> None:
    for row in range(len(rows)):
        for output in range(len(bias)):
            total = 0.0
            for feature in range(rows.shape[1]):
                total += rows[row, feature] * by_output[output, feature]
            scores[row, output] = _bounded(total + bias[output])
