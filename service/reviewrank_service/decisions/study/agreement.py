"""Agreement between coders: Krippendorff's alpha, for each code as a yes or no."""

import numpy as np

from reviewrank.values.arrays import NO, YES, Floats, Integers
from reviewrank.values.study import UNDEFINED, Agreement


def agreement(
    answers: Integers, judges: Integers, values: Integers, names: tuple[str, ...]
) -> Agreement:
    """For each judgment: its answer, its judge (a position in `names`) and a verdict on each code.

    A judge has at most one judgment of an answer. Verdicts other than YES and NO are missing.
    Several codes are pooled by adding up their observed and their expected disagreements.
    """
    _, answers = np.unique(answers, return_inverse=True)
    yes, given = values == YES, (values == YES) | (values == NO)
    count = int(answers.max()) + 1
    others = _sums(given, answers, count)[answers] - given
    paired = given & (others > 0)
    # Each verdict counts once, shared among the others on its answer.
    others_yes = paired * (_sums(yes, answers, count)[answers] - yes) / np.maximum(others, 1)
    own_yes = paired & yes
    differing = np.where(own_yes, 1 - others_yes, others_yes)

    pairs, observed, own, theirs = (
        _sums(part, judges, len(names)) for part in (paired, differing, own_yes, others_yes)
    )
    expected = _expected(own + theirs, 2 * pairs)
    all_observed, all_expected = observed.sum(0) / 2, _expected(own.sum(0), pairs.sum(0))
    return Agreement(
        names,
        len(np.unique(answers[paired.any(axis=1)])),
        np.bincount(judges[paired.any(axis=1)], minlength=len(names)),
        float(_alpha(all_observed.sum(), all_expected.sum())),
        _alpha(all_observed, all_expected),
        _alpha(observed.sum(axis=1), expected.sum(axis=1)),
        _alpha(observed, expected),
    )


def _sums(values: np.ndarray, places: Integers, count: int) -> Floats:
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, places, values)
    return sums


def _expected(yes: Floats, verdicts: Floats) -> Floats:
    """Pairs that would differ if the verdicts were paired at random."""
    return yes * (verdicts - yes) / np.maximum(verdicts - 1, 1)


def _alpha(observed: Floats, expected: Floats) -> Floats:
    varies = expected > 1e-9
    return np.where(varies, 1 - observed / np.where(varies, expected, 1), UNDEFINED)
