"""Ridge regression for all codes at once, with scores for examples that it has not seen.

`labels` is examples by codes: YES, NO or UNKNOWN. An unknown label is left out for its code alone.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.compiled import Read, Read2, Write, Write2, summing_kernel
from reviewrank_service.parallel import map_parallel, stop_if_abandoned

# The exact solver inverts a matrix of examples by examples, so it is kept to this many.
MOST_EXACT_EXAMPLES = 3000
# Past that, calibration gets this many held-out examples, a fifth of all at a time.
_HELD_OUT_EXAMPLES, _FOLDS = 4000, 5
# The value of the constant feature, whose weight is the bias.
_CONSTANT = 0.3
_CODES_AT_ONCE, _FEW_CODES, _PROBES_AT_ONCE = 32, 8, 3000
# Sweeps over the examples: as many as visit this many values, within bounds.
_SWEPT_VALUES, _FEWEST_SWEEPS, _MOST_SWEEPS = 10_000_000, 4, 40


@dataclass(frozen=True, eq=False)
class Validation:
    """The examples that get held-out scores, in order. With no folds, each is left out alone."""

    rows: Integers
    folds: int = 0

    @classmethod
    def of(cls, labels: Integers, examples: int, wanted: Flags | None = None) -> Self:
        """From the first `examples` rows of `labels`, and first those that are `wanted`."""
        sizes = [len(rows) for rows, _ in _alike_in_what_is_known(labels)]
        most = MOST_EXACT_EXAMPLES
        if len(labels) <= most and sum(size**2 for size in sizes) <= 3 * most**2:
            return cls(np.arange(examples))
        rows = np.random.default_rng(0).permutation(examples)
        if wanted is not None:
            rows = rows[np.argsort(~wanted[rows], kind="stable")]
        rows = np.sort(rows[:_HELD_OUT_EXAMPLES])
        return cls(rows, max(1, -(-len(rows) * _FOLDS // max(examples, 1))))


@dataclass(frozen=True, eq=False)
class Ridge:
    weights: Floats
    bias: Floats
    # For each probe, the scores of a regression that has not seen its owner.
    held_out: Floats


def fit_ridge(
    features: Any,
    labels: Integers,
    penalty: float,
    validation: Validation,
    probes: Any,
    owners: Integers,
) -> Ridge:
    """`features` is a float32 array or CSR matrix whose rows have a length of about 1.

    `probes` are rows of the same kind: validated examples, or parts of them. `owners` says whose,
    as places in `validation.rows`.
    """
    if not validation.folds:
        return _solve_exactly(features, labels, penalty, probes, validation.rows[owners])
    # Whole groups of codes fill the processor's vector registers, which a remainder would not.
    count = labels.shape[1]
    padding = -count % _CODES_AT_ONCE if count > _FEW_CODES else 0
    labels = np.pad(labels.astype(np.int8), ((0, 0), (0, padding)), constant_values=UNKNOWN)
    starts = range(0, count, _CODES_AT_ONCE)
    parts = map_parallel(
        lambda codes: _solve_by_sweeps(features, codes, penalty, validation, probes, owners),
        [np.ascontiguousarray(labels[:, at : at + _CODES_AT_ONCE]) for at in starts],
    )
    return Ridge(*(np.hstack(each)[..., :count] for each in zip(*parts, strict=True)))


def _alike_in_what_is_known(labels: Integers) -> list[tuple[Integers, Integers]]:
    """Groups of codes that are known in the same examples, as (examples, codes)."""
    groups: dict[bytes, list[int]] = {}
    for code, known in enumerate((labels != UNKNOWN).T):
        groups.setdefault(known.tobytes(), []).append(code)
    return [
        (np.flatnonzero(labels[:, codes[0]] != UNKNOWN), np.array(codes))
        for codes in groups.values()
    ]


def _solve_exactly(
    features: Any, labels: Integers, penalty: float, probes: Any, owners: Integers
) -> Ridge:
    """One inverse gives every code's weights, with and without any example (Rifkin and Lippert)."""
    from scipy.linalg import lapack

    gram = products(features, features)
    inverses = []
    duals = np.zeros(labels.shape, np.float32)
    # What leaving each example out takes from the duals, in units of its column of the inverse.
    removed = np.zeros(labels.shape, np.float32)
    for rows, codes in _alike_in_what_is_known(labels):
        stop_if_abandoned()
        system, cells = gram[np.ix_(rows, rows)], np.ix_(rows, codes)
        system[np.diag_indices(len(rows))] += penalty
        factor, _ = lapack.spotrf(system.T, overwrite_a=True)
        upper, _ = lapack.spotri(factor, overwrite_c=True)
        inverse = upper + np.triu(upper, 1).T
        duals[cells] = inverse @ (labels[cells] == YES).astype(np.float32)
        removed[cells] = duals[cells] / inverse.diagonal()[:, None]
        inverses.append((rows, codes, inverse))
    held_out = np.empty((len(owners), labels.shape[1]), np.float32)
    for start in range(0, len(owners), _PROBES_AT_ONCE):
        stop_if_abandoned()
        block = slice(start, start + _PROBES_AT_ONCE)
        likeness, whose = products(probes[block], features), owners[block]
        held_out[block] = likeness @ duals
        for rows, codes, inverse in inverses:
            # An owner that is not among `rows` gets any column, and has nothing removed.
            columns = inverse[np.searchsorted(rows, whose).clip(max=len(rows) - 1)]
            reach = np.einsum("ij,ij->i", likeness.take(rows, axis=1), columns)
            held_out[block, codes] -= reach[:, None] * removed[np.ix_(whose, codes)]
    return Ridge(features.T @ duals, _CONSTANT**2 * duals.sum(axis=0), held_out)


def products(left: Any, right: Any) -> Floats:
    """Each row of `left` times each of `right`, with the constant feature."""
    if isinstance(left, np.ndarray):
        table = left @ right.T
    else:
        # A few common terms make up most of the products, and BLAS is far faster at those.
        common = np.bincount(right.indices, minlength=right.shape[1]) > right.shape[0] / 30
        table = left[:, common].toarray() @ right[:, common].toarray().T
        table += (left[:, ~common] @ right[:, ~common].T).toarray()
    table += np.float32(_CONSTANT**2)
    return np.asarray(table)


def squared_lengths(rows: Any) -> Floats:
    """Each row of a CSR matrix times itself, with the constant feature."""
    return np.asarray(rows.multiply(rows).sum(axis=1) + np.float32(_CONSTANT**2)).ravel()


def _solve_by_sweeps(
    features: Any,
    labels: Integers,
    penalty: float,
    validation: Validation,
    probes: Any,
    owners: Integers,
) -> tuple[Floats, Floats, Floats]:
    """Dual coordinate descent, in time and memory that follow the size of `features`."""
    count, width = features.shape
    if isinstance(features, np.ndarray):
        rows = np.arange(count + 1) * width, np.zeros(0, np.int32), features.ravel()
    else:
        rows = (
            features.indptr.astype(np.int64),
            features.indices.astype(np.int32, copy=False),
            features.data,
        )
    sweeps = int(np.clip(_SWEPT_VALUES // (len(rows[2]) + 1), _FEWEST_SWEEPS, _MOST_SWEEPS))
    random, steps = np.random.default_rng(0), np.empty(labels.shape[1], np.float32)
    duals = np.zeros(labels.shape, np.float32)
    weights = np.zeros((width + 1, labels.shape[1]), np.float32)

    def solve(examples: Integers) -> None:
        # Shorter last steps keep the last examples from having the last word.
        for stride in np.arange(sweeps, 0, -1).clip(max=3) / 3:
            stop_if_abandoned()
            _sweep(
                *rows, random.permutation(examples), labels, penalty, stride, duals, weights, steps
            )

    held_out = np.empty((len(owners), labels.shape[1]), np.float32)
    for fold in range(validation.folds):
        # Starting from another fold's weights would let this fold's labels in.
        duals[:], weights[:] = 0, 0
        solve(np.delete(np.arange(count), validation.rows[fold :: validation.folds]))
        inside = np.flatnonzero(owners % validation.folds == fold)
        held_out[inside] = probes[inside] @ weights[:-1] + _CONSTANT * weights[-1]
    solve(np.arange(count))
    return weights[:-1], _CONSTANT * weights[-1], held_out


@summing_kernel
def _sweep(
    offsets: Read[np.int64],
    columns: Read[np.int32],
    values: Read[np.float32],
    order: Read[np.int64],
    labels: Read2[np.int8],
    penalty: float,
    stride: float,
    duals: Write2[np.float32],
    weights: Write2[np.float32],
    steps: Write[np.float32],
) -> None:
    """Dense rows have no `columns`. The last row of `weights` is the constant's."""
    codes, constant = len(steps), np.float32(_CONSTANT)
    for row in order:
        start, squares = offsets[row], constant * constant
        for code in range(codes):
            steps[code] = constant * weights[-1, code]
        for entry in range(start, offsets[row + 1]):
            column, value = (
                np.uint32(columns[entry] if len(columns) else entry - start),
                values[entry],
            )
            squares += value * value
            for code in range(codes):
                steps[code] += value * weights[column, code]
        for code in range(codes):
            misfit = labels[row, code] - steps[code] - penalty * duals[row, code]
            steps[code] = (labels[row, code] != UNKNOWN) * stride * misfit / (squares + penalty)
            duals[row, code] += steps[code]
            weights[-1, code] += constant * steps[code]
        for entry in range(start, offsets[row + 1]):
            column, value = (
                np.uint32(columns[entry] if len(columns) else entry - start),
                values[entry],
            )
            for code in range(codes):
                weights[column, code] += value * steps[code]
