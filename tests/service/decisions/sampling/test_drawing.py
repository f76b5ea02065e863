import numpy as np
import pytest
from scipy.stats import chisquare

from reviewrank.values.sampling import SampleDesign
from reviewrank_service.decisions.sampling import draw_sample
from reviewrank_service.errors import InvalidInput

STRATA = np.random.default_rng(0).choice([-1, 0, 1, 3], 2000, p=[0.1, 0.7, 0.19, 0.01])


def splitmix64(state):
    while True:
        state = mixed = (state + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield mixed ^ mixed >> 31


@pytest.mark.parametrize("seed", [0, 1234567, 2**64 - 1])
def test_the_documented_recipe_gives_the_same_rows(seed):
    assert next(splitmix64(0)) == 0xE220A8397B1DCDAF
    by_lot = [row for _, row in sorted(zip(splitmix64(seed), range(len(STRATA)), strict=False))]
    expected = {row for each in (0, 1, 3) for row in [r for r in by_lot if STRATA[r] == each][:50]}
    sample = draw_sample(SampleDesign(STRATA, size=50, seed=seed))
    assert sorted(sample.rows) == sorted(expected)


def test_sizes_by_stratum_and_small_strata_taken_whole():
    population = tuple(int((each == STRATA).sum()) for each in range(4))
    sample = draw_sample(SampleDesign(STRATA, sizes=(5, 0, 9, 1000)))
    assert sample.population == population
    assert sample.drawn == (5, 0, 0, population[3]) == tuple(np.bincount(STRATA[sample.rows]))
    assert draw_sample(SampleDesign(STRATA, sizes=(5,))).drawn == (5, 0, 0, 0)


def test_a_larger_sample_keeps_a_smaller_one():
    small, large = (draw_sample(SampleDesign(STRATA, size, seed=3)).rows for size in (10, 200))
    assert set(small) < set(large)


def test_every_document_is_equally_likely():
    strata = np.zeros(40, np.int8)
    drawn = [draw_sample(SampleDesign(strata, 4, seed=seed)).rows for seed in range(2000)]
    assert chisquare(np.bincount(np.concatenate(drawn))).pvalue > 0.01


def test_the_order_does_not_give_the_strata_away():
    strata = np.repeat([0, 1], [400, 100_000])
    first_half = draw_sample(SampleDesign(strata, size=300)).rows[:300]
    assert 0.4 < strata[first_half].mean() < 0.6


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (SampleDesign(np.array([0, -2])), "design.strata: row 1 holds -2"),
        (SampleDesign(np.array([0, 10**12])), "design.strata: row 1"),
        (SampleDesign(np.array([-1, -1])), "design.strata: no document"),
        (SampleDesign(np.array([], int)), "design.strata: no document"),
        (SampleDesign(np.zeros((2, 2), int)), "design.strata: must be one column"),
        (SampleDesign(STRATA, size=0), "design.size:"),
        (SampleDesign(STRATA, sizes=(3, -1)), "design.sizes:"),
        (SampleDesign(STRATA, seed=-1), "design.seed:"),
    ],
)
def test_a_bad_design_is_refused(design, message):
    with pytest.raises(InvalidInput, match=message):
        draw_sample(design)
