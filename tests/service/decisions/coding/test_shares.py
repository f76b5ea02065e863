from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import expit, logit

from reviewrank.values.arrays import UNDECIDED, UNKNOWN
from reviewrank_service.decisions.coding.answers import Answers
from reviewrank_service.decisions.coding.shares import Belief, estimate_shares
from tests.service.decisions.coding.helpers import calibrated


def belief_of(posteriors, verdicts=(), error=0.3, fingerprints=None):
    """The first answers have the `verdicts`."""
    chances, codes = np.array(posteriors, float), len(posteriors[0])
    verdicts = np.array(verdicts, np.int8).reshape(-1, codes)
    answers = Answers.judged(len(chances), fingerprints, np.arange(len(verdicts)), verdicts, True)
    answers.overrule(chances)
    return Belief(chances, answers, False, np.full(codes, error))


def test_estimates_are_the_means_over_every_possible_truth():
    posteriors, weights = np.random.default_rng(0).random((3, 2)), np.array([1, 0, 3])
    expected = np.zeros(3)
    for truth in np.reshape(list(product([0, 1], repeat=6)), (-1, 3, 2)):
        chance = np.where(truth, posteriors, 1 - posteriors).prod()
        expected += chance * weights @ np.column_stack([truth, truth.any(axis=1)]) / 4
    shares = estimate_shares(belief_of(posteriors), weights, nets=[np.array([0, 1])])
    assert (shares.base, shares.estimate) == (4, pytest.approx(expected))


@pytest.mark.parametrize("repeats", [1, 8])
def test_intervals_cover_a_subset_when_the_model_errs_as_believed(repeats):
    covered, weights = [], np.tile([0, 1, 2.5], 400)
    rows = np.arange(1200) // repeats
    for seed in range(60):
        posteriors, random = calibrated(1200, 6, seed)[0], np.random.default_rng([seed, 1])
        truth = random.random((1200, 6)) < expit(logit(posteriors) + random.normal(0, 0.3, 6))
        shares = estimate_shares(belief_of(posteriors[rows], fingerprints=rows + 2), weights)
        true = weights @ truth[rows] / weights.sum()
        covered += list((shares.lower <= true) & (true <= shares.upper))
    assert 0.92 <= np.mean(covered) <= 0.985


def test_an_interval_is_never_wider_than_wilsons():
    # Newcombe (1998) gives 0.2553 to 0.3662 for 81 of 263.
    belief = belief_of(np.full((100_000, 1), 0.5), np.arange(263) < 81, error=2)
    shares = estimate_shares(replace(belief, drawn=np.arange(263)), np.ones(100_000))
    assert np.r_[shares.lower, shares.upper] == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert shares.estimate == shares.upper


def test_without_evidence_only_what_is_settled_has_a_share():
    belief = belief_of([[0.5, 0.5]] * 3, [[1, 0], [1, UNKNOWN]], error=np.nan)
    assert np.isnan(estimate_shares(belief, np.ones(3)).estimate).all()
    shares = estimate_shares(belief, np.array([1, 1, 0]))
    assert (shares.lower[0], shares.upper[0]) == (1, 1)
    assert np.isnan(shares.estimate[1])


def test_an_answer_that_is_partly_judged_stays_open_and_speaks_for_its_copies():
    verdicts = [[1, UNKNOWN], [UNDECIDED, 0], [0, 1]]
    belief = belief_of([[0.5, 0.5]] * 5, verdicts, fingerprints=np.array([7, 8, 8, 7, 8]))
    assert belief.chances.tolist() == [[1, 0.5], [0.5, 0], [0, 1], [1, 0.5], [0, 1]]
    assert belief.answers.copies.tolist() == [2, 1, 0, 0, 0]
