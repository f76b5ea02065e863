import numpy as np
import pytest

from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import ModelCard
from reviewrank_service.decisions.coding import paper
from reviewrank_service.decisions.coding.measure import Contingency, accuracy_by_depth
from reviewrank_service.errors import InvalidInput, LimitExceeded
from tests.service.decisions.coding.helpers import calibrated, f_measure, inspect

MEASURES = [("macro", 1.0), ("micro", 1.0), ("macro", 2.0), ("micro", 0.5)]
CELLS = np.array([[9, 0, 14], [4, 2, 5], [6, 3, 2]])
CARD = ModelCard(examples=(120,) * 3, coding_evidence=CodingEvidence(*map(tuple, CELLS.tolist())))


def worked_example():
    """4 true positives, 3 false positives, 4 false negatives and 9 true negatives."""
    kinds = np.repeat(["tp", "fp", "fn", "tn"], [4, 3, 4, 9])[:, None]
    return np.isin(kinds, ["tp", "fp"]), np.isin(kinds, ["tp", "fn"])


def brute_utility(assigned, errors, cells, average, beta, pointwise):
    def f(tp, fp, fn):
        return (1 + beta**2) * tp / ((1 + beta**2) * tp + fp + beta**2 * fn)

    utility = 0
    for code, (given, error) in enumerate(zip(assigned, errors, strict=True)):
        tp, fp, fn = cells[:, code] if average == "macro" else cells.sum(axis=1)
        if min(tp, fp, fn) < 1:
            tp, fp, fn = tp + 1, fp + 1, fn + 1
        fixes = 1 if pointwise else fp if given else fn
        after = f(tp, fp - fixes, fn) if given else f(tp + fixes, fp, fn - fixes)
        utility += error * (after - f(tp, fp, fn)) / fixes
    return utility


def brute_dynamic(posteriors, truth, cells, average, beta):
    assigned, errors = posteriors > 0.5, np.minimum(posteriors, 1 - posteriors)
    waiting, order, cells = list(range(len(truth))), [], cells.copy()
    while waiting:
        merits = [
            brute_utility(assigned[r], errors[r], cells, average, beta, True) for r in waiting
        ]
        order.append(row := waiting.pop(np.argmax(merits)))
        for code in np.flatnonzero(assigned[row] != truth[row]):
            cells[:, code] += (1, 0, -1) if truth[row, code] else (0, -1, 0)
        cells = cells.clip(0)
    return order


def test_the_papers_worked_example():
    assigned, truth = worked_example()
    assert Contingency.of(assigned, truth).accuracy("macro", 1) == pytest.approx(0.533, abs=5e-4)
    in_turn = accuracy_by_depth(assigned, truth, np.array([0, 7, 4, 8, 5]), "macro", 1)
    assert in_turn == pytest.approx([0.533, 0.625, 0.667, 0.750, 0.800], abs=5e-4)


def test_the_papers_better_order_takes_false_negatives_first():
    assigned, truth = worked_example()
    errors, table = (assigned != truth).astype(float), Contingency.of(assigned, truth)
    rows, utilities = paper.dynamic_ranking(assigned, errors, table, "macro", 1, truth, depth=4)
    assert rows.tolist() == [7, 8, 9, 10]
    assert utilities[0] == pytest.approx(0.625 - 8 / 15)
    after = accuracy_by_depth(assigned, truth, np.append(rows, 4), "macro", 1)
    assert after[3:] == pytest.approx([0.842, 0.889], abs=5e-4)


def test_f_is_1_when_there_is_nothing_to_find():
    nothing = np.zeros((5, 1), bool)
    assert Contingency.of(nothing, nothing).accuracy("macro", 1) == 1


@pytest.mark.parametrize(("average", "beta"), MEASURES)
def test_accuracy_by_depth_equals_the_definition(average, beta):
    posteriors, truth = calibrated(30, 2000)
    assigned, ranking = posteriors > 0.5, np.random.default_rng(0).permutation(30)
    curve = accuracy_by_depth(assigned, truth, ranking, average, beta)
    for row, accuracy in zip(ranking, curve, strict=True):
        assigned[row] = truth[row]
        assert accuracy == pytest.approx(f_measure(assigned, truth, average, beta), abs=1e-6)


@pytest.mark.parametrize(("average", "beta"), MEASURES)
def test_dynamic_ranking_equals_brute_force(average, beta):
    posteriors, truth = calibrated(60, 3)
    expected = brute_dynamic(posteriors, truth, CELLS / 2, average, beta)
    decisions = posteriors > 0.5, np.minimum(posteriors, 1 - posteriors), Contingency(*CELLS / 2)
    assert paper.dynamic_ranking(*decisions, average, beta, truth)[0].tolist() == expected

    for depth in range(0, 60, 3):
        rows = np.array(expected[:depth], int)
        inspected = {"inspected_rows": rows, "inspected_codes": truth[rows]}
        measure = {"average": average, "beta": beta}
        result = inspect(posteriors, card=CARD, method="dynamic", **measure, **inspected)
        assert result.ranking[0] == expected[depth]


@pytest.mark.parametrize(("average", "beta"), MEASURES)
def test_static_ranking_equals_brute_force(average, beta):
    posteriors, _ = calibrated(60, 3)
    assigned, errors = posteriors > 0.5, np.minimum(posteriors, 1 - posteriors)
    rows = zip(assigned, errors, strict=True)
    expected = np.array([brute_utility(*row, CELLS / 2, average, beta, False) for row in rows])
    utilities = paper.static_utilities(assigned, errors, Contingency(*CELLS / 2), average, beta)
    assert utilities == pytest.approx(expected)
    result = inspect(posteriors, card=CARD, method="static", average=average, beta=beta)
    assert result.ranking.tolist() == np.argsort(-expected).tolist()
    assert (result.codes == assigned).all()


def test_probabilistic_ranking_counts_expected_errors_and_ranks_repeats_one_by_one():
    result = inspect([[0.9, 0.2], [0.6, 0.3], [0.6, 0.3]], [5, 6, 6], method="probabilistic")
    assert result.ranking.tolist() == [1, 2, 0]
    assert result.utilities == pytest.approx([0.7, 0.7, 0.3])


def test_a_replay_that_would_take_too_long_is_refused():
    assigned = np.zeros((300_000, 1), bool)
    with pytest.raises(LimitExceeded, match="limit"):
        paper.dynamic_ranking(
            assigned, assigned * 0.0, Contingency(*CELLS[:, :1]), "micro", 1, ~assigned
        )


def test_a_table_for_other_codes_is_refused():
    card = ModelCard(examples=(9, 9), coding_evidence=CodingEvidence((1,), (1,), (1,)))
    with pytest.raises(InvalidInput, match="coding_evidence"):
        inspect([[0.1, 0.2]], card=card, method="static")
