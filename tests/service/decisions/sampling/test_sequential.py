from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from reviewrank_service.decisions.sampling.sequential import SequentialTest


@pytest.mark.parametrize("hidden", [1, 2, 4, 6])
@pytest.mark.parametrize("scale", [1, 5, 40])
def test_over_every_order_the_true_count_is_seldom_ever_ruled_out(hidden, scale):
    size, alpha = 16, 0.2
    places = np.array(list(combinations(range(size), hidden)))
    draws = np.arange(size + 1)
    hits = (places[:, None, :] < draws[None, :, None]).sum(axis=2)
    ever = SequentialTest(size, scale, alpha).rules_out(hidden, draws, hits).any(axis=1)
    assert ever.mean() <= alpha


def test_a_fixed_size_test_that_is_looked_at_as_it_grows_fails_where_ours_holds():
    random, size, hidden = np.random.default_rng(0), 2000, 100
    draws = np.arange(20, size, 20)
    hits = np.array([random.permutation(size)[:hidden] for _ in range(400)])
    hits = (hits[:, None, :] < draws[None, :, None]).sum(axis=2)
    assert (hypergeom.cdf(hits, size, hidden, draws) < 0.05).any(axis=1).mean() > 0.15
    ours = SequentialTest(size, hidden, 0.05).rules_out(hidden, draws, hits).any(axis=1)
    assert 0 < ours.mean() <= 0.05


@pytest.mark.parametrize("most", [10, 100])
def test_a_clean_sample_needs_little_more_than_any_valid_method(most):
    size, test = 100_000, SequentialTest(100_000, most + 1, 0.05)
    least = size * (1 - 0.05 ** (1 / (most + 1)))
    assert test.upper_bound(int(least), 0) > most >= test.upper_bound(int(1.35 * least), 0)


def test_the_bound_runs_from_all_that_is_possible_to_what_was_seen():
    test = SequentialTest(50, 5, 0.05)
    assert test.upper_bound(0, 0) == 50
    assert test.upper_bound(50, 7) == 7
