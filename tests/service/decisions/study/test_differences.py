import numpy as np
import pytest

from reviewrank_service.decisions.study.differences import (
    differences,
    effective_size,
    with_sampling_error,
)


def marks(estimate, sizes, coding_error=0.0):
    estimate, reach = np.array(estimate), 1.96 * coding_error
    ends = with_sampling_error(estimate, estimate - reach, estimate + reach, np.array(sizes), 0.95)
    return differences(estimate, *ends, 0.95).tolist()


def test_without_coding_error_the_interval_is_wilsons():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
    shares, sizes = np.array([[81 / 263], [15 / 148], [0], [1 / 29]]), np.array([263, 148, 20, 29])
    lower, upper = with_sampling_error(shares, shares, shares, sizes, 0.95)
    assert lower.ravel() == pytest.approx([0.2553, 0.0624, 0, 0.0061], abs=1e-4)
    assert upper.ravel() == pytest.approx([0.3662, 0.1605, 0.1611, 0.1718], abs=1e-4)


def test_coding_error_can_undo_a_difference():
    # Newcombe's interval for 56/70 - 48/80 runs from 0.052 to 0.334.
    assert marks([[48 / 80], [56 / 70]], [80, 70]) == [[0, 1, 0]]
    assert marks([[48 / 80], [56 / 70]], [80, 70], coding_error=0.06) == []


def test_unequal_weights_make_a_smaller_sample():
    assert effective_size(np.full(10, 3.0)) == pytest.approx(10)
    assert effective_size(np.array([3.0, 1, 1, 1])) == pytest.approx(3)


@pytest.mark.parametrize("coding_error", [0, 0.03])
def test_a_table_with_no_true_difference_is_seldom_marked(coding_error):
    random, sizes = np.random.default_rng(0), np.array([60, 150, 400, 900])
    shares, marked = np.linspace(0.1, 0.6, 20), 0
    for _ in range(1000):
        drawn = random.binomial(sizes[:, None], shares) / sizes[:, None]
        estimate = (drawn + random.normal(0, coding_error, drawn.shape)).clip(0, 1)
        marked += bool(marks(estimate, sizes, coding_error))
    assert 10 <= marked <= 65


def test_one_group_has_no_differences():
    assert marks([[0.5, 0.2]], [100]) == []
