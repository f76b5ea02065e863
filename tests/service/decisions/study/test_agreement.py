from itertools import permutations

import numpy as np
import pytest

from reviewrank.values.study import UNDEFINED
from reviewrank_service.decisions.study.agreement import agreement


def of(table):
    """`table` is judges by answers by codes."""
    judges, answers, codes = np.shape(table)
    return agreement(
        np.tile(np.arange(answers), judges),
        np.repeat(np.arange(judges), answers),
        np.reshape(table, (-1, codes)),
        tuple("abcdef"[:judges]),
    )


def by_definition(verdicts):
    """Krippendorff's alpha from every pair of values, for judges by answers."""
    units = [unit for answer in verdicts.T if len(unit := answer[answer >= 0]) > 1]
    pooled = np.concatenate(units)
    within = sum(a != b for a, b in permutations(pooled, 2)) / (len(pooled) - 1)
    return (
        1 - sum(sum(a != b for a, b in permutations(u, 2)) / (len(u) - 1) for u in units) / within
    )


def test_the_published_binary_example():
    # Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), example A.
    found = of(
        np.array([[0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]])[..., None]
    )
    for alpha in (found.alpha, *found.by_code, *found.by_judge, *found.by_judge_and_code.flat):
        assert alpha == pytest.approx(0.095, abs=5e-4)


def test_many_judges_and_missing_verdicts_follow_the_definition():
    table = np.random.default_rng(0).choice([1, 0, -1, -2], (4, 30, 3), p=[0.3, 0.3, 0.3, 0.1])
    assert of(table).by_code == pytest.approx([by_definition(table[..., c]) for c in range(3)])


def test_the_judge_who_misreads_a_code_stands_out():
    table = np.tile(np.random.default_rng(0).random((60, 3)) < 0.4, (4, 1, 1)).astype(int)
    table[2, :20, 1] ^= 1
    table[..., 2] = 0
    found = of(table)
    assert found.by_judge.argmin() == 2
    assert found.by_judge_and_code[2, 1] < 0.4 < found.by_judge_and_code[0, 1] < 1
    assert found.by_code[[0, 2]].tolist() == [1, UNDEFINED]
    assert (found.answers, found.answers_by_judge.tolist()) == (60, [60] * 4)
