"""A linear SVM and its cross-validation, trained together in the same passes over the examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank_service.compiled import Read, Read2, Write, Write2, summing_kernel
from reviewrank_service.parallel import stop_if_abandoned

# One model for each fold and, last, one of all the examples: eight float32 fill a vector register.
FOLDS = 7
_MODELS = FOLDS + 1


@dataclass(frozen=True)
class SvmSettings:
    # What an error costs, for rows of about unit length.
    cost: float
    # Positives weigh (negatives / positives) to this power.
    balance: float
    # Added to a feature's counts among the positives, seen and expected, before they are compared.
    smoothing: float
    # The squared length of the latent features together, beside that of the others.
    latent_weight: float
    epochs: int


@dataclass(frozen=True, eq=False)
class Svm:
    weights: Floats
    bias: float
    # Each example's score from the model that did not see it.
    held_out: Floats


def deal_folds(strata: Integers | Flags, folds: int) -> Integers:
    """Each example's fold. Every fold gets its share of each stratum."""
    dealt = np.empty(len(strata), np.int64)
    dealt[np.argsort(strata, kind="stable")] = np.arange(len(strata)) % folds
    return dealt


def train_svm(
    features: Any,
    labels: Flags,
    sample_weight: Floats,
    strata: Integers,
    settings: SvmSettings,
    latent: int = 0,
) -> Svm:
    """`features` is a float32 CSR matrix, whose last `latent` columns have a length of about 1.

    Rows with a weight of 0 are only scored. Each fold gets its share of each of the `strata`.
    """
    taught = sample_weight > 0
    folds = np.full(len(labels), FOLDS)
    folds[taught] = deal_folds(strata[taught], FOLDS)
    seen = taught[:, None] & (folds[:, None] != np.arange(_MODELS))
    positive = seen & labels[:, None]
    imbalance = (1 + sample_weight @ (seen & ~positive)) / (1 + sample_weight @ positive)
    costs = seen * sample_weight[:, None] * np.where(positive, imbalance**settings.balance, 1)
    costs = (settings.cost * costs).astype(np.float32)

    emphasis = _emphasis(features, seen, positive, settings.smoothing)
    squares = _with_values(features, np.square(features.data))
    if latent:
        emphasis[-latent:] = 0
        emphasis /= (squares @ emphasis).mean(axis=0) + np.float32(1e-9)
        emphasis[-latent:] = settings.latent_weight
    lengths = squares @ emphasis
    scale = 1 / (lengths.mean(axis=0) + np.float32(1e-9))
    emphasis, lengths = emphasis * scale, lengths * scale

    weights, bias = np.zeros(emphasis.size, np.float32), np.zeros(_MODELS, np.float32)
    duals = np.zeros_like(costs)
    columns = features.indices.astype(np.int32, copy=False)
    rows = features.indptr.astype(np.int64), columns, features.data
    signs = np.where(labels, np.float32(1), np.float32(-1))
    shuffler = np.random.default_rng(0)
    for _ in range(settings.epochs):
        stop_if_abandoned()
        order = shuffler.permutation(np.flatnonzero(taught))
        _descend(*rows, signs, costs, emphasis.ravel(), lengths, order, duals, weights, bias)
    table = weights.reshape(-1, _MODELS)
    held_out = (features @ table + bias)[np.arange(len(labels)), folds]
    return Svm(table[:, FOLDS], float(bias[FOLDS]), held_out.astype(float))


def _emphasis(features: Any, seen: Flags, positive: Flags, smoothing: float) -> Floats:
    """Features by models: a squared scale that grows with the feature's log-count ratio.

    After Wang and Manning (2012). It lets a few telling words outweigh a long document's others.
    """
    present = _with_values(features, (features.data != 0).astype(np.float32)).T
    share = positive.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    expected = (present @ seen.astype(np.float32)) * share.astype(np.float32)
    ratios = np.log((present @ positive.astype(np.float32) + smoothing) / (expected + smoothing))
    emphasis: Floats = np.square(1 + np.maximum(ratios, -ratios / 2))
    return emphasis


def _with_values(features: Any, values: Floats) -> Any:
    return type(features)((values, features.indices, features.indptr), features.shape)


@summing_kernel
def _descend(
    offsets: Read[np.int64],
    columns: Read[np.int32],
    values: Read[np.float32],
    signs: Read[np.float32],
    costs: Read2[np.float32],
    emphasis: Read[np.float32],
    lengths: Read2[np.float32],
    order: Read[np.int64],
    duals: Write2[np.float32],
    weights: Write[np.float32],
    bias: Write[np.float32],
) -> None:
    """One pass of dual coordinate descent on the squared hinge loss (Hsieh and others, 2008)."""
    scores, steps = np.empty(_MODELS, np.float32), np.empty(_MODELS, np.float32)
    for row in order:
        # Unsigned indices spare numba its test for negative ones.
        entries = range(np.uint64(offsets[row]), np.uint64(offsets[row + 1]))
        for model in range(_MODELS):
            scores[model] = bias[model]
        for entry in entries:
            first, value = np.uint64(columns[entry] * _MODELS), values[entry]
            for model in range(_MODELS):
                scores[model] += value * weights[first + np.uint64(model)]
        moved = False
        for model in range(_MODELS):
            cost, dual = 2 * costs[row, model], duals[row, model]
            pull = cost * (1 - signs[row] * scores[model]) - dual
            duals[row, model] = max(dual + pull / (cost * (lengths[row, model] + 1) + 1), 0)
            steps[model] = (duals[row, model] - dual) * signs[row]
            bias[model] += steps[model]
            moved |= steps[model] != 0
        if moved:
            for entry in entries:
                first, value = np.uint64(columns[entry] * _MODELS), values[entry]
                for model in range(_MODELS):
                    place = first + np.uint64(model)
                    weights[place] += value * steps[model] * emphasis[place]
